// Library functions have their usual effects: each patch does by hand what the original calls for.
// RUN: %cross-compile -dynamic
// RUN: %each-is equivalent -entry=copies -entry=fills -entry=measures -entry=pads \
// RUN:   -entry=compares -entry=zeroes -entry=parses -entry=divides -entry=prints
// RUN: %each-is different -entry=copies:wrong -entry=fills:wrong -entry=measures:wrong \
// RUN:   -entry=pads:wrong -entry=compares:wrong -entry=zeroes:wrong -entry=parses:wrong \
// RUN:   -entry=divides:wrong -entry=otherBase -entry=otherItems -entry=otherEnd
#include "pair.h"

void *memset(void *, int, size_t), *calloc(size_t, size_t), abort(void), err(int, const char *, ...);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t);
int strcmp(const char *, const char *), memcmp(const void *, const void *, size_t), puts(const char *);
size_t strlen(const char *), fwrite(const void *, size_t, size_t, void *);
long strtol(const char *, char **, int);

void wrong(void) { out = 1000; }

void copies(void) {
  char text[8];
  text[3] = x;
  out = PATCH(strcpy(text, "ab")[1] + text[2] + text[3], 'b' + (char)x);
}

void fills(void) {
  unsigned char bytes[8];
  bytes[7] = 1;
  memset(bytes, x, 7);
  out = PATCH(bytes[6] + bytes[7], (x & 255) + 1);
}

void measures(void) {
  char text[3] = {'a', x, 0};
  out = PATCH(strlen(text), x & 255 ? 2 : 1);
}

void pads(void) {
  char text[5] = {1, 2, 3, 4, 5};
  strncpy(text, "a\0c", 4);
  out = PATCH(text[0] + text[2] + text[3] + text[4], 'a' + 5);
}

void compares(void) {
  char text[3] = {x, 0, 'z'};
  out = PATCH(!strcmp(text, "a") + 2 * !memcmp(text, "a\0y", 3), (x & 255) == 'a');
}

void zeroes(void) {
  int *p = calloc(3, 4);
  out = PATCH(p ? p[2] : 0, 0);
}

void parses(void) {
  char text[3] = {'1', '2', 0}, *end;
  out = PATCH(strtol("12", 0, 10), strtol(text, &end, 10));
  second = PATCH(1, end - text <= 2);
}

void divides(void) { out = PATCH(1000 / (x & 1 ? 7 : 9), x & 1 ? 142 : 111); }

void prints(void) {
  char text[] = {'o', x ? 'k' : 'h', 0};
  puts(PATCH(text, x ? "ok" : "oh"));
}

void otherBase(void) { out = strtol("12", 0, PATCH(10, 16)); }
void otherItems(void) { fwrite("abcd", 2, PATCH(1, 2), 0); }
void otherEnd(void) { PATCH(abort(), err(1, "failed")); }

void _start(void) {}
