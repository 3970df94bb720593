// RUN: %cross-compile
// RUN: %each-is equivalent
// RUN: %each-is different -observe=z
#include "pair.h"

void count(void) { z++; }
void _start(void) {
  if (PATCH(0, x == y))
    count();
  out = x - y;
}
