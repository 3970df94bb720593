// RUN: %cross-compile -dynamic
// RUN: %each-is different
#include "pair.h"

void *malloc(size_t);
void _start(void) {
  int *p = malloc(4);
  if (PATCH(0, !p))
    return;
  *p = x;
  out = *p;
}
