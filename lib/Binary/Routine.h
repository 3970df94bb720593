//===- Routine.h - Machine code as IR, with memory left open ----*- C++ -*-===//
#ifndef TS_BINARY_ROUTINE_H
#define TS_BINARY_ROUTINE_H

// Lifting takes turns at three things, until none of them learns anything:
//
//   Flow.cpp        follows constants and pointers through the code, which
//                   Translation.cpp and the stubs write as it is reached;
//   Lowering.cpp    turns that into SSA form, on the objects of Objects.h;
//   Refinement.cpp  finds there where the other accesses and jumps can go.
//
// Each takes the others' findings on trust. That is sound at the fixed point,
// by induction on a run: its first step outside the findings would have been
// found.

#include "AddressSpace.h"
#include "ts/Domains/Range.h"
#include "ts/Frontend/Machine/Expr.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>
#include <functional>

namespace ts::binary {
using machine::Expr;
class Writer;
struct Program;
struct Routine;

/// A call, which gets its own copy of the callee's code. Contexts only add
/// precision: the stack and the link register are modelled in any case.
struct Context {
  Context *Caller = nullptr;
  /// The addresses of the calls that lead here.
  std::vector<uint64_t> Path;
  Position Callee, Continuation;
  /// If the program is relinked: the function that makes the call, and its
  /// step.
  const Outline *CallerBody = nullptr;
  const Outline::Step *Made = nullptr;
  /// The first function that runs in it.
  const Outline *Body = nullptr;
  std::map<std::pair<const Outline *, Position>, BasicBlock *> Code;
  uint64_t EntryStackPointer = 0;
  /// The general registers that point into the stack then.
  std::map<Register, uint64_t> EntryPointers;
  /// Where it keeps its return address and its caller's registers; and where
  /// fragments of addresses.
  AddressRanges Saves, Spills;
  /// The part of its frame that a function outside can reach, and that is
  /// therefore kept with the memory outside the stack.
  AddressRanges Exposed;

  unsigned getDepth() const { return Path.size(); }
};

/// The bytes that an access with a variable address may touch.
struct Reach {
  AddressRanges Stack, ReadOnly, Memory;
  friend bool operator==(const Reach &, const Reach &) = default;
};

/// A call of code that is not lifted. If its arguments are not known, it passes
/// every register that may hold one.
struct OutsideCall {
  std::vector<Register> Registers;
  bool IsDeclared = false, TakesStack = false;
  /// Whether its first operand is a pointer to the callee.
  bool HasTarget = false;

  /// The registers that were set, but not used, before the call.
  std::set<Register> Evident;
  /// The words of the stack that may be arguments, and the bytes of those that
  /// have been written; and whether the first evidently is one.
  AddressRange StackWords;
  AddressRanges StackBytes;
  bool MayUseStack = false;
};

/// An instruction that the analyses keep findings about.
struct Site {
  enum Kind : uint8_t {
    Load,
    Store,
    /// As in IR/Effects.h; a choice is a named `havoc`.
    Event,
    Answer,
    Opaque,
    Choice,
    /// A recursive call.
    Call,
    /// Unless the operand holds, the run fails; is not supported; is left out.
    Check,
    Requirement,
    Assumption,
    /// The rest end their block. A switch has code for each of some values, and
    /// is unsupported for those that were not found.
    Switch,
    Return,
    Exit,
    Trap,
    Unsupported
  };
  using CaseWriter = std::function<void(Writer &, std::optional<uint64_t>)>;

  Kind TheKind;
  std::string Name;
  Context *In = nullptr;
  const Outline *Body = nullptr;
  /// Of the address or the key, over the latest analysis; unset if unreached.
  std::optional<Fact> Operand;

  unsigned Bytes = 0;
  /// Whether this load is no event, even from observed memory.
  bool IsSilent = false;
  /// Whether the instruction names its variable, rather than follows a pointer.
  bool IsDirect = false;
  /// Whether it is the model's own, and so no fault outside a block.
  bool MayLeaveBlock = false;
  /// Whether this choice may be a pointer that was handed to the outside.
  bool MayBePointer = false;
  /// Whether this answer is only what a call leaves in a register.
  bool IsLeftByCall = false;
  /// If not 0, this store puts a byte of input in place. The answer for that
  /// byte has this number as the length of its location.
  uint16_t InputNumber = 0;
  std::optional<OutsideCall> Outside;
  /// These two only grow.
  Range Addresses;
  Reach Reached;
  unsigned NumGrowths = 0;
  /// The numbers outside the file that a variable address may start from.
  std::set<uint64_t> Bases;

  CaseWriter WriteCase;
  /// The default has no value.
  std::map<std::optional<uint64_t>, BasicBlock *> Cases;
  /// The values to test for when the key varies, and how many there may be.
  std::set<uint64_t> Tested;
  unsigned MaxTested = 0;
  /// The default is a call to the outside, which spoils all that is known. So
  /// it is refused until it turns out that the tested values are not all.
  bool WithholdsDefault = false;

  Routine *Callee = nullptr;

  /// \returns whether it was withheld.
  bool admitDefault() {
    if (WithholdsDefault)
      Cases.erase(std::nullopt);
    return std::exchange(WithholdsDefault, false);
  }
  bool isAccess() const { return TheKind == Load || TheKind == Store; }
  bool isVariable() const { return Operand && !Operand->Number; }
};

inline constexpr unsigned NumCheckedBlocks = 3;
inline constexpr int64_t HeapPage = 4096;

/// Blocks lie whole pages apart, so that their addresses seldom depend on small
/// changes of size.
inline Expr getRoomOfBlock(Expr Size) {
  return (Size + 2 * HeapPage - 1) & -HeapPage;
}

/// Variables that follow the registers, for the stubs.
enum class Scratch : uint8_t {
  /// By stream, how much has been read; and what else has happened to streams.
  Consumed,
  Epoch,
  /// Whether there may be output that only `exit` would flush.
  IsBuffered,
  /// For each block that is checked: its start, its size and whether it is
  /// free.
  Blocks,
  HeapTop = Blocks + 3 * NumCheckedBlocks,
  /// These last only for one call of a stub.
  Index,
  Length,
  Token,
  Digest,
  Piece,
  Going
};

struct CheckedBlock {
  explicit CheckedBlock(unsigned Index)
      : Start(Scratch(unsigned(Scratch::Blocks) + 3 * Index)),
        Size(Scratch(unsigned(Start) + 1)),
        IsFree(Scratch(unsigned(Start) + 2)) {}
  Scratch Start, Size, IsFree;
};

/// The entry, or a recursive function, with all else that it calls. Registers
/// are globals, and no other value but a constant leaves its block.
struct Routine {
  struct Node {
    Context *In;
    uint64_t Address;
    /// Fills the block in when it is first reached.
    std::function<void(Writer &)> Write;
    bool IsJoin = false;
    /// Whether control comes to its context here, by a call or by a return.
    enum : uint8_t { Within, Entered, Resumed } Arrival = Within;
    /// Null where a function begins, and in a program that is not relinked.
    const Outline *Body = nullptr;
  };
  /// The origins of what crosses a recursive call, in one direction.
  struct Handover {
    std::vector<origin::Set> Registers;
    origin::Set Memory = 0;
  };

  Routine(Program &Owner, Position Entry, bool IsRecursive);

  Site *findSite(const Instruction &I) const { return SiteOf.lookup(&I); }
  BasicBlock *createBlock(Node Description);
  /// The block for the code at \p At, which gains a predecessor.
  BasicBlock *linkTo(Context &In, const Outline *Body, Position At);
  /// The block for one value of a switch.
  BasicBlock *getCase(const Instruction &Switch, std::optional<uint64_t> Key);

  Program &Owner;
  Position Entry;
  bool IsRecursive;
  Function &Code;
  std::deque<Context> Contexts;
  /// By block.
  std::deque<Node> Nodes;
  std::deque<Site> Sites;
  llvm::DenseMap<const Instruction *, Site *> SiteOf;
  Handover Given, Returned;

  /// From the latest analysis: the branches taken, and why it stopped where it
  /// did.
  llvm::DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  llvm::DenseMap<const Instruction *, StringRef> Obstacles;
};

/// One executable, as far as it has been explored.
struct Program {
  /// The stack pointer starts \p StackShift bytes from its usual place.
  Program(const Input &Source, const Options &Opts, AddressSpace &Memory,
          int64_t StackShift = 0);

  Routine &getRecursive(Position Entry);
  /// Links each switch to its cases and ends the blocks that were not reached,
  /// after which no more can be explored. \returns a copy of the draft.
  std::unique_ptr<Module> completeDraft();
  /// Of the registers and the scratch variables.
  unsigned getIndex(Scratch Variable) const {
    return Machine.Registers.size() + unsigned(Variable);
  }
  /// Whether a recursive call must leave this variable as it is; and whether it
  /// is handed over instead.
  bool isKept(unsigned Index) const;
  bool isHandedOver(unsigned Index) const;
  /// Whether an access outside the stack has an address that varies.
  bool followsPointers() const;
  std::optional<uint64_t> getWord(const Fact &Known) const {
    return Known.Number ? std::optional(Machine.wrap(*Known.Number))
                        : std::nullopt;
  }
  /// With 64 bits it lacks the last byte.
  AddressRange getAllMemory() const {
    return {0, Machine.WordBits == 64 ? UINT64_MAX : Machine.wrap(-1) + 1};
  }
  /// Everything but the stack.
  AddressRanges getCommonMemory() const;

  const Input &Source;
  const elf::Image &File;
  const Options &Opts;
  const machine::Description &Machine;
  const Type Word = Machine.getWordType();
  AddressSpace &Memory;
  const uint64_t StackTop;
  std::unique_ptr<Decoder> OwnCode;
  Decoder &Code;
  Module Draft;
  /// The functions that a stub replaces, by address.
  std::map<uint64_t, std::string> Stubbed;
  /// The first is the entry.
  std::deque<Routine> Routines;
  /// Set by whatever makes the latest analysis out of date.
  bool HasGrown = false;
  size_t NumInstructions = 0;
  uint16_t NumInputStores = 0;
  /// Whether an instruction uses a register for floating-point arguments.
  bool UsesFloats = false;
  /// Whether code that is not lifted can use its memory.
  bool CallsOutside = false;
  bool ReadsStreams = false, HasSummaries = false;
  bool Allocates = false, FreesBlocks = false;
  bool UsesThreadLocals = false;
  /// Whether it may return or store the address of a variable.
  bool SharesAddresses = false;
  /// Whether it relies on the low bits of an address in the stack.
  bool NeedsAlignedStack = false;
  /// At a return from the entry: the registers that it may not have kept, and
  /// those that may hold more of its result.
  std::set<Register> Clobbered, ExtraResults;
  /// The code of the loops that only wait for memory to change.
  AddressRanges Polls;

  std::set<std::string> Assumptions, Unsound, Warnings;
  /// The stubs that were reached in place of a function of the file.
  std::set<std::string> Replaced;
};

/// Appends to a routine's code.
class Writer : public machine::Environment {
public:
  Writer(Routine &R, BasicBlock &Block);

  IRBuilder &getBuilder() override { return B; }
  Value *read(Register Index) override;
  void write(Register Index, Value *V) override;
  Value *load(Value *Address, unsigned Bytes) override;
  void store(Value *Address, Value *V) override;
  Value *apply(StringRef Name, Type Result,
               ArrayRef<Value *> Arguments) override;
  Value *choose(StringRef Name, Type Result) override {
    return add({Site::Choice, Name.str()}, {}, Result).V;
  }
  void signal(StringRef Name, ArrayRef<Value *> Arguments) override;

  Expr wrap(Value *V) { return {&B, V}; }
  Expr word(uint64_t Number) {
    return wrap(B.getConstant(P.Word, normalize(P.Word, int64_t(Number))));
  }
  Expr get(Scratch Variable) { return wrap(read(P.getIndex(Variable))); }
  void set(Scratch Variable, Expr E) { write(P.getIndex(Variable), E.V); }
  Expr truth(bool Holds) { return wrap(B.getBool(Holds)); }
  /// Any word, but the same for the same \p Arguments in both programs.
  Expr answer(const Twine &Name, ArrayRef<Expr> Arguments);
  /// \returns its result, if \p Result is not void.
  Expr add(Site New, ArrayRef<Value *> Operands = {}, Type Result = {});

  /// These leave the writer in a new block, where earlier values are not valid.
  void when(Expr Condition, function_ref<void()> Body);
  void loop(function_ref<Expr()> Condition, function_ref<void()> Body);
  /// \p WriteCase runs later, for each value that turns out to be worth its own
  /// code and for the rest. Whatever it leaves open goes on after the switch.
  void switchOn(Expr Key, unsigned MaxTested, Site::CaseWriter WriteCase);
  bool isOpen() const;
  /// Whether the current block reads or writes the register.
  bool hasUsed(Register Index) const { return Known.contains(Index); }
  /// Later instructions count as parts of the one at \p NewAddress.
  void attributeTo(uint64_t NewAddress);

  Routine &R;
  Program &P;
  Context &In;
  const Outline *Body;
  /// Set while an instruction of a relinked program is lifted. It says which
  /// addresses to replace.
  const Outline::Step *Relinked = nullptr;
  unsigned NumAccesses = 0;

private:
  Expr relink(std::optional<uint64_t> Placed);
  const Outline::Access *takeAccess();
  Instruction *emitSite(const Site &S, ArrayRef<Value *> Operands, Type Result);
  BasicBlock *createBlock();
  void moveTo(BasicBlock *Block);

  IRBuilder B;
  uint64_t Address;
  llvm::SmallDenseMap<Register, Value *, 8> Known;
};

inline bool isNearMarker(uint64_t Address) {
  return Address - (FragmentMarker - NullBytes) < 2 * NullBytes;
}
inline constexpr StringRef StrayFragment =
    "this uses a part of an address that other code has made";
inline constexpr StringRef UnresolvedLoad =
    "only the dynamic linker knows what this loads";

/// Writes the instruction at \p At, or the stub that replaces its function.
void translate(Writer &W, Position At);
/// Ends the block with a jump to \p Pointer, which may be a return or, if
/// it \p MayLeave, a call of a function outside.
void jumpIndirectly(Writer &W, Expr Pointer, bool MayLeave);
/// Ends the block with a return to the link register.
void returnToCaller(Writer &W);
/// Ends the block with a call, made at \p From, of \p Pointer.
void callPointer(Writer &W, Expr Pointer, uint64_t From, Position Next);

/// Records what holds at each site, and writes the code that it reaches.
void analyseFlow(Routine &R);
} // namespace ts::binary

#endif // TS_BINARY_ROUTINE_H
