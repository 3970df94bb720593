// RUN: %cross-compile
// RUN: %each-is different
#include "pair.h"

int sum(int n) { return n <= PATCH(0, 1) ? 0 : n + sum(n - 1); }
void _start(void) { out = sum(x); }
