// Reports speak of symbols, instructions and source lines.
// RUN: %link ppc %t.old %s -g && %link ppc %t.new %s -g -DPATCHED
// DEFINE: %{compare} = ts-equiv %t.old %t.new -observe=0x1003f000:4000
#include "pair.h"

// RUN: %exits 1 %{compare} -infer-condition | FileCheck %s
// CHECK: _start: conditional
// CHECK: condition (exact, at the entry): x {{< 100|<= 99}}
// CHECK: input outside: x = [[X:[0-9]+]]
// CHECK: > store out = [[X]] ({{.*}}reports.c:[[#@LINE+4]], _start+0x{{.*}}: stw {{.*}}) | return
// CHECK: note: only these are observed: {{.*}}accesses to 0x1003f000:4000
void _start(void) {
  if (PATCH(1, x < 100))
    out = x;
}

// RUN: %{compare} -pre='x < 50'
// RUN: %exits 1 %{compare} -format=json | grep -F '"label":"store"'

// RUN: %{compare} -entry=greet 2>&1 | FileCheck %s --check-prefix=STUB
// STUB: warning: the bodies of 'puts' differ, but a stub replaces both
// STUB: note: puts is an event with its text
// RUN: %exits 1 %{compare} -entry=greet -no-stub=puts
void puts(const char *text) { second = PATCH(1, 2); }
void greet(void) { puts("hello"); }

// RUN: %exits 1 %{compare} -entry=readMoved 2>&1 | FileCheck %s --check-prefix=MOVED
// MOVED: warning: 'moved' has moved from 0x1003000c to 0x10030010, but memory is matched by address
PATCH(, int added = 1;)
int moved = 1;
void readMoved(void) { out = moved; }

// Any instruction can be a sync point.
// RUN: %{compare} -entry=count -sync=count+8,count+12 -graph=%t.dot
// RUN: grep 'count+0x8.*count+0xc' %t.dot
// RUN: %exits 2 %{compare} -entry=count -sync=count+8 2>&1 | grep 'sync takes PLACE,PLACE'
void count(void) {
  for (int i = 0; i < x; i++)
    out = PATCH(i * 2, i + i);
}
