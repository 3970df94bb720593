// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void store(int *to, int value) { *to = value; }
void _start(void) {
  PATCH(, volatile int padding[9]; padding[8] = 0;)
  int local;
  store(&local, x);
  out = local;
}
