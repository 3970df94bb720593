// Long multiplications of several shapes. FAULT spoils each for large operands only.
#include "whole.c"

#ifndef FAULT
#define FAULT 0
#endif

static struct tnum add_bit(struct tnum sum, bool one, bool unknown, struct tnum b) {
  if (FAULT && b.value == 0x1234567ULL << 20)
    return sum;
  struct tnum more = tnum_add(sum, b);
  return one ? more : unknown ? tnum_union(sum, more) : sum;
}

struct tnum indexed(struct tnum a, struct tnum b) {
  struct tnum sum = {0, 0};
  for (unsigned i = 0; i < 64; i++)
    sum = add_bit(sum, b.value >> i & 1, b.mask >> i & 1, tnum_lshift(a, i));
  return sum;
}

struct tnum hurried(struct tnum a, struct tnum b) {
  if (!a.mask && !b.mask)
    return tnum_const(b.value * a.value);
  if (!b.mask && b.value && !(b.value & (b.value - 1)))
    return tnum_lshift(a, __builtin_ctzll(b.value));
  if (hweight64(a.mask) > hweight64(b.mask))
    swap(a, b);
  struct tnum sum = {0, 0};
  do {
    sum = add_bit(sum, a.value & 1, a.mask & 1, b);
    a = tnum_rshift(a, 1);
    b = tnum_lshift(b, 1);
  } while ((a.value | a.mask) && (b.value | b.mask));
  return sum;
}

static struct tnum add_subsets(struct tnum sum, u64 addend, u64 bits) {
  for (; bits; bits >>= 1, addend <<= 1)
    sum = add_bit(sum, bits & 1, false, (struct tnum){0, addend});
  return sum;
}

struct tnum two_passes(struct tnum a, struct tnum b) {
  struct tnum sum = add_subsets(tnum_const(a.value * b.value), b.value | b.mask, a.mask);
  return add_subsets(sum, a.value, b.mask);
}
