// RUN: %cross-compile
// RUN: %each-is equivalent
// RUN: %each-is different -observe=y
// RUN: %each-is different -observe-return
#include "pair.h"

int _start(void) { return y = x + PATCH(1, 2); }
