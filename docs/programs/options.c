#include <stdint.h>
#include <string.h>

struct options { char name[8]; uint16_t port; };

/* Reads records of a type, a length and a value. */
int parse(const uint8_t *p, size_t size, struct options *out) {
  const uint8_t *end = p + size;
  while (end - p >= 2) {
    uint8_t type = *p++, length = *p++;
    if (length > end - p)
      return -1;
    if (type == 1 && length < sizeof out->name) {
      memcpy(out->name, p, length);
      out->name[length] = 0;
    }
#ifdef MENDED
    if (type == 2 && length == 2)
#else
    if (type == 2)
#endif
      out->port = p[0] << 8 | p[1];
    p += length;
  }
  return 0;
}

uint8_t nondet_byte(void);

int main(void) {
  uint8_t packet[64];
  struct options options;
  for (size_t i = 0; i < sizeof packet; i++)
    packet[i] = nondet_byte();
  parse(packet, sizeof packet, &options);
}
