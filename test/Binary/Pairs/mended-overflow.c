// RUN: %cross-compile -dynamic -O1
// RUN: %each-is conditional -infer-condition -entry=handle | grep 'at the entry)' | not grep -v ': [rx][14] <=u 24$'
#include "pair.h"

int write(int, const void *, size_t);
void *memcpy(void *, const void *, size_t);
void handle(const char *frame, size_t length) {
  char packet[24];
  if (PATCH(0, length > sizeof packet))
    return;
  memcpy(packet, frame, length);
  write(1, packet, length);
}
void _start(void) {}
