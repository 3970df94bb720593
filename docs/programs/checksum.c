static const char *const errors[] = {"ok", "too long"};

__attribute__((noinline)) static unsigned mix(unsigned sum, unsigned char byte) {
#ifdef PATCHED
  return (sum << 5) + (byte & 127) - sum;
#else
  return sum * 31 + byte;
#endif
}

unsigned checksum(const unsigned char *bytes, unsigned count) {
  unsigned sum = 0;
  while (count--)
    sum = mix(sum, *bytes++);
  return sum;
}

const char *describe(int error) { return errors[error != 0]; }
