// RUN: %cross-compile
// RUN: %each-is different
// RUN: %each-is equivalent -observe-mode=final -observe=x
#include "pair.h"

void _start(void) {
  int a, b;
  PATCH((a = out, b = second), (b = second, a = out));
  x = a - b;
}
