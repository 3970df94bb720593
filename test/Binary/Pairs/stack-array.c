// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) {
  int items[PATCH(4, 6)];
  for (int i = 0; i < 4; i++)
    items[i] = x + i;
  out = items[y & 3];
}
