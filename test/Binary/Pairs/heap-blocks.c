// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void *malloc(size_t size) { return 0; }
void _start(void) {
  int *p = malloc(4), *q = malloc(8);
  PATCH((*p = x, q[1] = y), (q[1] = y, *p = x));
  out = *p - q[1];
}
