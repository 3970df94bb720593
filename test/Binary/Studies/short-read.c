// No read is checked, so a field may keep its old value. The condition covers
// both cases.
// RUN: export TARGETS=arm
// RUN: %cross-compile -dynamic -O0
// RUN: %each-is conditional -entry=parse -infer-condition | FileCheck %s
// CHECK: condition ({{.*}}): {{.*}}input.size{{.*}} != 9
#include "pair.h"

typedef struct File File;
size_t fread(void *, size_t, size_t, File *);
int printf(const char *, ...);

struct {
  unsigned char size, kind, flags;
  char data[64];
} packet;

int parse(File *input) {
  fread(&packet.size, 1, 1, input);
  fread(&packet.kind, 1, 1, input);
  fread(&packet.flags, 1, 1, input);
  unsigned char size = PATCH(0, packet.kind == 9) ? 0 : packet.size;
  printf("%d\n", size);
  return fread(packet.data, size, 1, input);
}
void _start(void) {}
