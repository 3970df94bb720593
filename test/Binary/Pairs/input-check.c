// RUN: %cross-compile -dynamic -O1
// RUN: %each-is conditional -infer-condition
#include "pair.h"

int read(int, void *, size_t);
void exit(int);
void _start(void) {
  unsigned char length = 0;
  read(0, &length, 1);
  if (PATCH(0, length > 16))
    exit(1);
  out = length;
}
