// RUN: %cross-compile
// RUN: %each-is different
#include "pair.h"

void _start(void) {
  char text[2] = {x, PATCH('a', 'b')};
  systemCall(4, 1, text, 2);
}
