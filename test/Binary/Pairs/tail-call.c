// RUN: %cross-compile -- -O2
// RUN: %each-is equivalent
#include "pair.h"

NOINLINE void emit(int a) { out = a; }
NOINLINE void relay(int a) { emit(a > 3 ? a : 3); }
void _start(void) { relay(x), relay(y); }
