// One side calls where the other does not.
// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

void emit(int a) { out = a; }
void _start(void) {
  if (x > 0)
    PATCH(emit(y), out = y);
  else
    PATCH(out = z, emit(z));
  second = 0;
}
