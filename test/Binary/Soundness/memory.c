// Ways in which one byte outside the stack can be reached under two names.
// RUN: %cross-compile -dynamic
// RUN: %each-is different -entry=pointerToGlobal -entry=globalToPointer \
// RUN:   -entry=overlapping -entry=pastTheEnd -entry=hiddenStore -entry=twoTexts \
// RUN:   -entry=tableOfPointers -entry=changedText -entry=backwards -entry=inLoop \
// RUN:   -entry=farIntoNull -entry=wrapsAround
// RUN: %each-is different -entry=leavesTrace -observe-mode=final -observe=0x10:4
#include "pair.h"

int puts(const char *);
void *malloc(size_t);
void *memmove(void *, const void *, size_t);
int items[4] = {1};
char text[4] = "abc";

void pointerToGlobal(int *p) {
  x = 1;
  *p = 2;
  if (p == &x)
    out = PATCH(x, 1);
}

void globalToPointer(int *p) {
  if (p != &x)
    return;
  int before = *p;
  x++;
  out = PATCH(*p, before);
}

void overlapping(void) {
  items[0] = items[1] = 0;
  *(volatile short *)((char *)items + 3) = -1;
  out = PATCH(items[1], 0);
}

void pastTheEnd(int i) {
  x = 1;
  items[i] = 2;
  if (&items[i] == &x)
    out = PATCH(x, 1);
}

void hiddenStore(int *p) { *p = PATCH(1, 2); }

void twoTexts(void) { out = (x ? "abc" : PATCH("def", "deg"))[y & 3]; }

int *const pointers[] = {&x, &y, &z, &items[0]};
void tableOfPointers(int i) {
  z = 1;
  *pointers[i & 3] = 2;
  out = PATCH(z, 1);
}

void changedText(void) {
  text[2] = PATCH('x', 'y');
  text[3] = 0;
  puts(text);
}

void backwards(void) {
  char before = text[1];
  memmove(text + 1, text, 3);
  out = PATCH(text[2] == before, text[0] == before);
}

void inLoop(int n) {
  int *p = &y;
  x = 0;
  for (int i = 0; i < n; i++)
    p = i == 5 ? &x : p;
  *p = 1;
  out = PATCH(x, 0);
}

void farIntoNull(void) {
  volatile char *block = malloc(9000);
  if (PATCH(1, block))
    block[5000] = 1;
}

void wrapsAround(char *p) {
  *p = 1;
  out = *(volatile int *)0xfffffffe + PATCH(0, 1);
}

void leavesTrace(char *p) {
  if ((size_t)p < 0x100)
    *p = PATCH(1, 2);
}

void _start(void) {}
