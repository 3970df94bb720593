// RUN: %cross-compile
// RUN: %each-is different
#include "pair.h"

int clock(void) { return 0; }
void _start(void) {
  int before = clock(), after = clock();
  out = PATCH(before, after);
}
