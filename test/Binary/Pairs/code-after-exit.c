// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) {
  systemCall(SYSTEM_EXIT, 0, PATCH(&x, &y), PATCH(1, 2));
  out = PATCH(1, 2);
}
