// RUN: %cross-compile
// RUN: %each-is different
#include "pair.h"

void _start(void) {
  char text[2] = {x, PATCH('a', 'b')};
  systemCall(SYSTEM_WRITE, 1, text, 2);
}
