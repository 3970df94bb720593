//===- Binary.h - From executables to modules -------------------*- C++ -*-===//
#ifndef TS_BINARY_BINARY_H
#define TS_BINARY_BINARY_H

// docs/binaries.md describes the model of the machine.

#include "ts/Frontend/ELF/Image.h"
#include "ts/IR/Module.h"
#include "ts/Runtime/Stubs.h"
#include <set>

namespace ts::binary {
/// Each is valid IR.
enum class Stage : uint8_t {
  /// The code that was reached, on registers and plain addresses.
  Explored,
  /// With each address resolved to an object and an offset.
  Objects,
  /// With slots and arrays in place of memory, simplified and in SSA form.
  Lowered
};

struct Options {
  Stage LastStage = Stage::Lowered;
  /// Accesses to these addresses are events.
  AddressRanges Observed;
  /// Instead, their contents at the end are; or, if there are none, all memory
  /// outside the stack.
  bool ObservesFinalMemory = false;
  bool ObservesReturn = false;
  /// Whether writable data starts as the file has it, rather than arbitrary.
  bool StartsFromImage = false;
  /// Passes over the instructions that cannot be lifted. This is unsound.
  bool SkipsUnsupported = false;
  /// Functions that do nothing, and functions that no stub replaces.
  std::set<std::string> Ignored, Unstubbed;
  /// Each must fit machine code.
  std::vector<Stub> Declared;
};

struct Input {
  const elf::Image &File;
  /// With bit 0 set for Thumb.
  uint32_t Entry;
  /// Instructions that keep a `step`, however little is left of them.
  std::set<uint32_t> Marked;
};

/// A call of a function that has no stub. Its event has every register that can
/// hold an argument.
struct GuessedCall {
  std::string Callee;
  uint32_t Address;
  std::vector<std::string> Registers;
  /// Those that the caller seems to have set for this call.
  std::set<std::string> Evident;
};

struct Lifted {
  std::vector<std::unique_ptr<Module>> Modules;
  /// What the modules take for granted, and where they are known to be wrong.
  std::vector<std::string> Assumptions, Unsound;
  std::vector<std::string> Warnings;
  /// By module.
  std::vector<std::vector<GuessedCall>> Guesses;
};

/// Lifts programs of one architecture, so that inputs of one name stand for the
/// same register or memory in each. The first gives the names.
Lifted lift(ArrayRef<Input> Inputs, const Options &Opts);

/// One file, with its result and its final memory observed. \p Entry is as for
/// findCode.
Expected<std::unique_ptr<Module>> liftFile(StringRef Name, std::string Contents,
                                           StringRef Entry,
                                           Stage LastStage = Stage::Lowered);

/// Events with an address and a value.
inline constexpr StringRef ReadEvent = "load", WriteEvent = "store",
                           FinalByteEvent = "final byte";
/// The event that carries a piece of text, and the bytes in its argument.
inline constexpr StringRef TextEvent = "text";
std::string decodeText(const BigInt &Piece);
} // namespace ts::binary

#endif // TS_BINARY_BINARY_H
