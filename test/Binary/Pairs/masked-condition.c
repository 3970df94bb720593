// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) {
  if (PATCH(x > 0 && (x & 0xff00) == 0 && x < 65536, x >= 1 && x <= 255))
    out = x;
}
