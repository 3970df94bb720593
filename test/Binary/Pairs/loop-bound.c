// RUN: %cross-compile
// RUN: %each-is different
#include "pair.h"

void _start(void) {
  for (int i = 0; PATCH(i < x, i <= x); i++)
    out = i;
}
