// RUN: %cross-compile
// RUN: %each-is different
// RUN: %each-is conditional -infer-condition
#include "pair.h"

int f(int a, int b) { return a - b; }
void _start(void) { out = PATCH(f(x, y), f(y, x)); }
