// This is wrong on a few operands that no solver finds in the time given. To
// run out of time, on the lemma or on its abstraction, is no proof.

// RUN: not ts-tnum prove -impl=%s -op=xor -entry=needle -timeout=0.4 > %t
// RUN: grep -E 'needle +sound +(unknown|refuted)' %t
// RUN: ts-tnum prove -impl=%s -op=xor -entry=needle -DSLIP=0

#ifndef SLIP
#define SLIP 1
#endif
typedef unsigned long long u64;
struct tnum { u64 value, mask; };

#define TURN(x, n) (x << n | x >> (64 - n))
#define ROUND(x) x ^= TURN(x, 7) & ~TURN(x, 23), x ^= TURN(x, 19) ^ TURN(x, 41) ^ 0x9e3779b9
#define ROUNDS(x) ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x)
static u64 scramble(u64 x) { return ROUNDS(x), ROUNDS(x), x; }

struct tnum needle(struct tnum a, struct tnum b) {
  u64 mask = a.mask | b.mask, value = a.value ^ b.value;
  if (scramble(a.value) == scramble(0x123456789abcdef) && a.value * b.value == 0)
    value ^= SLIP;
  return (struct tnum){value & ~mask, mask};
}
