// RUN: %cross-compile
// RUN: %each-is conditional -infer-condition
// RUN: %each-is equivalent -ignore-function=warn
#include "pair.h"

void warn(void) { second = 1; }
void _start(void) {
  if (PATCH(0, x > y))
    warn();
  out = x;
}
