#include <stdint.h>
#include <ts-contracts.h>

#define SIZE 1000

int32_t table[SIZE];

/* The position of key in the sorted table, or -1. */
int find(int32_t key) {
  TS_ENSURES(TS_RESULT(int) == -1 || table[TS_RESULT(int)] == key);
  int low = 0, high = SIZE - 1;
#ifdef BUG
  high = SIZE;
#endif
  while (low <= high) {
    int middle = low + (high - low) / 2;
    if (table[middle] == key)
      return middle;
    if (table[middle] < key)
      low = middle + 1;
    else
      high = middle - 1;
  }
  return -1;
}
