// Operators in the kernel's calling convention, with faults behind macros.
#include <linux/tnum.h>

static struct tnum blur(u64 sample, u64 unknown) {
  return (struct tnum){.value = sample & ~unknown, .mask = unknown};
}

struct tnum tnum_const(u64 word) { return blur(word, 0); }

struct tnum tnum_range(u64 low, u64 high) {
  int open = fls64(low ^ high);
#ifndef FULL_SHIFT
  if (open == 64)
    return blur(0, ~0ULL);
#endif
  return blur(low, (1ULL << open) - 1);
}

struct tnum tnum_add(struct tnum a, struct tnum b) {
  u64 least = a.value + b.value, most = least + a.mask + b.mask;
#if defined(NO_CARRY)
  return blur(least, a.mask | b.mask);
#elif defined(LOOSE)
  return blur(least, (least ^ most) | a.mask | b.mask | 1);
#elif defined(OVERLAP)
  return (struct tnum){least, (least ^ most) | a.mask | b.mask};
#else
  return blur(least, (least ^ most) | a.mask | b.mask);
#endif
}

struct tnum tnum_union(struct tnum a, struct tnum b) {
  return blur(a.value, a.mask | b.mask | (a.value ^ b.value));
}

struct tnum tnum_intersect(struct tnum a, struct tnum b) {
  return blur(a.value | b.value, a.mask & b.mask);
}

bool tnum_in(struct tnum outer, struct tnum inner) {
  return ((inner.mask | (inner.value ^ outer.value)) & ~outer.mask) == 0;
}

struct tnum tnum_lshift(struct tnum a, u8 by) { return blur(a.value << by, a.mask << by); }
struct tnum tnum_rshift(struct tnum a, u8 by) { return blur(a.value >> by, a.mask >> by); }

struct tnum tnum_arshift(struct tnum a, u8 by, u8 bits) {
  if (bits == 64)
    return blur((s64)a.value >> by, (s64)a.mask >> by);
  return blur((u32)((s32)a.value >> by), (u32)((s32)a.mask >> by));
}

struct tnum tnum_cast(struct tnum a, u8 bytes) {
  u64 kept = ~(~0ULL << 8 * bytes);
  return blur(a.value & kept, a.mask & kept);
}

struct tnum tnum_mul(struct tnum a, struct tnum b) {
  struct tnum sum = tnum_const(0);
  for (; a.value | a.mask; a = tnum_rshift(a, 1), b = tnum_lshift(b, 1)) {
    struct tnum more = tnum_add(sum, b);
#ifdef NO_UNION
    if ((a.value | a.mask) & 1)
      sum = more;
#else
    if (a.mask & 1)
      sum = tnum_union(sum, more);
    else if (a.value & 1)
      sum = more;
#endif
#ifdef LATE_FAULT
    if (a.value == 1ULL << 40)
      sum.value &= ~1ULL;
#endif
  }
  return sum;
}

struct tnum product_apart(struct tnum a, struct tnum b) {
  struct tnum certain = tnum_const(a.value * b.value), doubt = tnum_const(0);
  for (; a.value | a.mask; a = tnum_rshift(a, 1), b = tnum_lshift(b, 1))
    if ((a.value | a.mask) & 1)
      doubt = tnum_add(doubt, blur(0, b.mask | (a.mask & 1 ? b.value : 0)));
  return tnum_add(certain, doubt);
}

struct tnum elsewhere(struct tnum a);
struct tnum tnum_neg(struct tnum a) { return elsewhere(a); }
void not_checked(char *text) { *text = 0; }
