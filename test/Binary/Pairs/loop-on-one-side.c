// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) {
#ifdef PATCHED
  for (int i = 0; i < x; i++)
    z += i;
#endif
  out = y;
}
