// RUN: %cross-compile
// RUN: %each-is equivalent
// RUN: %each-is equivalent -observe-mode=final -observe=table
#include "pair.h"

int table[100] = {1};
void _start(void) {
  for (int i = 0; i < 100; i++)
    table[i] = PATCH(table[i] * 2, table[i] << 1);
  if ((unsigned)x < 100)
    out = table[x];
}
