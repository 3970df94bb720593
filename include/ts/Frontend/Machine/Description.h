//===- Description.h - All that is known of a target ------------*- C++ -*-===//
#ifndef TS_FRONTEND_MACHINE_DESCRIPTION_H
#define TS_FRONTEND_MACHINE_DESCRIPTION_H

// A target is a lifter and one description, in a folder of Frontend/Machine.
// Other code asks the description, and names no architecture.

#include "ts/IR/Value.h"
#include "ts/Support/Ranges.h"
#include "llvm/Support/Error.h"
#include <map>
#include <vector>

namespace ts::machine {
class Lifter;

enum class Architecture : uint8_t {
#define TS_TARGET(Id) Id,
#include "ts/Frontend/Machine/Targets.def"
};

/// An index into Description::Registers. The general registers come first, by
/// number. The program counter is not among them.
using Register = unsigned;

struct RegisterInfo {
  std::string Name;
  /// `bool` for a flag, or else `i32` or `i64`.
  Type Ty;
};

/// What the dynamic linker puts in a word.
enum class RelocationKind : uint8_t {
  Ignored,
  /// An address in the file itself.
  Relative,
  /// The address of a symbol: in a variable, in a table that only the linker
  /// writes, and in such a table for calls.
  Absolute,
  Slot,
  CallSlot,
  /// Not a word: the contents of another file's variable.
  Copy,
  /// What a function of the file chooses, and the same for calls.
  Indirect,
  IndirectCallSlot,
  /// A thread-local variable: its file, its offset in that file's block, its
  /// offset from the thread pointer, and a function that gives the last.
  ThreadModule,
  ModuleOffset,
  ThreadOffset,
  ThreadDescriptor,
  /// Something that is not modelled.
  Unresolved
};

/// How files of a target are marked and linked.
struct Linking {
  /// `e_machine`.
  uint16_t Machine = 0;
  /// Tells apart the targets of one machine, word size and byte order, by
  /// `e_flags` and the profile in the build attributes, which may be 0.
  bool (*Accepts)(uint32_t Flags, char Profile) = nullptr;
  /// If not 0, the bit of `e_flags` without which floats are passed as
  /// integers.
  uint32_t FloatRegistersFlag = 0;
  std::map<uint32_t, RelocationKind> Relocations;
  /// The processor's own dynamic tags that hold no relocations.
  std::vector<uint64_t> HarmlessTags;
  /// Whether a call may jump to its slot, rather than load it.
  bool CallsSlots = false;
  /// Whether a pointer to a function leads to a descriptor, whose first words
  /// are the address of the code and the value of the table pointer.
  bool HasDescriptors = false;
  /// If \p Code, at \p Address, starts with PreludeBytes that only set the
  /// table pointer, its value. Direct calls skip such a prelude.
  std::optional<uint64_t> (*ReadPrelude)(ArrayRef<uint8_t> Code,
                                         uint64_t Address) = nullptr;
  unsigned PreludeBytes = 0;
  /// Code builds an address from a multiple of this and a small rest; 0 if it
  /// does not.
  uint64_t AddressGranule = 0;
  /// From the thread pointer to an executable's thread-local block, before it
  /// is aligned; and from a block to where its offsets count from.
  int64_t ThreadBlockOffset = 0, ModuleOffsetBias = 0;
  /// A function that returns the second word at its argument, and keeps all
  /// other registers.
  StringRef ThreadDescriptorCode;
};

/// The system calls of Linux. There are no names on a bare processor.
struct SystemCallConvention {
  Register Number = 0;
  std::vector<Register> Arguments;
  /// What a call may change, with its result first.
  std::vector<Register> Results;
  /// It is set on failure, and the result is then `errno`. Without such a flag,
  /// a failure gives `-errno`, from -4095 to -1.
  std::optional<Register> FailureFlag;
  /// As in "exit_group".
  std::map<uint64_t, StringRef> Names;
};

/// The state of a processor, and the conventions of the code on it.
struct Description {
  Architecture Arch;
  /// As `-arch` spells it, and as prose does.
  StringRef Name, Title;
  std::vector<StringRef> OtherNames;
  /// Of an address and of a general register: 32 or 64.
  unsigned WordBits = 32;
  bool IsBigEndian = false;
  std::unique_ptr<Lifter> (*CreateLifter)(const Description &) = nullptr;

  /// Whether bit 0 of a pointer to code selects Thumb; and whether all code is.
  bool HasThumb = false, IsThumbOnly = false;
  /// The low bits of its target that a jump ignores.
  uint64_t IgnoredTargetBits = 0;

  std::vector<RegisterInfo> Registers;
  Register StackPointer = 0, LinkRegister = 0;
  std::optional<Register> ThreadPointer;
  /// Through it code reaches its file's variables: PowerPC's TOC. It is among
  /// CalleeSaved, but its value is the file's own, so it is not to be compared.
  std::optional<Register> TablePointer;
  /// What a call keeps, besides the stack pointer: flags and floats too.
  std::vector<Register> CalleeSaved;

  /// In order. A result of two words lies in the first two as it would in
  /// memory, so with the high word first if the target is big-endian.
  std::vector<Register> Arguments, Results;
  /// Where these have 32 bits, a double takes two, with the low word first.
  std::vector<Register> FloatArguments, FloatResults;
  /// What else a call may pass or return: a `long double`, a vector, a
  /// structure of floats, or the address for a large result.
  std::vector<Register> OtherArguments, OtherResults;
  /// Whether a register holds a `float` as a `double`, not in its low bits.
  bool WidensFloats = false;
  /// Whether an `int` is extended to the word, by its signedness, when it is
  /// passed or returned. Otherwise the upper bits mean nothing.
  bool ExtendsIntegers = false;
  /// Whether the unnamed doubles of a variadic call are passed as integers are.
  bool PassesVariadicFloatsAsWords = false;
  /// Where further arguments begin, a word each, from the stack pointer at the
  /// call. An argument of two words is aligned, in registers too.
  unsigned StackArgumentOffset = 0;
  /// The offsets from there that a callee may write, as its own.
  AddressRange LinkageArea;
  /// How many bytes below the stack pointer a function may use.
  unsigned RedZone = 0;
  /// If set, this argument of `__libc_start_main` points to a table whose
  /// second word points to `main`. Otherwise the first argument does.
  std::optional<unsigned> StartupTableArgument;

  SystemCallConvention SystemCalls;
  Linking Files;

  /// For a processor that starts from a table, with the stack pointer and then
  /// the handlers: the names of the first entries, of which some are empty.
  std::vector<StringRef> Vectors;
  /// Where such a processor has its RAM and its devices, which an image does
  /// not tell.
  AddressRange RAM, Peripherals;

  unsigned getWordBytes() const { return WordBits / 8; }
  Type getWordType() const { return Type::getBits(WordBits); }
  /// \p Number as an address: without the bits above the word.
  uint64_t wrap(uint64_t Number) const {
    return Number & ~uint64_t(0) >> (64 - WordBits);
  }
  /// Whether a register is a general one, so that it can hold a pointer.
  bool isGeneral(Register R) const { return R < NumGeneral; }
  unsigned NumGeneral = 0;
};

const Description &describe(Architecture Arch);
ArrayRef<Description> getTargets();
/// By Description::Name, in any letter case. The error lists the names.
Expected<Architecture> findTarget(StringRef Name);
} // namespace ts::machine

#endif // TS_FRONTEND_MACHINE_DESCRIPTION_H
