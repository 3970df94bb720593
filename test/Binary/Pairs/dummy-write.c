// A stub replaces a function by its name, although the file defines it.
// RUN: %cross-compile
// RUN: %each-is different
// RUN: %each-is equivalent -no-stub=write
#include "pair.h"

int write(int file, const void *bytes, size_t size) { return 0; }
void _start(void) { write(1, PATCH(&x, &y), 4); }
