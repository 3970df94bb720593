// Each stage of lifting is IR that ts-opt reads, checks and prints again.
// RUN: rm -rf %t && mkdir %t && cd %t && %link arm code %s
// RUN: ts-lift -entry=handle -stage=explored code | ts-opt -x tsir - | FileCheck %s --check-prefix=EXPLORED
// RUN: ts-lift -entry=handle -stage=objects code | ts-opt -x tsir - | FileCheck %s --check-prefix=OBJECTS
// RUN: ts-lift -entry=handle code | ts-opt -x tsir - | FileCheck %s --check-prefix=LOWERED

// EXPLORED:     target 32 little
// EXPLORED:     global @r0: i32
// EXPLORED:     func @entry.handle(): i32
// EXPLORED:       = inttoptr {{.*}} !0x{{[0-9a-f]+$}}
// EXPLORED:       call @recursive.depth()

// OBJECTS-DAG:  object @memory: 4294967296, 1
// OBJECTS-DAG:  object @stack: 4294967296, 1
// OBJECTS-DAG:  constant @table.{{.*}} = "\02\03\05\07"
// OBJECTS:      helper @recursive.depth()
// OBJECTS:        = alloc stack

// LOWERED-NOT:  target
// LOWERED:      global @total: i32
// LOWERED-NOT:  ptr

// The objects mean what their slots do: the general analysis comes to the same verdicts.
// RUN: ts-lift -entry=isSmall -stage=objects code | ts-verify -
// RUN: ts-lift -entry=isOdd -stage=objects code | %exits 1 ts-verify -

// RUN: %exits 2 ts-lift %s 2>&1 | grep 'stages.c: error:'
static const unsigned char primes[4] = {2, 3, 5, 7};
int total;

__attribute__((noinline)) int depth(int n) {
  volatile int kept = n;
  return n > 0 ? depth(n - 1) ^ kept : 0;
}
int handle(unsigned i) { return total += primes[i & 3] + depth(i); }

void isSmall(unsigned i) {
  volatile int prime = primes[i & 3];
  if (prime > 7)
    __builtin_trap();
}
void isOdd(unsigned i) {
  volatile int prime = primes[i & 3];
  if (prime % 2 == 0)
    __builtin_trap();
}
