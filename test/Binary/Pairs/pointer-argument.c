// RUN: %cross-compile
// RUN: %each-is equivalent -entry=test
// RUN: %each-is equivalent -entry=test -observe-mode=final
#include "pair.h"

void test(int *p, int *q) {
  int a = *p, b = *q;
  *p = PATCH(a + a, a << 1);
  out = PATCH(b - a, -(a - b));
}
void _start(void) {}
