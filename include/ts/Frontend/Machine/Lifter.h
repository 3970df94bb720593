//===- Lifter.h - One machine instruction to IR -----------------*- C++ -*-===//
#ifndef TS_FRONTEND_MACHINE_LIFTER_H
#define TS_FRONTEND_MACHINE_LIFTER_H

#include "ts/Frontend/Machine/Description.h"
#include "ts/IR/IRBuilder.h"
#include "llvm/MC/MCInst.h"
#include <compare>

namespace ts::machine {
/// Everything, besides the bytes, that decides how code is decoded.
struct Position {
  uint64_t Address = 0;
  bool IsThumb = false;
  /// As in the processor; zero outside an IT block.
  uint8_t ITState = 0;

  /// Where a jump to \p Pointer goes. Bits above the word are ignored.
  static Position fromPointer(Architecture Arch, uint64_t Pointer) {
    const Description &Target = describe(Arch);
    return {Target.wrap(Pointer) & ~Target.IgnoredTargetBits,
            Target.HasThumb && (Pointer & 1) != 0};
  }
  uint64_t getPointer() const { return Address | IsThumb; }
  friend auto operator<=>(const Position &, const Position &) = default;
};

struct MachineInstruction {
  /// Next follows in memory, and is also where a call resumes.
  Position At, Next;
  /// If not, the bytes are too few, misaligned, undefined or unpredictable.
  /// Next is then past the length that an instruction here would have.
  bool IsValid = false;
  /// As the manuals draw it: Thumb's first halfword is the high one.
  uint32_t Encoding = 0;
  llvm::MCInst Inst;

  unsigned getSize() const { return Next.Address - At.Address; }
};

/// The state that lifted code acts on. The lifter adds only pure operations to
/// the builder's block, and folds those whose operands are all constants.
class Environment {
public:
  virtual ~Environment() = default;

  virtual IRBuilder &getBuilder() = 0;
  virtual Value *read(Register R) = 0;
  virtual void write(Register R, Value *V) = 0;
  /// Addresses are words and need no alignment. Data have 1, 2, 4 or 8 bytes,
  /// but no more than a word, in the machine's byte order; a wider access is
  /// split into words, in ascending order of address.
  virtual Value *load(Value *Address, unsigned Bytes) = 0;
  virtual void store(Value *Address, Value *V) = 0;
  /// An uninterpreted function of up to three arguments. \p Name starts with
  /// "unspecified.", and stands for a result that the architecture leaves open,
  /// so that any function is a possible machine.
  virtual Value *apply(StringRef Name, Type Result,
                       ArrayRef<Value *> Arguments) = 0;
  /// Any value, but the same for the nth choice of \p Name in each program: as
  /// whether an exclusive store succeeds.
  virtual Value *choose(StringRef Name, Type Result) = 0;
  /// An event that the outside sees, as when interrupts are masked. It comes
  /// after the instruction's loads, and before its stores.
  virtual void signal(StringRef Name, ArrayRef<Value *> Arguments) = 0;
};

/// Where control goes after an instruction.
struct Effect {
  enum Kind : uint8_t {
    Next,
    Jump,
    /// A jump that has set the link register to the pointer of Next.
    Call,
    /// The caller models it, and resumes at Next.
    SystemCall,
    /// An instruction whose purpose is to stop the program.
    Trap,
    /// It cannot be lifted exactly. Nothing was loaded, stored or written.
    Unsupported
  };

  Kind TheKind = Next;
  /// Of a jump or call: a word for Position::fromPointer, which therefore
  /// includes the mode. It is a constant if the transfer is direct.
  Value *Target = nullptr;
};

/// The general registers that an instruction names.
struct Mentions {
  SmallVector<Register, 4> Read, Written;
};

class Lifter {
public:
  static std::unique_ptr<Lifter> create(Architecture Arch);
  virtual ~Lifter() = default;

  /// Decodes the start of \p Bytes, which lie at \p At. Calls may come in any
  /// order.
  virtual MachineInstruction decode(ArrayRef<uint8_t> Bytes, Position At) = 0;
  /// The assembly text, such as "ldrne r0, [r1, #4]".
  virtual std::string print(const MachineInstruction &I) = 0;

  /// The first half of \p I, which always runs. \returns the `bool` on which
  /// the second half depends, or null if it is unconditional. When that is
  /// false, control goes to I.Next. It may write registers, as `bdnz` does.
  virtual Value *liftGuard(const MachineInstruction &I, Environment &Env) = 0;
  /// The second half of \p I: what it does when its guard holds. It uses no
  /// value of the first half, and is unsupported if \p I is not valid.
  virtual Effect lift(const MachineInstruction &I, Environment &Env) = 0;

  /// What can be said of \p I even if it cannot be lifted. Nothing if it may
  /// jump or depend on its own address.
  virtual std::optional<Mentions>
  listMentions(const MachineInstruction &) const {
    return std::nullopt;
  }

  /// LLVM's name for the opcode of \p I.
  virtual StringRef getOpcodeName(const MachineInstruction &I) const = 0;
  /// The names of the opcodes that can be lifted, with some operands at least.
  virtual std::vector<StringRef> getSupportedOpcodes() const = 0;
};
} // namespace ts::machine

#endif // TS_FRONTEND_MACHINE_LIFTER_H
