// Only known bits prove this: no interval or congruence excludes bit 2 alone.
// RUN: ts-verify -engine=abstract -explain %s | FileCheck %s
// RUN: %exits 1 ts-verify -DEXTRA=4 %s | FileCheck %s --check-prefix=TWIN
// CHECK: satisfies
// CHECK: flags & 4
// TWIN: assertion

#ifndef EXTRA
#define EXTRA 0
#endif

int unknown(void);

int main(void) {
  int flags = 0;
  while (unknown())
    flags ^= unknown() & (~4 | EXTRA);
  assert((flags & 4) == 0);
}
