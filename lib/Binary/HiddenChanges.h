//===- HiddenChanges.h - Changes that the model passes over -----*- C++ -*-===//
#ifndef TS_LIB_BINARY_HIDDENCHANGES_H
#define TS_LIB_BINARY_HIDDENCHANGES_H

#include "Footprint.h"

namespace ts::binary {
/// A warning for each way in which the files differ and the model does not show
/// it as a user might expect.
std::set<std::string> findHiddenChanges(const Program &Old, const Program &New,
                                        const Footprint &Joint);
} // namespace ts::binary

#endif
