// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

struct bits {
  unsigned low : 3, middle : 5;
};
void _start(void) {
  struct bits b = {x, y};
  out = PATCH(x / 2, (x + (x < 0)) >> 1);
  second = PATCH(b.middle * 8 + b.low, (y & 31) << 3 | (x & 7));
}
