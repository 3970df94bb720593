// RUN: %cross-compile -Os
// RUN: %each-is different
#include "pair.h"

void _start(void) {
  switch (x) {
  case 10: out = y; break;
  case 11: second = z; break;
  case 12: out = 7, second = 1; break;
  case 13: second = y + z; break;
  case 14: out = y - z; break;
  case PATCH(15, 16): second = 5, out = 6; break;
  }
}
