int twice(int n)
  candidate_ensures \result == n,
  candidate_ensures \result == 2 * n {
  return n + n;
}
int user(int x) { int y; y = twice(x); assert y % 2 == 0; return y; }
