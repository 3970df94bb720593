//===- Decoder.h - Instructions as short lists of actions -------*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_DECODER_H
#define TS_LIB_BINARY_MATCHING_DECODER_H

#include "ts/Frontend/ELF/Image.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "llvm/ADT/DenseMap.h"

namespace ts::binary {
using machine::Position;
using machine::Register;

/// One operation of a lifted instruction. Its operands are earlier actions.
struct Action {
  enum Kind : uint8_t {
    Number,
    /// A number that moves with the instruction.
    OwnAddress,
    Read,
    Apply,
    Load,
    /// A value of which only the name is known.
    Unknown,
    Write,
    Store,
    Signal,
    /// What follows happens only if the operand holds.
    Guard
  };

  Kind TheKind;
  Type Ty;
  /// The number, the register, or the hash of the name.
  int64_t Detail = 0;
  SmallVector<uint16_t, 3> Operands;
  Op Operation = Op::Not;
};

struct Behaviour {
  bool has(Action::Kind Kind) const {
    return llvm::any_of(Actions,
                        [&](const Action &A) { return A.TheKind == Kind; });
  }

  std::vector<Action> Actions;
  machine::Effect::Kind Exit = machine::Effect::Next;
  /// The action that gives the target of a jump or call.
  unsigned Target = 0;
  /// A hash of the opcode and the registers, without the immediates.
  uint64_t Form = 0;
  uint32_t Encoding = 0;
  bool IsValid = false;
  /// Of an instruction that cannot be lifted.
  std::optional<machine::Mentions> Mentioned;
};

struct Decoded {
  Position At, Next;
  std::shared_ptr<const Behaviour> Does;
};

/// Lifts each encoding once, unless what it does depends on where it is.
class Decoder {
public:
  explicit Decoder(const elf::Image &File)
      : File(File), Lifter(machine::Lifter::create(File.Arch)) {}

  Decoded decode(Position At);
  std::string print(Position At) {
    return Lifter->print(Lifter->decode(File.getCode(At.Address), At));
  }

  const elf::Image &File;
  const std::unique_ptr<machine::Lifter> Lifter;

private:
  Behaviour lift(const machine::MachineInstruction &I);

  llvm::DenseMap<uint64_t, std::shared_ptr<const Behaviour>> ByEncoding;
  /// The lifter writes IR here, which is thrown away now and then.
  std::unique_ptr<Module> Scratch;
  unsigned NumLifted = 0;
};

/// Whether the code from \p Head up to the branch at \p Branch only loads and
/// tests, so that each pass does just what the one before it did.
bool isPollingLoop(Decoder &Code, Position Head, Position Branch);
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_DECODER_H
