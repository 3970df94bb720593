// On PPC64, no invariant is found for the 64-bit count register.
// RUN: export TARGETS="arm thumb ppc aarch64"
// RUN: %cross-compile -- -O1
// RUN: %each-is equivalent
#include "pair.h"

void _start(void) {
  int n = x, sum = y;
  for (int i = 0; i < n; i++)
    out = sum ^= i;
}
