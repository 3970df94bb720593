//===- Properties.h - A program's checks, one by one ------------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_PROPERTIES_H
#define TS_DRIVER_CHECK_PROPERTIES_H

#include "ts/IR/Module.h"

namespace ts {
/// The assertions of one kind at one place.
struct ProgramProperty {
  /// The function, the kind and a count, as in `main.bounds.2`.
  std::string Id;
  SourceLoc Loc;
  SmallVector<Instruction *, 1> Assertions;
};

std::vector<ProgramProperty> listProperties(const Module &M);
/// A run then goes on past the others, as far as it has a meaning.
Error keepOnlyProperty(Module &M, StringRef Id);
} // namespace ts

#endif // TS_DRIVER_CHECK_PROPERTIES_H
