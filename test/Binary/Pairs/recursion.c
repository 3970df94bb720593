// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

int sum(int n) { return n <= 0 ? 0 : PATCH(n + sum(n - 1), sum(n - 1) + n); }
void _start(void) { out = sum(x); }
