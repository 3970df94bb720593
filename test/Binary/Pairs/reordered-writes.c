// RUN: %cross-compile
// RUN: %each-is different
// RUN: %each-is equivalent -observe-mode=final
#include "pair.h"

void _start(void) { PATCH((out = 1, second = 2), (second = 2, out = 1)); }
