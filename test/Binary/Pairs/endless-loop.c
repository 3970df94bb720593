// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) {
  for (;;)
    out = PATCH(second * 2, second << 1);
}
