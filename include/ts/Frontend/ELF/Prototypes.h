//===- Prototypes.h - What functions return, by DWARF -----------*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_PROTOTYPES_H
#define TS_FRONTEND_ELF_PROTOTYPES_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::elf {
/// By the address of each function whose result is void or a scalar. A float
/// has its hint. Damaged tables just give fewer.
std::map<uint64_t, Type> findResultTypes(const Image &File);
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_PROTOTYPES_H
