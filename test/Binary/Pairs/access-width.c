// RUN: %cross-compile
// RUN: %each-is different
// RUN: %each-is conditional -observe-mode=final -infer-condition
#include "pair.h"

void _start(void) { *(volatile PATCH(int, char) *)&out = 0; }
