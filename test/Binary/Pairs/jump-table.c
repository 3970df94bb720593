// RUN: %cross-compile -- -O2
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) {
  switch (x) {
  case 0: out = y; break;
  case 1: second = z;
  case 2: out = 7; break;
  case 3: second = y + z; break;
  case 4: out = y - z, second = 0; break;
  case 6: second = 5, out = 6; break;
  case 7: out = second; break;
  default: out = -1;
  }
}
