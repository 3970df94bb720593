// RUN: %cross-compile
// RUN: %each-is different
// RUN: %each-is equivalent -observe-mode=final
#include "pair.h"

void _start(void) {
  out = PATCH(1, 2);
  out = x;
}
