//===- Targets.h - What the descriptions share ------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_TARGETS_H
#define TS_LIB_FRONTEND_MACHINE_TARGETS_H

#include "ts/Frontend/Machine/Description.h"

namespace ts::machine {
#define TS_TARGET(Id) Description describe##Id();
#include "ts/Frontend/Machine/Targets.def"

void addRegister(Description &D, const Twine &Name, Type Ty);
void appendRange(std::vector<Register> &List, Register First, unsigned Count);
/// Those that Linux numbers alike on all its older architectures.
std::map<uint64_t, StringRef> getClassicSystemCalls();
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_TARGETS_H
