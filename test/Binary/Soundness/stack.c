// Ways in which one stack slot can be reached under two names.
// RUN: %cross-compile -dynamic
// RUN: %each-is different -entry=escapesToGlobal -entry=throughInteger \
// RUN:   -entry=byIndex -entry=byByte -entry=throughHeap -entry=throughCopy \
// RUN:   -entry=byDistance -entry=eitherRegion -entry=staleSlot -entry=filled \
// RUN:   -entry=fromRecursion -entry=overflows
// RUN: %each-is unknown -entry=variableFrame -entry=recursionWritesCaller | FileCheck %s
// CHECK: variableFrame: unknown: {{the size of this stack frame varies|this access may leave its stack frame}}
// CHECK: recursionWritesCaller: unknown: a recursive call depends on the stack of its caller
#include "pair.h"

void *malloc(size_t), *memcpy(void *, const void *, size_t);
int read(int, void *, size_t);
int *escaped;

void bump(void) { ++*escaped; }
void escapesToGlobal(void) {
  int local = x;
  escaped = &local;
  bump();
  out = PATCH(local, x);
}

void throughInteger(void) {
  int local = 1;
  size_t hidden = (size_t)&local ^ x;
  *(int *)(hidden ^ x) = 2;
  out = PATCH(local, 1);
}

void byIndex(void) {
  int items[4];
  items[2] = 1;
  items[x & 3] = 2;
  out = PATCH(items[2], 1);
}

void byByte(void) {
  int word = 0;
  ((char *)&word)[x & 3] = y == 77;
  out = PATCH(word, 0);
}

void throughHeap(void) {
  int local = 1, **box = malloc(400);
  if (!box)
    return;
  box[x & 63] = &local;
  if ((x & 63) == (y & 63))
    *box[y & 63] = 2;
  out = PATCH(local, 1);
}

void throughCopy(void) {
  int local = 1, *from = &local, *to;
  for (int i = 0; i < 4; i++)
    ((char *)&to)[i] = ((char *)&from)[i];
  *to = 2;
  out = PATCH(local, 1);
}

void byDistance(void) {
  int local = 1;
  size_t distance = (char *)&local - (char *)&x + y;
  *(int *)((char *)&x + distance - y) = 2;
  out = PATCH(local, 1);
}

void eitherRegion(int *p) {
  int local = 1;
  *(x == 77 ? &local : p) = 2;
  out = PATCH(local, 1);
}

void leave(int a) { volatile int slot[8] = {a, a, a, a, a, a, a, a}; }
int find(void) {
  volatile int slot[8];
  return slot[4];
}
void staleSlot(void) {
  leave(PATCH(1, 2));
  out = find();
}

void filled(void) {
  char buffer[8];
  buffer[5] = 0;
  read(0, buffer, 8);
  out = PATCH(buffer[5], 0);
}

void descend(int n) {
  if (n > 0)
    descend(n - 1), z = n;
}
void fromRecursion(void) {
  z = 0;
  descend(x);
  out = PATCH(z, x == 3 ? 0 : z);
}

void overflows(void) {
  char buffer[8];
  if (PATCH(1, (unsigned)x < 8))
    buffer[x] = 0;
  leave(0);
}

void variableFrame(void) {
  volatile char buffer[(x & 63) + 1];
  buffer[0] = PATCH(1, 2);
  out = buffer[0];
}

void deepen(int n, int *p) {
  int local = 0;
  if (n == 0)
    *p = PATCH(1, 2);
  else
    deepen(n - 1, &local), *p = n == 3 ? local : 0;
}
void recursionWritesCaller(void) {
  int local;
  deepen(3, &local);
  out = local;
}

void _start(void) {}
