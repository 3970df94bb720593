// RUN: %cross-compile
// RUN: %each-is different
// RUN: %each-is conditional -infer-condition
#include "pair.h"

void _start(void) {
  if (PATCH(x < y, (unsigned)x < (unsigned)y))
    out = 1;
}
