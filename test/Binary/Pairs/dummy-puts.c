// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

int puts(const char *text) { return 0; }
const char *message = "hello";
PATCH(, const char moved[] = "the constants move";)
void _start(void) {
  puts("constant");
  puts(PATCH(message, message + x - x));
}
