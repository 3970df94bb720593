// RUN: %cross-compile
// RUN: %each-is different
#include "pair.h"

struct pair {
  int a, b;
};
struct pair make(int a, int b) { return (struct pair){a, b}; }
int pick(struct pair p) { return PATCH(p.a, p.b); }
void _start(void) { out = pick(make(x, y)); }
