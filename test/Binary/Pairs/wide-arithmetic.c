// RUN: %cross-compile -O1
// RUN: %each-is different
#include "pair.h"

void _start(void) {
  long long sum = (long long)x + y;
  out = PATCH(sum >> 32, (x + y) >> 31);
}
