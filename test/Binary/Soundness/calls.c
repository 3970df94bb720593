// What a function without a stub may take and give.
// RUN: %cross-compile -dynamic -O1
// RUN: %each-is different -entry=wideResult -entry=floatResult \
// RUN:   -entry=floatArgument
// RUN: %each-is unknown -entry=localBuffer -entry=globalBuffer \
// RUN:   -entry=givenBuffer -entry=constantText -entry=manyArguments | FileCheck %s
// CHECK: localBuffer: unknown
// CHECK: unsound: ignoring what use may do with pointers
// CHECK: manyArguments: unknown
// CHECK: unsound: ignoring what many may take from the stack
#include "pair.h"

long long wide(int, int, int, int);
float measure(int, int, int, int);
void scale(double), use(const void *);
void many(int, int, int, int, int, int, int, int, int);

void wideResult(void) {
  long long first = wide(0, 0, 0, 0), next = wide(0, 0, 0, 0);
  out = PATCH(first == next, (int)first == (int)next);
}

void floatResult(void) {
  float first = measure(0, 0, 0, 0), next = measure(0, 0, 0, 0);
  *(volatile float *)&out = PATCH(first, next);
}

void floatArgument(void) { scale(PATCH(1.0, 2.0)); }

void localBuffer(void) {
  int local = PATCH(1, 2);
  use(&local);
}

void globalBuffer(void) {
  x = PATCH(1, 2);
  use(&x);
}

void givenBuffer(char *p) {
  if ((size_t)p >> 28 != 7)
    return;
  *p = PATCH(1, 2);
  use(p);
}

void constantText(void) { use(PATCH("old", "new")); }

void manyArguments(void) { many(0, 0, 0, 0, 0, 0, 0, 0, PATCH(1, 2)); }

void _start(void) {}
