//===- Gates.cpp - A Boolean circuit --------------------------------------===//

// Inputs are put in order of number, so that a constant comes first.

#include "Gates.h"

using namespace ts;

static void putInOrder(Wire &A, Wire &B) {
  if (std::abs(A) > std::abs(B))
    std::swap(A, B);
}

Wire Gates::createInput() {
  All.emplace_back();
  return static_cast<Wire>(All.size() - 1);
}

Wire Gates::intern(Kind What, Wire A, Wire B, Wire C) {
  auto Pack = [](uint32_t X, uint32_t Y) { return uint64_t(X) << 32 | Y; };
  auto [Entry, IsNew] = Known.try_emplace({Pack(What, A), Pack(B, C)},
                                          static_cast<Wire>(All.size()));
  if (IsNew)
    All.push_back({What, {A, B, C}});
  return Entry->second;
}

Wire Gates::both(Wire A, Wire B) {
  putInOrder(A, B);
  if (A == Low || A == -B)
    return Low;
  return A == High || A == B ? B : intern(And, A, B);
}

Wire Gates::differ(Wire A, Wire B) {
  putInOrder(A, B);
  int Sign = (A < 0) == (B < 0) ? 1 : -1;
  A = std::abs(A);
  B = std::abs(B);
  return Sign * (A == B ? Low : A == High ? -B : intern(Xor, A, B));
}

Wire Gates::choose(Wire Test, Wire Then, Wire Else) {
  if (Test < 0)
    return choose(-Test, Else, Then);
  if (Test == High || Then == Else)
    return Then;
  if (Then == -Else)
    return differ(Test, Else);
  if (Then == High || Then == Test)
    return either(Test, Else);
  if (Then == Low || Then == -Test)
    return both(-Test, Else);
  if (Else == High || Else == -Test)
    return either(-Test, Then);
  if (Else == Low || Else == Test)
    return both(Test, Then);
  return Then < 0 ? -intern(Choice, Test, -Then, -Else)
                  : intern(Choice, Test, Then, Else);
}

Wire Gates::most(Wire A, Wire B, Wire C) {
  putInOrder(A, B);
  putInOrder(B, C);
  putInOrder(A, B);
  if (A == B || B == C)
    return B;
  if (A == -B)
    return C;
  if (B == -C)
    return A;
  if (A < 0)
    return -most(-A, -B, -C);
  return A == High ? either(B, C) : intern(Majority, A, B, C);
}
