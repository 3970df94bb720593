//===- Handlers.h - Code that only an exception reaches ---------*- C++ -*-===//
#ifndef TS_FRONTEND_ELF_HANDLERS_H
#define TS_FRONTEND_ELF_HANDLERS_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::elf {
/// The table of one function, as the personality routines of GCC read it.
struct Handlers {
  struct Region {
    AddressRange Code;
    /// 0 if an exception just passes through.
    uint64_t LandingPad = 0;
    /// Each filter, with the address of the type that it catches, or 0.
    std::vector<std::pair<int64_t, uint64_t>> Actions;
  };

  /// Of the function.
  uint64_t End = 0;
  bool IsUnderstood = false;
  SmallVector<Region, 0> Regions;
};

/// By the start of their function, from `.eh_frame` and `.ARM.exidx`.
std::map<uint64_t, Handlers> findHandlers(const Image &File);
} // namespace ts::elf

#endif // TS_FRONTEND_ELF_HANDLERS_H
