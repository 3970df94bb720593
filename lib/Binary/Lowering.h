//===- Lowering.h - From explored code to a module --------------*- C++ -*-===//
#ifndef TS_BINARY_LOWERING_H
#define TS_BINARY_LOWERING_H

#include "Accesses.h"

namespace ts::binary {
/// An `output` of the address or the key of each site at which that varies.
using Probes = llvm::DenseMap<const Instruction *, Site *>;

/// The code that the latest analysis reached, with its objects lowered,
/// simplified, and in SSA form. If \p Inserted is not null, the module has
/// probes.
std::unique_ptr<Module> lower(const Program &P, const Footprint &Joint,
                              Probes *Inserted);

/// Widens the addresses and adds to the cases of the sites that vary, to cover
/// what the lowered program can do.
void refine(Program &P);
} // namespace ts::binary

#endif // TS_BINARY_LOWERING_H
