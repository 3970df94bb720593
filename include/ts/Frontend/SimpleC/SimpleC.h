//===- SimpleC.h - From SimpleC to the IR -----------------------*- C++ -*-===//
#ifndef TS_FRONTEND_SIMPLEC_SIMPLEC_H
#define TS_FRONTEND_SIMPLEC_SIMPLEC_H

#include "ts/Frontend/CFamily/Dialect.h"
#include "ts/IR/Module.h"

namespace ts::simplec {
/// Contracts come out as clauses; see ts/IR/Contracts.h. The entry is `main`,
/// or else the first procedure.
Expected<std::unique_ptr<Module>> lower(const SourceFile &Source,
                                        const Dialect &Rules);
} // namespace ts::simplec

#endif // TS_FRONTEND_SIMPLEC_SIMPLEC_H
