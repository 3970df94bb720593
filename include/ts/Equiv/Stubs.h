//===- Stubs.h - Stand-ins for functions ------------------------*- C++ -*-===//
#ifndef TS_EQUIV_STUBS_H
#define TS_EQUIV_STUBS_H

#include "ts/IR/Module.h"
#include <set>

namespace ts::equiv {
/// What a call does in place of the function's body. Its result and what it
/// writes are any functions of what it reads, but the same on both sides.
struct Stub {
  /// A `*` at the end stands for any text.
  std::string Name;
  /// An observer sees the name, and all that it reads.
  bool IsEvent = false;
  /// It also reads how often it has been called.
  bool IsStateful = false;
  bool ReadsArguments = true;
  /// A function of this name that the program defines keeps its body.
  bool IsForExternals = false;
  /// Globals.
  std::vector<std::string> Reads, Writes;
  std::optional<BigInt> Result;
  /// For machine code, which has no types: a letter for each argument.
  std::optional<std::string> Arguments;

  static Stub ignore(std::string Name) {
    return {
        .Name = std::move(Name), .IsStateful = true, .ReadsArguments = false};
  }
};

Expected<std::vector<Stub>> parseStubs(const SourceFile &Source);

/// Replaces the calls of defined and of external functions, each by the first
/// stub that has its name. \p Notes gets a line on each stub that was used, and
/// on each external function without one.
Error applyStubs(Module &M, ArrayRef<Stub> Stubs, std::set<std::string> &Notes);
} // namespace ts::equiv

#endif // TS_EQUIV_STUBS_H
