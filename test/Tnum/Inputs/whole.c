// A whole file of operators, in the kernel's manner. Each ends with a brace in column 1.
#include <linux/kernel.h>
#include <linux/swab.h>
#include <linux/tnum.h>

#define PAIR(v, m) (struct tnum){.value = (v), .mask = (m)}
const struct tnum tnum_unknown = {.value = 0, .mask = U64_MAX};

static __always_inline struct tnum tnum_blur(u64 sample, u64 open) {
  return PAIR(sample & ~open, open);
}

struct tnum tnum_const(u64 word) {
  return PAIR(word, 0);
}
EXPORT_SYMBOL_GPL(tnum_const);

struct tnum tnum_range(u64 min, u64 max) {
  int open = fls64(min ^ max);
  if (unlikely(open == 64))
    return tnum_unknown;
  return tnum_blur(min, BIT_ULL(open) - 1);
}

struct tnum tnum_lshift(struct tnum a, u8 by) {
  return PAIR(a.value << by, a.mask << by);
}

struct tnum tnum_rshift(struct tnum a, u8 by) {
  return PAIR(a.value >> by, a.mask >> by);
}

struct tnum tnum_arshift(struct tnum a, u8 by, u8 bits) {
  if (bits == 64)
    return PAIR((s64)a.value >> by, (s64)a.mask >> by);
  return PAIR((u32)((s32)a.value >> by), (u32)((s32)a.mask >> by));
}

struct tnum tnum_add(struct tnum a, struct tnum b) {
  u64 least = a.value + b.value, most = least + a.mask + b.mask;
  return tnum_blur(least, (least ^ most) | a.mask | b.mask);
}

struct tnum tnum_sub(struct tnum a, struct tnum b) {
  u64 least = a.value - (b.value | b.mask), most = (a.value | a.mask) - b.value;
  return tnum_blur(least, (least ^ most) | a.mask | b.mask);
}

struct tnum tnum_neg(struct tnum a) {
  return tnum_sub(tnum_const(0), a);
}

struct tnum tnum_and(struct tnum a, struct tnum b) {
  u64 ones = a.value & b.value;
  return PAIR(ones, ones ^ ((a.value | a.mask) & (b.value | b.mask)));
}

struct tnum tnum_or(struct tnum a, struct tnum b) {
  u64 ones = a.value | b.value;
  return PAIR(ones, (a.mask | b.mask) & ~ones);
}

struct tnum tnum_xor(struct tnum a, struct tnum b) {
  return tnum_blur(a.value ^ b.value, a.mask | b.mask);
}

struct tnum tnum_mul(struct tnum a, struct tnum b) {
  struct tnum sum = tnum_const(0);
  while (a.value | a.mask) {
    if (a.value & 1)
      sum = tnum_add(sum, b);
    if (a.mask & 1)
      sum = tnum_union(sum, tnum_add(sum, b));
    a = tnum_rshift(a, 1);
    b = tnum_lshift(b, 1);
  }
  return sum;
}

struct tnum tnum_udiv(struct tnum a, struct tnum b) {
  if (tnum_is_const(a) && tnum_is_const(b))
    return tnum_const(b.value ? div64_u64(a.value, b.value) : 0);
  return tnum_range(0, (a.value | a.mask) / max_t(u64, b.value, 1));
}

bool tnum_overlap(struct tnum a, struct tnum b) {
  return ((a.value ^ b.value) & ~(a.mask | b.mask)) == 0;
}

struct tnum tnum_intersect(struct tnum a, struct tnum b) {
  return PAIR(a.value | b.value, a.mask & b.mask);
}

struct tnum tnum_union(struct tnum a, struct tnum b) {
  return tnum_blur(a.value, a.mask | b.mask | (a.value ^ b.value));
}

struct tnum tnum_cast(struct tnum a, u8 bytes) {
  return tnum_and(a, tnum_const(GENMASK_ULL(8 * bytes - 1, 0)));
}

struct tnum tnum_scast(struct tnum a, u8 bytes) {
  return PAIR(sign_extend64(a.value, 8 * bytes - 1), sign_extend64(a.mask, 8 * bytes - 1));
}

bool tnum_is_aligned(struct tnum a, u64 size) {
  return IS_ALIGNED(a.value | a.mask, size);
}

bool tnum_in(struct tnum outer, struct tnum inner) {
  return ((inner.mask | (inner.value ^ outer.value)) & ~outer.mask) == 0;
}

struct tnum tnum_subreg(struct tnum a) {
  return PAIR(a.value & U32_MAX, lower_32_bits(a.mask));
}

struct tnum tnum_clear_subreg(struct tnum a) {
  return PAIR(a.value >> 32 << 32, a.mask >> 32 << 32);
}

struct tnum tnum_with_subreg(struct tnum whole, struct tnum low) {
  return tnum_xor(tnum_subreg(low), tnum_clear_subreg(whole));
}

struct tnum tnum_const_subreg(struct tnum a, u32 low) {
  return PAIR(a.value >> 32 << 32 | low, tnum_clear_subreg(a).mask);
}

struct tnum tnum_bswap16(struct tnum a) {
  return PAIR(swab16(a.value), swab16(a.mask));
}

struct tnum tnum_bswap32(struct tnum a) {
  return PAIR(swab32(a.value), swab32(a.mask));
}

struct tnum tnum_bswap64(struct tnum a) {
  return PAIR(swab64(a.value), swab64(a.mask));
}

u64 tnum_step(struct tnum a, u64 bound) {
  if (bound >= (a.value | a.mask))
    return a.value | a.mask;
  if (bound < a.value)
    return a.value;
  // Round the gap down to a subset of the mask, and count one up among those.
  u64 gap = bound - a.value, known = gap & ~a.mask;
  u64 below = known ? U64_MAX >> (64 - fls64(known)) : 0;
  return a.value | (((gap | below | ~a.mask) + 1) & a.mask);
}

int tnum_strn(char *text, size_t size, struct tnum a) {
  return snprintf(text, size, "%llx/%llx", a.value, a.mask);
}

int tnum_sbin(char *text, size_t size, struct tnum a) {
  for (size_t i = 0; i < min(size, (size_t)64); i++)
    text[i] = a.mask << i >> 63 ? 'x' : '0' + (a.value << i >> 63);
  return 64;
}
