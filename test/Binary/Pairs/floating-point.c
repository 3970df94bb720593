// RUN: %cross-compile -O1
// RUN: %each-is equivalent
#include "pair.h"

float f = 1, g = 2;
void _start(void) { out = PATCH((int)(f * g) + x + y, y + (int)(f * g) + x); }
