// RUN: %cross-compile -dynamic -O1
// RUN: %each-is different
#include "pair.h"

void launch(int, int, int, int, int, int, int, int);
void _start(void) { launch(x, PATCH(y, z), 0, 0, 0, 0, 0, 0); }
