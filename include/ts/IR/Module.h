//===- Module.h - Blocks, functions and modules -----------------*- C++ -*-===//
#ifndef TS_IR_MODULE_H
#define TS_IR_MODULE_H

#include "ts/IR/Object.h"
#include "ts/Support/Arena.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/simple_ilist.h"
#include "llvm/Support/DJB.h"

namespace ts {
/// Phis, then other instructions, then one terminator.
class BasicBlock {
public:
  using List = llvm::simple_ilist<Instruction>;

  BasicBlock(Function &Parent, StringRef Name, unsigned Id)
      : Parent(&Parent), Name(Name), Id(Id) {}

  Function &getFunction() const { return *Parent; }
  StringRef getName() const { return Name; }
  /// The position in the function's list.
  unsigned getId() const { return Id; }

  List::iterator begin() { return Body.begin(); }
  List::iterator end() { return Body.end(); }
  List::const_iterator begin() const { return Body.begin(); }
  List::const_iterator end() const { return Body.end(); }
  bool empty() const { return Body.empty(); }

  auto phis() {
    return llvm::make_range(begin(), llvm::find_if_not(*this, isPhi));
  }
  auto phis() const {
    return llvm::make_range(begin(), llvm::find_if_not(*this, isPhi));
  }
  Instruction &getTerminator() { return Body.back(); }
  const Instruction &getTerminator() const { return Body.back(); }
  ArrayRef<BasicBlock *> successors() const { return getTerminator().blocks(); }

  void insert(List::iterator Before, Instruction &I);
  /// Moves \p First and the rest of its block, terminator included, to the end
  /// of this one. Phis in the successors are updated.
  void takeTail(Instruction &First);
  /// Drops the operands of this block's phis that come from \p From.
  void forgetPredecessor(const BasicBlock *From);

private:
  friend class Function;
  friend class Instruction;
  static bool isPhi(const Instruction &I) { return I.is(Opcode::Phi); }

  List Body;
  Function *Parent;
  StringRef Name;
  unsigned Id;
};

/// No name has a meaning; this says what a function is for.
enum class FunctionKind : uint8_t {
  /// A function of the source. It may be verified alone.
  Procedure,
  /// The code of a procedure that has a contract. The procedure itself states
  /// its clauses around one call to this.
  Body,
  /// Any other code, which runs wherever it is called.
  Helper,
  /// A test that a policy calls, which is no part of the program.
  Monitor,
  /// One that the source does not define.
  External,
  /// The rest are effects; see Effects.h.
  Event,
  Exit,
  Answer,
  Opaque,
  Unsupported
};

/// What a monitor is to the policies.
enum class Rule : uint8_t {
  /// None of them looks for it.
  None,
  /// A conjunct of -pre, -invariant or -post.
  Pre,
  Invariant,
  Post,
  /// A number that -declassify makes public.
  Declassify,
  /// It copies variables to the shadows that stand for their old values.
  Remember
};

/// The word for it in .tsir.
StringRef getName(Rule Kind);
Type getResultType(Rule Kind);

class Function {
public:
  struct Result {
    Type Ty;
    /// Empty, unless it is a member of what the source returns.
    StringRef Name;
  };

  Function(Module &Parent, StringRef Name, FunctionKind Kind)
      : Kind(Kind), Parent(Parent), Name(Name), Label(Name) {}
  Function(const Function &) = delete;
  ~Function();

  Module &getModule() const { return Parent; }
  /// Unique in the module.
  StringRef getName() const { return Name; }
  /// What users call it: its name, or that of what it is a part or a copy of.
  StringRef getLabel() const { return Label; }
  void setLabel(const Twine &Text);
  bool is(FunctionKind K) const { return Kind == K; }

  ArrayRef<Result> results() const { return Results; }
  void addResult(Type Ty, StringRef Name = "");
  void dropResults() { Results.clear(); }
  /// That of the first result; void if there is none.
  Type getReturnType() const {
    return Results.empty() ? Type() : Results[0].Ty;
  }

  /// Whether \p Call, which goes through a pointer, has the types of this.
  bool accepts(const Instruction &Call) const;

  ArrayRef<Argument *> arguments() const { return Arguments; }
  Argument *addArgument(Type Ty, StringRef Name);
  /// Leaves the function with none. Their uses must be replaced.
  std::vector<Argument *> takeArguments() {
    return std::exchange(Arguments, {});
  }
  ArrayRef<Slot *> locals() const { return Locals; }
  Slot *createLocal(Type Ty, const Twine &Name);
  /// Forgets the locals, which nothing may use any more.
  void dropLocals() { Locals.clear(); }
  Constant *getConstant(Type Ty, const BigInt &Number);

  /// The first is the entry, which has no predecessor.
  ArrayRef<BasicBlock *> blocks() const { return Blocks; }
  BasicBlock &getEntryBlock() const { return *Blocks.front(); }
  /// \p Name must live as long as the module.
  BasicBlock *createBlock(StringRef Name);
  /// Keeps only \p Order, in that order, and renumbers the blocks.
  void setBlocks(ArrayRef<BasicBlock *> Order);

  /// The instructions that \p Wanted accepts, as a list that survives edits.
  std::vector<Instruction *>
  collect(function_ref<bool(const Instruction &)> Wanted) const;
  std::vector<Instruction *> collect(Opcode Code) const;
  /// Replaces each operand whose id has an entry in \p Replacements that is not
  /// null, following chains of entries.
  void replaceUses(MutableArrayRef<Value *> Replacements);

  /// Exceeds every value's id.
  unsigned getNumIds() const { return NumIds; }
  unsigned takeId() { return NumIds++; }

  void dump() const;

  FunctionKind Kind;
  Rule Role = Rule::None;
  /// Set if its blocks are only the stand-in that defineStandIn() gives it, so
  /// that a tool can treat it like any other function.
  bool IsDeclaration = false;

private:
  friend class BasicBlock;

  Module &Parent;
  StringRef Name, Label;
  SmallVector<Result, 1> Results;
  std::vector<Argument *> Arguments;
  std::vector<Slot *> Locals;
  std::vector<BasicBlock *> Blocks;
  std::vector<Constant *> LargeConstants;
  unsigned NumIds = 0;
  /// A bit for each opcode that was ever inserted, to spare futile walks.
  uint64_t Opcodes = 0;
};

inline void BasicBlock::insert(List::iterator Before, Instruction &I) {
  Parent->Opcodes |= uint64_t(1) << llvm::to_underlying(I.getOpcode());
  I.Parent = this;
  Body.insert(Before, I);
}

/// Owns the memory of everything in it.
class Module {
public:
  explicit Module(StringRef SourceName) : Files{save(SourceName)} {}
  Module(const Module &) = delete;
  ~Module();

  /// The main file.
  StringRef getSourceName() const { return Files.front(); }
  void setSourceName(StringRef Name) { Files.front() = save(Name); }
  /// \returns the number for SourceLoc::File, or nothing if none is left.
  std::optional<uint16_t> addFile(StringRef Name);
  StringRef getFileName(SourceLoc Loc) const {
    return Files[Loc.isAddress() ? 0 : Loc.File];
  }

  ArrayRef<Slot *> globals() const { return Globals; }
  Slot *findGlobal(StringRef Name) const;
  /// A name that is taken gets a number added.
  Slot *createGlobal(Type Ty, const Twine &Name,
                     Slot::Kind Kind = Slot::Global);
  Slot *createShadow(Type Ty, const Twine &Name, const BigInt &Initial);

  ArrayRef<Function *> functions() const { return Functions; }
  Function *findFunction(StringRef Name) const {
    return FunctionsByName.lookup(Name);
  }
  /// A name that is taken gets a number added. The first function is the entry
  /// until one is set.
  Function *createFunction(const Twine &Name, Type ReturnType = {},
                           FunctionKind Kind = FunctionKind::Procedure);
  /// One with the label, parameters and results of \p Like, and no blocks.
  Function *createFunction(const Twine &Name, const Function &Like,
                           FunctionKind Kind);
  /// Nothing else may name those that \p MustGo accepts.
  void eraseFunctions(function_ref<bool(const Function &)> MustGo);
  Function &getEntry() const { return *Entry; }
  void setEntry(Function &F) { Entry = &F; }

  ArrayRef<Object *> objects() const { return Objects; }
  Object *findObject(StringRef Name) const {
    return ObjectsByName.lookup(Name);
  }
  /// A name that is taken, also by a function, gets a number added.
  Object *createObject(const Twine &Name);
  /// What a pointer to \p F points to.
  Object *getObjectFor(Function &F);
  /// Forgets the objects and the target, which nothing may use any more.
  void dropMemory();

  /// Globals and objects keep their indices in the copy, so inputs carry over.
  /// What \p IsKept rejects is left out, and nothing that is kept may name it.
  std::unique_ptr<Module>
  clone(function_ref<bool(const Function &)> IsKept = nullptr) const;

  unsigned takeIdentity() { return NumIdentities++; }
  void dump() const;

  /// A copy of \p Text that lives as long as the module.
  StringRef save(const Twine &Text);
  /// Whether the names in \p Other live as long as this module.
  bool sharesNamesOf(const Module &Other) const {
    return this == &Other || Names->Inherited == Other.Names;
  }
  template <typename T> T *allocate(size_t Count = 1) {
    return Arena.Allocate<T>(Count);
  }

  /// Set by each pass that can erase a read or a step. Policies refuse such a
  /// module.
  bool IsOptimized = false;
  /// Whether each procedure is to be verified alone, so that the entry is only
  /// one of them. No clone is.
  bool IsModular = false;
  /// What its front end had to say of the source. No clone has these.
  std::vector<Diagnostic> Warnings;
  /// Set exactly if it may have pointers and objects.
  std::optional<Target> Memory;

private:
  /// Names are short, and LLVM's hash is made for long texts.
  struct NameInfo : llvm::DenseMapInfo<StringRef> {
    static unsigned getHashValue(StringRef Name) { return llvm::djbHash(Name); }
  };
  /// A clone shares the names of its original.
  struct NamePool {
    llvm::BumpPtrAllocator Text;
    std::shared_ptr<const NamePool> Inherited;
  };

  StringRef findUnusedSymbol(const Twine &Name);

  ts::Arena Arena;
  std::shared_ptr<NamePool> Names = std::make_shared<NamePool>();
  SmallVector<StringRef, 1> Files;
  std::vector<Slot *> Globals;
  std::vector<Function *> Functions;
  llvm::DenseMap<StringRef, unsigned, NameInfo> GlobalsByName;
  llvm::DenseMap<StringRef, Function *> FunctionsByName;
  std::vector<Object *> Objects;
  llvm::DenseMap<StringRef, Object *> ObjectsByName;
  Function *Entry = nullptr;
  unsigned NumIdentities = 0;
};

inline void *Instruction::allocate(Module &M, size_t NumOperands,
                                   size_t NumBlocks) {
  return M.allocate<void *>(sizeof(Instruction) / sizeof(void *) + NumOperands +
                            NumBlocks);
}
} // namespace ts

#endif // TS_IR_MODULE_H
