// RUN: %cross-compile
// RUN: %each-is different
#include "pair.h"

void _start(void) {
  int sum = 0;
  for (int i = 0; i < x; i++)
    sum += PATCH(i, i == 40 ? 0 : i);
  out = sum;
}
