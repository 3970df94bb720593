// RUN: %cross-compile -dynamic -O2
// RUN: %each-is different
#include "pair.h"

int printf(const char *, ...);
void _start(void) { printf(PATCH("value %d\n", "value: %d\n"), x); }
