// RUN: %cross-compile
// RUN: %each-is conditional -infer-condition
#include "pair.h"

void _start(void) {
  if (PATCH(1, x < 100))
    out = x;
}
