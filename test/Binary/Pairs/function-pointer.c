// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

int twice(int a) { return a * 2; }
int negate(int a) { return -a; }
int (*const handlers[])(int) = {twice, negate};
void _start(void) { out = PATCH(handlers[x & 1](y), x & 1 ? -y : y + y); }
