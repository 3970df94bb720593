//===- Frames.h - The entries of .eh_frame ----------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_ELF_FRAMES_H
#define TS_LIB_FRONTEND_ELF_FRAMES_H

#include "ts/Frontend/ELF/Image.h"

namespace ts::elf {
struct Frame {
  /// Of the code.
  uint64_t Start = 0, Size = 0;
  /// The address of its table of exception handlers, or 0.
  uint64_t HandlerArea = 0;
};

/// A damaged entry is left out, or ends the list.
std::vector<Frame> readFrames(const Image &File);
} // namespace ts::elf

#endif // TS_LIB_FRONTEND_ELF_FRAMES_H
