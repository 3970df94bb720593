// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) {
#ifdef PATCHED
  for (int i = 0, step = y; i < x; i++, step += 4)
    out = step;
#else
  for (int i = 0; i < x; i++)
    out = y + 4 * i;
#endif
}
