// An optimiser splits the address of a constant table, or folds an offset into it.
// RUN: %cross-compile -dynamic -O2
// RUN: %each-is different -observe-return -entry=guarded -entry=cases -entry=biased \
// RUN:   -entry=farBiased -entry=copiedPointer
// RUN: %each-is equivalent -observe-return -entry=unread
#include "pair.h"

static const int numbers[4] = {1, 2, 3, PATCH(5, 4)};
int guarded(unsigned i) { return i < 4 ? numbers[i] : -1; }
int unread(unsigned i) { return i < 3 ? numbers[i] : -1; }

int cases(int i) {
  switch (i) {
  case 0:
    return 7;
  case 1:
    return 12;
  case 2:
    return 31;
  case 3:
    return PATCH(99, 98);
  case 4:
    return 45;
  }
  return 0;
}

static const char days[4] = {29, 28, PATCH(28, 27), 28};
int biased(int year) {
  return year >= 2020 && year < 2024 ? days[year - 2020] : 0;
}

static const int far[4] = {4, 9, PATCH(6, 7), 1};
int farBiased(int i) {
  return i >= 1000000 && i < 1000004 ? far[i - 1000000] : 0;
}

struct Command {
  const char *name;
  int key;
};
static const struct Command commands[2] = {{"go", 1}, {PATCH("no", "nu"), 2}};
int copiedPointer(int i) {
  struct Command copy;
  for (size_t k = 0; k < sizeof copy; k++)
    ((volatile char *)&copy)[k] = ((const volatile char *)&commands[i & 1])[k];
  return copy.name[1];
}

void _start(void) {}
