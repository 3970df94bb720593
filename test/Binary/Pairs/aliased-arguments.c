// RUN: %cross-compile
// RUN: %each-is different -entry=test
// RUN: %each-is equivalent
#include "pair.h"

void test(int *p, int *q) {
  *p = 1;
  *q = 2;
  out = PATCH(*p, 1);
}
void _start(void) { test(&x, &y); }
