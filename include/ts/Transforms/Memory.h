//===- Memory.h - From pointers and objects to plain values -----*- C++ -*-===//
#ifndef TS_TRANSFORMS_MEMORY_H
#define TS_TRANSFORMS_MEMORY_H

#include "ts/IR/Module.h"

namespace ts {
/// For a program whose pointers are only messages, which it passes on to
/// events. Each function gets a copy for each choice of them, and each event
/// has them in its label instead, as in `puts 1:"hello"`.
/// \returns the program without memory; or an error, if it has other uses.
Expected<std::unique_ptr<Module>> bindMessages(std::unique_ptr<Module> M);
} // namespace ts

#endif // TS_TRANSFORMS_MEMORY_H
