// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

#ifdef PATCHED
int f(int j, int i, int h, int g, int e, int d, int c, int b, int k, int a)
#else
int f(int a, int k, int b, int c, int d, int e, int g, int h, int i, int j)
#endif
{
  return a - k + b * 2 - c + d - e + g - h + i * 3 - j;
}
void _start(void) {
  out = PATCH(f(x, y, z, 4, 5, 6, 7, 8, x, z), f(z, x, 8, 7, 6, 5, 4, z, y, x));
}
