// RUN: %cross-compile
// RUN: %each-is conditional -infer-condition
#include "pair.h"

const unsigned char squares[] = {0, 1, 4, 9, 16, PATCH(24, 25), 36, 49};
void _start(void) { out = squares[x & 7]; }
