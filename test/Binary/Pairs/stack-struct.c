// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

struct point {
  PATCH(int a; short b; char c;, char c; int unused; short b; int a;)
};
int sum(struct point *p) { return p->a + p->b + p->c; }
void _start(void) {
  struct point p;
  p.a = x, p.b = y, p.c = z;
  out = sum(&p);
}
