// RUN: %cross-compile
// RUN: %each-is equivalent
#include "pair.h"

#ifdef PATCHED
void g(int a) { second = a; }
void f(int a) { out = a; }
#else
void f(int a) { out = a; }
void g(int a) { second = a; }
#endif
void _start(void) { f(x), g(y), f(2); }
