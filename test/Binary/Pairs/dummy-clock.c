// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

int clock(void) { return 0; }
int atoi(const char *text) { return 0; }
void _start(void) {
  int before = clock(), after = clock(), n = atoi((char *)&y);
  out = PATCH(after - before + n, n - (before - after));
}
