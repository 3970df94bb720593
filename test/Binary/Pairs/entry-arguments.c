// RUN: %cross-compile
// RUN: %each-is conditional -entry=test -infer-condition
// RUN: %each-is equivalent
#include "pair.h"

void test(int a, int b) { out = PATCH(a, b); }
void _start(void) { test(x, x); }
