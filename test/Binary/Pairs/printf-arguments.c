// RUN: %cross-compile -dynamic
// RUN: %each-is equivalent
#include "pair.h"

int printf(const char *, ...);
void _start(void) {
  printf("%d %s %c\n", PATCH(x * 2, x + x), y ? "yes" : "no", z, PATCH(1, 2));
}
