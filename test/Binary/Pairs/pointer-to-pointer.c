// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void set(int **to, int *from) { *to = from; }
void _start(void) {
  int a = x, b = y, *p;
  set(&p, z ? &a : &b);
  *p += 1;
  out = PATCH(a - b, z ? x + 1 - y : x - y - 1);
}
