//===- Routine.h - Machine code as IR, with memory left open ----*- C++ -*-===//
#ifndef TS_BINARY_ROUTINE_H
#define TS_BINARY_ROUTINE_H

// Lifting takes turns at three things, until none of them learns anything:
//
//   Flow.cpp        follows constants and pointers through the code, which
//                   Translation.cpp and Stubs.cpp write as it is reached;
//   Lowering.cpp    turns that into SSA form, on the objects of Objects.h;
//   Refinement.cpp  finds there where the other accesses and jumps can go.
//
// Each takes the others' findings on trust. That is sound at the fixed point,
// by induction on a run: its first step outside the findings would have been
// found.

#include "Fact.h"
#include "ts/Binary/Binary.h"
#include "ts/Domains/Range.h"
#include "ts/Frontend/Machine/Expr.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>
#include <functional>

namespace ts::binary {
using machine::Expr;
using machine::Position;
class Writer;
struct Program;
struct Routine;

/// A call, which gets its own copy of the callee's code. Contexts only add
/// precision: the stack and the link register are modelled in any case.
struct Context {
  Context *Caller = nullptr;
  /// The addresses of the calls that lead here.
  std::vector<uint32_t> Path;
  Position Callee, Continuation;
  std::map<Position, BasicBlock *> Code;
  uint32_t EntryStackPointer = InitialStackPointer;
  /// Where it keeps its return address and its caller's registers.
  AddressRanges Saves;

  unsigned getDepth() const { return Path.size(); }
};

/// The bytes that an access with a variable address may touch.
struct Reach {
  AddressRanges Stack, ReadOnly, Memory;
  friend bool operator==(const Reach &, const Reach &) = default;
};

/// A call whose arguments are not known, so that it passes every register that
/// may hold one.
struct UndeclaredCall {
  std::vector<Register> Registers;
  /// The positions of those that were set, but not used, before the call.
  std::set<unsigned> Evident;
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
    /// The rest end their block. A switch has code for each of some values, and
    /// is unsupported for those that were not found.
    Switch,
    Return,
    Exit,
    Trap,
    Unsupported
  };
  using CaseWriter = std::function<void(Writer &, std::optional<uint32_t>)>;

  Kind TheKind;
  std::string Name;
  Context *In = nullptr;
  /// Of the address or the key, over the latest analysis; unset if unreached.
  std::optional<Fact> Operand;

  unsigned Bytes = 0;
  /// Whether this load is no event, even from observed memory.
  bool IsSilent = false;
  std::optional<UndeclaredCall> Undeclared;
  /// These two only grow.
  Range Addresses;
  Reach Reached;
  unsigned NumGrowths = 0;

  CaseWriter WriteCase;
  /// The default has no value.
  std::map<std::optional<uint32_t>, BasicBlock *> Cases;
  /// The values to test for when the key varies, and how many there may be.
  std::set<uint32_t> Tested;
  unsigned MaxTested = 0;

  Routine *Callee = nullptr;

  bool isAccess() const { return TheKind == Load || TheKind == Store; }
  bool isVariable() const { return Operand && !Operand->Number; }
};

/// Variables that follow the registers, for the stubs.
enum class Scratch : uint8_t {
  HeapTop,
  Index,
  Length,
  Token,
  Digest,
  Piece,
  Going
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
  BasicBlock *linkTo(Context &In, Position At);
  /// The block for one value of a switch.
  BasicBlock *getCase(const Instruction &Switch, std::optional<uint32_t> Key);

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
  Program(const Input &Source, const Options &Opts);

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

  const Input &Source;
  const elf::Image &File;
  const Options &Opts;
  const machine::Description &Machine;
  std::unique_ptr<machine::Lifter> Lifter;
  Module Draft;
  /// The functions that a stub replaces, by address.
  std::map<uint64_t, std::string> Stubbed;
  /// The first is the entry.
  std::deque<Routine> Routines;
  /// Set by whatever makes the latest analysis out of date.
  bool HasGrown = false;
  size_t NumInstructions = 0;
  /// Whether an instruction uses a register for floating-point arguments.
  bool UsesFloats = false;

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
  void signal(StringRef Name, ArrayRef<Value *> Arguments) override {
    add({Site::Event, Name.str()}, Arguments);
  }

  Expr wrap(Value *V) { return {&B, V}; }
  Expr word(uint32_t Number) {
    return wrap(B.getConstant(Type::getBits(32), Number));
  }
  Expr get(Scratch Variable) { return wrap(read(P.getIndex(Variable))); }
  void set(Scratch Variable, Expr E) { write(P.getIndex(Variable), E.V); }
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
  void attributeTo(uint32_t NewAddress);

  Routine &R;
  Program &P;
  Context &In;

private:
  Instruction *emitSite(const Site &S, ArrayRef<Value *> Operands, Type Result);
  BasicBlock *createBlock();
  void moveTo(BasicBlock *Block);

  IRBuilder B;
  uint64_t Address;
  llvm::SmallDenseMap<Register, Value *, 8> Known;
};

inline constexpr StringRef UnresolvedLoad =
    "only the dynamic linker knows what this loads";

/// Writes the instruction at \p At, or the stub that replaces its function.
void translate(Writer &W, Position At);
/// Ends the block with a jump to \p Pointer, which may be a return.
void jumpIndirectly(Writer &W, Expr Pointer);
/// Ends the block with a call, made at \p From, of \p Pointer.
void callPointer(Writer &W, Expr Pointer, uint32_t From, Position Next);

/// Records what holds at each site, and writes the code that it reaches.
void analyseFlow(Routine &R);
} // namespace ts::binary

#endif // TS_BINARY_ROUTINE_H
