// What the pairs share. Each file is built twice, once with PATCHED defined.

#ifdef PATCHED
#define PATCH(old, new) new
#else
#define PATCH(old, new) old
#endif

#ifndef __ASSEMBLER__
#define OBSERVED __attribute__((section(".output")))
#define NOINLINE __attribute__((noinline))

volatile int out OBSERVED = 1, second OBSERVED = 2;
int x = 1, y = 2, z = 3;

typedef __SIZE_TYPE__ size_t;

#ifdef __aarch64__
#define SYSTEM_WRITE 64
#define SYSTEM_EXIT 93
#else
#define SYSTEM_WRITE 4
#define SYSTEM_EXIT 1
#endif

static inline __attribute__((always_inline)) int
systemCall(int number, int first, const void *next, int last) {
#ifdef __powerpc__
  register long r0 __asm__("r0") = number, a __asm__("r3") = first,
                   c __asm__("r5") = last;
  register const void *b __asm__("r4") = next;
  __asm__ volatile("sc"
                   : "+r"(r0), "+r"(a), "+r"(b), "+r"(c)
                   :
                   : "r6", "r7", "r8", "r9", "r10", "r11", "r12", "ctr", "cr0",
                     "memory");
#elif defined __aarch64__
  register long x8 __asm__("x8") = number, a __asm__("x0") = first,
                   c __asm__("x2") = last;
  register const void *b __asm__("x1") = next;
  __asm__ volatile("svc #0" : "+r"(a) : "r"(b), "r"(c), "r"(x8) : "memory");
#else
  register int a __asm__("r0") = first, c __asm__("r2") = last;
  register const void *b __asm__("r1") = next;
  // Thumb code keeps its frame pointer in r7.
  __asm__ volatile("mov ip, r7; mov r7, %3; svc #0; mov r7, ip"
                   : "+r"(a)
                   : "r"(b), "r"(c), "r"(number)
                   : "ip", "memory");
#endif
  return a;
}
#endif
