// RUN: %cross-compile -dynamic
// RUN: %each-is equivalent -entry=handle
// RUN: %each-is different -entry=handle:shorter
#include "pair.h"

int write(int, const void *, size_t);
void *memcpy(void *, const void *, size_t);
void handle(const char *frame, size_t length) {
  PATCH(, volatile int padding[3];)
  char packet[40];
  memcpy(packet, frame, length & 31);
  write(1, packet, length & 31);
}
void shorter(const char *frame, size_t length) {
  char packet[40];
  memcpy(packet, frame, length & 15);
  write(1, packet, length & 31);
}
void _start(void) {}
