// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) { out = PATCH(x + y + z, z + (y + x)); }
