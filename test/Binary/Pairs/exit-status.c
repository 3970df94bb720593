// RUN: %cross-compile
// RUN: %each-is conditional -infer-condition
#include "pair.h"

void _start(void) { systemCall(SYSTEM_EXIT, PATCH(x, x & 0x7f), 0, 0); }
