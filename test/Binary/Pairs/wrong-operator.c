// The sides agree on the initial data, but memory starts arbitrary.
// RUN: %cross-compile
// RUN: %each-is different
// RUN: %each-is equivalent -init=image
#include "pair.h"

void _start(void) { out = PATCH(x + y, x | y); }
