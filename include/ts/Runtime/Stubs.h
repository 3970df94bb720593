//===- Stubs.h - Stand-ins for functions ------------------------*- C++ -*-===//
#ifndef TS_RUNTIME_STUBS_H
#define TS_RUNTIME_STUBS_H

// One description serves source and machine code. applyStubs() writes it out
// for calls whose arguments have types, and Binary/Stubs.cpp for those in
// registers.

#include "ts/IR/Module.h"
#include <set>

namespace ts {
/// What a call does in place of the function's body. Its result and what it
/// writes are any functions of what it reads, but the same on both sides.
struct Stub {
  /// A `*` at the end stands for any text.
  std::string Name;
  /// An observer sees the name, and all that it reads.
  bool IsEvent = false;
  /// It also reads how often it has been called.
  bool IsStateful = false;
  /// For machine code, which has no types: a letter for each argument, as
  /// docs/binaries.md lists them.
  std::optional<std::string> Arguments;
  bool ReadsArguments = true;
  /// Globals.
  std::vector<std::string> Reads, Writes;
  std::optional<BigInt> Result;

  static Stub ignore(std::string Name) {
    return {
        .Name = std::move(Name), .IsStateful = true, .ReadsArguments = false};
  }
  bool matches(StringRef Function) const;
  /// Whether it says all that a call in machine code needs, and no more.
  bool fitsMachineCode() const;
};

Expected<std::vector<Stub>> parseStubs(const SourceFile &Source);
/// The first of \p Stubs that matches, or null.
const Stub *findStub(ArrayRef<Stub> Stubs, StringRef Function);

/// A stub that needs no stub file.
struct LibraryStub : Stub {
  /// Whether it applies to source, where the program does not define it. Other
  /// external functions are events there, with their own arguments.
  bool IsForSource = false;
  /// Whether it also replaces a function that an executable defines.
  bool Overrides = false;
  /// For a report, unless its properties say it all.
  StringRef Meaning;
};
const LibraryStub *findLibraryStub(StringRef Function);

/// Replaces the calls of defined and of external functions, each by the first
/// stub that has its name. \p Notes gets a line on each stub that was used, and
/// on each external function without one.
Error applyStubs(Module &M, ArrayRef<Stub> Stubs, std::set<std::string> &Notes);
} // namespace ts

#endif // TS_RUNTIME_STUBS_H
