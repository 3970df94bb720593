//===- Binary.h - From executables to modules -------------------*- C++ -*-===//
#ifndef TS_BINARY_BINARY_H
#define TS_BINARY_BINARY_H

// docs/binaries.md describes the model of the machine.

#include "ts/Binary/Places.h"
#include "ts/Frontend/ELF/Variables.h"
#include "ts/IR/Module.h"
#include "ts/Runtime/Stubs.h"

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

/// What the modules are for. A proof needs every run that may be real and all
/// that may be observable, and a witness only those that surely are.
enum class Purpose : uint8_t {
  /// A call of what both files have in common is an event, and is not inlined.
  ProofByCalls,
  /// The size of each allocation is an event, which is cheaper than to watch
  /// the blocks.
  ProofBySizes,
  Proof,
  /// Pointers from outside are valid, and only what is surely seen counts.
  Witness,
  /// All that a proof observes counts, and using a null pointer is a failure.
  WiderWitness
};

struct Options {
  bool seeksWitness() const { return For >= Purpose::Witness; }
  bool tracksBlocks() const { return ChecksPointers || WatchesBlocks; }

  Stage LastStage = Stage::Lowered;
  Purpose For = Purpose::Proof;
  /// If set, both programs are linked again, so that what corresponds has one
  /// address. Otherwise memory is matched by address, and what an undeclared
  /// function may do to it is only noted.
  Correspondence *Matched = nullptr;
  Deadline Limit;

  /// Accesses to these addresses are events.
  AddressRanges Observed;
  /// Instead, their contents at the end are; or, if there are none, all memory
  /// outside the stack.
  bool ObservesFinalMemory = false;
  bool ObservesReturn = false;
  /// Void, an integer or a float. If unset, it is the first result register.
  std::optional<Type> Result;
  /// If so, these are observed too, whatever the function seems to return.
  std::set<machine::Register> WantedResults;
  /// Whether the entry is a function, which must keep its caller's registers.
  bool IsFunction = false;
  /// Whether writable data starts as the file has it, rather than arbitrary.
  bool StartsFromImage = false;
  /// Whether it does so where the files differ, which then rules out a proof.
  bool HeedsFirstContents = false;
  bool ChecksPointers = false, ChecksLeaks = false;
  /// Whether there are events wherever the size of a block may matter.
  bool WatchesBlocks = false;
  /// The arguments that are declared to point to memory that is not volatile.
  std::set<machine::Register> PlainPointers;
  /// Passes over the instructions that cannot be lifted. This is unsound.
  bool SkipsUnsupported = false;
  /// Functions that do nothing, and functions that no stub replaces.
  std::set<std::string> Ignored, Unstubbed;
  /// Each must fit machine code.
  std::vector<Stub> Declared;
};

struct Input {
  const elf::Image &File;
  /// A code pointer.
  uint64_t Entry;
  /// Instructions that keep a `step`, however little is left of them.
  std::set<uint64_t> Marked;
  /// Each load from these gives a new value.
  AddressRanges Volatile;
};

/// A call of a function that has no stub. Its event has every register that can
/// hold an argument.
struct GuessedCall {
  std::string Callee;
  uint64_t Address;
  std::vector<std::string> Registers;
  /// Those that the caller seems to have set for this call.
  std::set<std::string> Evident;
};

/// A function or a constant that a program has a pointer to.
struct Pointee {
  /// In its file.
  uint64_t Address;
  bool IsFunction;
  /// Whether the other program has it at the same address.
  bool IsShared = false;
};

/// Where a byte of input is stored, and the functions that wait for it.
struct InputStore {
  uint64_t Address;
  std::vector<elf::CallFrame> Frames;
};

struct Lifted {
  /// Empty if the time was up.
  std::vector<std::unique_ptr<Module>> Modules;
  /// What the modules take for granted, and where they are known to be wrong.
  std::vector<std::string> Assumptions, Unsound;
  std::vector<std::string> Warnings;
  /// By module.
  std::vector<std::vector<GuessedCall>> Guesses;
  /// By module, and by the pointer.
  std::vector<std::map<uint64_t, Pointee>> Pointees;
  /// Of the first module, by the length of the location of the byte's answer.
  std::map<unsigned, InputStore> InputStores;
  Layout Addresses;
  /// Why any difference may be one of the model alone; or empty.
  std::string Doubt;
  /// Whether a call became an event only for Purpose::ProofByCalls.
  bool HasSummaries = false;
  bool FreesBlocks = false;
};

/// Lifts one program, or two of one architecture, so that inputs of one name
/// stand for the same register or memory in each. The first gives the names.
Lifted lift(ArrayRef<Input> Inputs, const Options &Opts);

/// One file, with its result and its final memory observed. \p Entry is as for
/// findCode.
Expected<std::unique_ptr<Module>> liftFile(StringRef Name, std::string Contents,
                                           StringRef Entry,
                                           Stage LastStage = Stage::Lowered);

/// Whether a stub replaces a function of this name that a file defines.
bool replacesDefinition(StringRef Function, const Options &Opts);

/// Whether a compiler or a programmer may put code that no observer sees in
/// place of a call of this import.
bool mayBeInlined(StringRef Function);

/// Events with an address and a value.
inline constexpr StringRef ReadEvent = "load", WriteEvent = "store",
                           FinalByteEvent = "final byte";
/// Events with all memory outside the stack: at the end, and at a call.
inline constexpr StringRef FinalMemoryEvent = "final memory",
                           MemoryEvent = "memory";
/// An event with the pointer and the argument registers.
inline constexpr StringRef PointerCallEvent = "call through a pointer";
/// A place where a handler may run, as if it were called.
inline constexpr StringRef InterruptEvent = "interrupt";
/// Events with the size of a new block; with a digest of the blocks that others
/// may get; and with an address that lies outside its block.
inline constexpr StringRef AllocationEvent = "allocate a block",
                           BlocksEvent = "live blocks",
                           OverrunEvent = "access outside a block";
/// An event with a word that may be an argument of the call before it.
inline constexpr StringRef StackEvent = "stack argument";
/// An event with how much of each stream has been read.
inline constexpr StringRef StreamsEvent = "input consumed";
/// These two have the name of a register after them.
inline constexpr StringRef ExtraResultEvent = "result register ",
                           PreservedEvent = "preserved register ";
/// The answers for the bytes of a stream and for its length. The first argument
/// is the stream, and the last of a byte is its offset.
inline constexpr StringRef InputAnswer = "input",
                           InputSizeAnswer = "input size";
/// The event that carries a piece of text, and the bytes in its argument.
inline constexpr StringRef TextEvent = "text";
std::string decodeText(const BigInt &Piece);
} // namespace ts::binary

#endif // TS_BINARY_BINARY_H
