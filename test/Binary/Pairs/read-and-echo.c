// RUN: %cross-compile -dynamic
// RUN: %each-is equivalent
#include "pair.h"

int read(int, void *, size_t), write(int, const void *, size_t);
void *memcpy(void *, const void *, size_t);
void _start(void) {
  char buffer[8], copy[PATCH(8, 16)];
  if (read(0, buffer, 8) != 8)
    return;
  memcpy(copy, buffer, 8);
  write(1, PATCH(buffer, copy), 8);
}
