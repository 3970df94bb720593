//===- Prototypes.h - The types of functions, by DWARF ----------*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_PROTOTYPES_H
#define TS_FRONTEND_ELF_PROTOTYPES_H

#include "ts/Frontend/ELF/Image.h"
#include <set>

namespace ts::elf {
struct Prototype {
  /// Set if it is void or a scalar. A float has its hint.
  std::optional<Type> Result;
  /// The registers with a pointer to data of which no part is volatile.
  std::set<machine::Register> PlainPointers;
};

/// By the address of each function. Damaged tables just give fewer.
std::map<uint64_t, Prototype> findPrototypes(const Image &File);
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_PROTOTYPES_H
