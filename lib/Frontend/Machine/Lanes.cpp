//===- Lanes.cpp - Vectors, as lists of their elements --------------------===//

#include "Lanes.h"

namespace ts::machine {
Lanes regroup(ArrayRef<Expr> From, unsigned Width) {
  Lanes Result;
  unsigned Old = From.front().getWidth();
  if (Width <= Old) {
    for (Expr Each : From)
      for (unsigned Low = 0; Low < Old; Low += Width)
        Result.push_back(extract(Each, Low, Width));
    return Result;
  }
  for (; !From.empty(); From = From.drop_front(Width / Old))
    Result.push_back(concatenate(From.take_front(Width / Old)));
  return Result;
}

Lanes mapLanes(ArrayRef<Expr> A, function_ref<Expr(Expr)> Compute) {
  return llvm::to_vector<16>(llvm::map_range(A, Compute));
}

Lanes zipLanes(ArrayRef<Expr> A, ArrayRef<Expr> B,
               function_ref<Expr(Expr, Expr)> Compute) {
  Lanes Result;
  for (auto [X, Y] : llvm::zip_equal(A, B))
    Result.push_back(Compute(X, Y));
  return Result;
}

Lanes joinLanes(ArrayRef<Expr> Low, ArrayRef<Expr> High) {
  Lanes Result(Low);
  llvm::append_range(Result, High);
  return Result;
}

Lanes interleave(ArrayRef<Expr> A, ArrayRef<Expr> B) {
  Lanes Result;
  for (auto [X, Y] : llvm::zip_equal(A, B))
    Result.append({X, Y});
  return Result;
}

Expr lookUp(ArrayRef<Expr> Table, Expr Index, Expr Otherwise) {
  Expr Result = Otherwise;
  for (size_t At = 0; At < Table.size(); ++At)
    Result = choose(eq(Index, At), Table[At], Result);
  return Result;
}
} // namespace ts::machine
