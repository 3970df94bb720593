// On the board, this drives the serial line.
__attribute__((noinline)) void transmit(const char *bytes, unsigned size) {
  *(const char *volatile *)0x40000000 = bytes + size;
}

void handle(const char *frame, unsigned length) {
  char packet[16];
#ifdef PATCHED
  if (length > sizeof packet)
    return;
#endif
  for (unsigned i = 0; i < length; i++)
    packet[i] = frame[i] ^ 0x55;
  transmit(packet, length);
}
