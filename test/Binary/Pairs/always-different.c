// RUN: %cross-compile
// RUN: %each-is different -infer-condition
#include "pair.h"

void _start(void) { out = x + PATCH(0, 1); }
