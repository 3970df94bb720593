//===- Module.h - Blocks, functions and modules -----------------*- C++ -*-===//
#ifndef TS_IR_MODULE_H
#define TS_IR_MODULE_H

#include "ts/IR/Value.h"
#include "ts/Support/Arena.h"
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

class Function {
public:
  Function(Module &Parent, StringRef Name, Type ReturnType)
      : Parent(Parent), Name(Name), ReturnType(ReturnType) {}
  Function(const Function &) = delete;
  ~Function();

  Module &getModule() const { return Parent; }
  StringRef getName() const { return Name; }
  Type getReturnType() const { return ReturnType; }

  ArrayRef<Argument *> arguments() const { return Arguments; }
  Argument *addArgument(Type Ty, StringRef Name);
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

  /// Set on a test that a policy calls, which is no part of the program.
  bool IsMonitor = false;

private:
  friend class BasicBlock;

  Module &Parent;
  StringRef Name;
  Type ReturnType;
  std::vector<Argument *> Arguments;
  std::vector<Slot *> Locals;
  std::vector<BasicBlock *> Blocks;
  std::vector<Constant *> LargeConstants;
  unsigned NumIds = 0;
  /// A bit for each opcode that was ever inserted, to spare futile walks.
  uint32_t Opcodes = 0;
};

inline void BasicBlock::insert(List::iterator Before, Instruction &I) {
  Parent->Opcodes |= 1U << llvm::to_underlying(I.getOpcode());
  I.Parent = this;
  Body.insert(Before, I);
}

/// Owns the memory of everything in it.
class Module {
public:
  explicit Module(StringRef SourceName) : SourceName(save(SourceName)) {}
  Module(const Module &) = delete;
  ~Module();

  /// The file that the locations refer to.
  StringRef getSourceName() const { return SourceName; }
  void setSourceName(StringRef Name) { SourceName = save(Name); }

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
  /// \p Name must be new. The first function is the entry until one is set.
  Function *createFunction(StringRef Name, Type ReturnType = {});
  Function &getEntry() const { return *Entry; }
  void setEntry(Function &F) { Entry = &F; }

  /// Globals keep their indices in the copy, so inputs carry over.
  std::unique_ptr<Module> clone() const;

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

  ts::Arena Arena;
  std::shared_ptr<NamePool> Names = std::make_shared<NamePool>();
  StringRef SourceName;
  std::vector<Slot *> Globals;
  std::vector<Function *> Functions;
  llvm::DenseMap<StringRef, unsigned, NameInfo> GlobalsByName;
  llvm::DenseMap<StringRef, Function *> FunctionsByName;
  Function *Entry = nullptr;
};

inline void *Instruction::allocate(Module &M, size_t NumOperands,
                                   size_t NumBlocks) {
  return M.allocate<void *>(sizeof(Instruction) / sizeof(void *) + NumOperands +
                            NumBlocks);
}
} // namespace ts

#endif // TS_IR_MODULE_H
