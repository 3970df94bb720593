// RUN: %cross-compile
// RUN: %each-is conditional -infer-condition
#include "pair.h"

void _start(void) { systemCall(1, PATCH(x, x & 0x7f), 0, 0); }
