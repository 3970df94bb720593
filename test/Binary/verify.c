// An executable is a language like the others.
// RUN: rm -rf %t && mkdir %t && cd %t && %link arm code.c %s

// RUN: ts-verify -entry=never code.c | grep 'assertions: satisfies'
// RUN: %exits 1 ts-verify -entry=sometimes -format=json code.c > witness.json
// RUN: grep -F '"r0":"1234"' witness.json
// RUN: %exits 1 ts-run -replay=witness.json 2>&1 | grep 'is reproduced'
// RUN: ts-verify -entry=sometimes -pre='r0 < 1000' - < code.c
// RUN: ts-opt -entry=sometimes code.c | %exits 1 ts-verify -
// RUN: %exits 2 ts-verify -entry=absent code.c 2>&1 | grep "there is no function 'absent'"
// RUN: %exits 2 ts-verify -policy=taint code.c 2>&1 | grep 'does not apply to executables'
void never(unsigned x) {
  volatile unsigned low = x & 7;
  if (low > 7)
    __builtin_trap();
}
void sometimes(unsigned x) {
  if (x == 1234)
    __builtin_trap();
}

// What is not modelled proves nothing, and refutes nothing.
// RUN: %exits 3 ts-verify -timeout=0.5 -entry=privileged code.c | grep 'what is not supported'
void privileged(void) { __asm__ volatile("mcr p15, 0, r0, c1, c0, 0"); }

// Floating point is exact.
// RUN: %exits 1 ts-verify -entry=rounds code.c
void rounds(float x) {
  if (x + 1.0f == x)
    __builtin_trap();
}

void _start(void) {}
