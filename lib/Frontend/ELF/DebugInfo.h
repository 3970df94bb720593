//===- DebugInfo.h - LLVM's reader of DWARF, on an image --------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_ELF_DEBUGINFO_H
#define TS_LIB_FRONTEND_ELF_DEBUGINFO_H

#include "ts/Frontend/ELF/Image.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/MemoryBuffer.h"

namespace ts::elf {
/// What is damaged is passed over in silence.
struct DebugInfo {
  explicit DebugInfo(const Image &File) {
    for (const Section &S : File.Sections)
      if (S.Name.starts_with(".debug_"))
        Sections[S.Name.substr(1)] = llvm::MemoryBuffer::getMemBuffer(
            S.Bytes, S.Name, /*RequiresNullTerminator=*/false);
    Context = llvm::DWARFContext::create(
        Sections, File.getTarget().getWordBytes(), !File.isBigEndian(),
        llvm::consumeError, llvm::consumeError);
  }

  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Sections;
  std::unique_ptr<llvm::DWARFContext> Context;
};
} // namespace ts::elf

#endif // TS_LIB_FRONTEND_ELF_DEBUGINFO_H
