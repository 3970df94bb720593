#define STATUS (*(volatile unsigned *)0x40004400)
#define DATA (*(volatile unsigned *)0x40004404)

static void reset(void) {
  for (;;)
    __asm__ volatile("wfi");
}

static void tick(void) { STATUS = 0; }

static void echo(void) {
  unsigned byte = DATA;
#ifdef PATCHED
  if (byte == 0x1b)
    return;
#endif
  DATA = byte;
}

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {
    (void (*)(void))0x20002000, reset, [15] = tick, echo};
