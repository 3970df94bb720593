//===- Value.h - Values, instructions and slots -----------------*- C++ -*-===//
#ifndef TS_IR_VALUE_H
#define TS_IR_VALUE_H

#include "ts/SMT/Operation.h"
#include "ts/Support/SourceFile.h"
#include "llvm/ADT/ilist_node.h"

namespace ts {
class BasicBlock;
class Function;
class Module;
class Object;

using Type = Sort;

/// A named variable, which instructions load and store.
class Slot {
public:
  enum Kind : uint8_t {
    /// Part of the program's state; an input unless it has an initialiser.
    Global,
    /// A global that belongs to a policy. The program never sees it.
    Shadow,
    /// One for each call of its function, starting at zero.
    Local
  };

  Slot(Kind K, StringRef Name, Type Ty, unsigned Index)
      : Name(Name), Ty(Ty), Index(Index), TheKind(K) {}

  Kind getKind() const { return TheKind; }
  bool isLocal() const { return TheKind == Local; }
  bool isShadow() const { return TheKind == Shadow; }
  void makeShadow() { TheKind = Shadow; }
  bool isInput() const { return TheKind == Global && !Initializer; }
  StringRef getName() const { return Name; }
  Type getType() const { return Ty; }
  void setType(Type NewType) { Ty = NewType; }
  /// The position among the module's globals, or its function's locals.
  unsigned getIndex() const { return Index; }

  std::optional<BigInt> Initializer;

private:
  StringRef Name;
  Type Ty;
  unsigned Index;
  Kind TheKind;
};

enum class Opcode : uint8_t {
  Constant,
  Argument,
#define TS_INSTRUCTION(Id, Mnemonic, Variants) Id,
#include "ts/IR/Instructions.def"
};

/// What an assertion guards against.
enum class AssertKind : uint8_t {
  /// The program states it.
  Plain,
  Precondition,
  Postcondition,
  Invariant,
  Division,
  Overflow,
  Shift,
  Bounds,
  Pointer,
  Policy,
  /// It fails where the program is not modelled.
  Unsupported,
  /// The rest are a verifier's own. This one fails where a search is cut off.
  Depth,
  /// It may be false, and is then dropped.
  Guess,
  /// It fails at a place that a run is wanted to reach.
  Goal
};

/// A part of a contract.
enum class Clause : uint8_t {
  Requires,
  Ensures,
  CandidateRequires,
  CandidateEnsures,
  CandidateInvariant
};

/// An exact call runs its callee's body even where others use its contract.
enum class CallKind : uint8_t { Plain, Exact };

/// What `inspect` tells of a pointer, and of the object that it points into.
enum class Inspection : uint8_t {
  Offset,
  Size,
  HasObject,
  IsLive,
  IsWritable,
  IsOnHeap,
  IsOnStack
};

enum class Storage : uint8_t { Stack, Heap };

class Value {
public:
  Opcode getOpcode() const { return Code; }
  bool is(Opcode C) const { return Code == C; }
  Type getType() const { return Ty; }
  /// Small and unique within the function, for use as an index.
  unsigned getId() const { return Id; }
  /// A hint for printing, often the variable that holds this value.
  StringRef getName() const { return {NameData, NameSize}; }
  /// \p Name must live as long as the module; see Module::save.
  void setName(StringRef Name) {
    NameData = Name.data();
    NameSize = Name.size();
  }

protected:
  Value(Opcode Code, Type Ty, unsigned Id) : Id(Id), Ty(Ty), Code(Code) {}

  const char *NameData = nullptr;
  unsigned NameSize = 0;
  unsigned Id;
  Type Ty;
  Opcode Code;
  /// These two belong to instructions, and lie here to fill a gap.
  Op Operation = Op::Not;
  uint8_t Variant = 0;
};

/// Equal constants need not be the same object.
class Constant : public Value {
public:
  Constant(Type Ty, unsigned Id, BigInt Number)
      : Value(Opcode::Constant, Ty, Id), Number(std::move(Number)) {}
  const BigInt &getValue() const { return Number; }
  static bool classof(const Value *V) { return V->is(Opcode::Constant); }

private:
  BigInt Number;
};

/// Whether \p A and \p B are one value, or equal constants.
inline bool isSameValue(const Value *A, const Value *B) {
  return A == B ||
         (isa<Constant>(A) && isa<Constant>(B) &&
          cast<Constant>(A)->getValue() == cast<Constant>(B)->getValue());
}

class Argument : public Value {
public:
  Argument(Type Ty, unsigned Id, unsigned Index)
      : Value(Opcode::Argument, Ty, Id), Index(Index) {}
  unsigned getIndex() const { return Index; }
  static bool classof(const Value *V) { return V->is(Opcode::Argument); }

private:
  unsigned Index;
};

/// Values keep no list of their users: a pass records its replacements, and
/// applies them in one sweep with Function::replaceUses.
class Instruction : public Value, public llvm::ilist_node<Instruction> {
public:
  using Value::is;
  bool is(Op O) const { return is(Opcode::Apply) && Operation == O; }
  Op getOp() const { return Operation; }
  bool isTerminator() const { return Code >= Opcode::Br; }
  /// Whether this ends the function.
  bool isExit() const { return is(Opcode::Ret) || is(Opcode::Abort); }
  /// Whether this may go if its result is unused. A havoc may not, since a
  /// witness lists the choices in order.
  bool isPure() const {
    return is(Opcode::Apply) || is(Opcode::Phi) || is(Opcode::Load) ||
           is(Opcode::Input) || is(Opcode::Address) || is(Opcode::Offset) ||
           is(Opcode::Inspect) || is(Opcode::SameObject);
  }
  bool usesMemory() const {
    return Code >= Opcode::Address && Code <= Opcode::CallPointer;
  }
  bool isAnyCall() const { return is(Opcode::Call) || is(Opcode::CallPointer); }

  BasicBlock *getParent() const { return Parent; }
  SourceLoc getLoc() const { return Loc; }
  void setLoc(SourceLoc NewLoc) { Loc = NewLoc; }

  ArrayRef<Value *> operands() const { return {getOperands(), NumOperands}; }
  MutableArrayRef<Value *> operands() { return {getOperands(), NumOperands}; }
  Value *getOperand(unsigned I) const { return operands()[I]; }
  /// A terminator's targets, the true one first; or, for each operand of a phi,
  /// the block that it comes from.
  ArrayRef<BasicBlock *> blocks() const { return {getBlocks(), NumBlocks}; }
  MutableArrayRef<BasicBlock *> blocks() { return {getBlocks(), NumBlocks}; }
  /// The position of \p From among a phi's blocks.
  unsigned getIncomingIndex(const BasicBlock *From) const {
    return llvm::find(blocks(), From) - getBlocks();
  }
  Value *getIncoming(const BasicBlock *From) const {
    return getOperand(getIncomingIndex(From));
  }
  void removeIncoming(unsigned Index);

  /// What a load, store or input accesses.
  Slot *getSlot() const { return Code <= Opcode::Input ? Accessed : nullptr; }
  void setSlot(Slot *S) {
    assert(Code <= Opcode::Input && "this accesses no slot");
    Accessed = S;
  }
  Object *getObject() const { return is(Opcode::Address) ? Named : nullptr; }
  void setObject(Object *O) {
    assert(is(Opcode::Address) && "only an address names an object");
    Named = O;
  }
  Function *getCallee() const { return is(Opcode::Call) ? Callee : nullptr; }
  void setCallee(Function *F) {
    assert(is(Opcode::Call) && "only a call has a callee");
    Callee = F;
  }
  /// What a call gives. It stands for its first result itself, and is followed
  /// at once by a Result instruction for each of the others.
  SmallVector<Instruction *, 1> getResults() const;

  /// What went wrong, if this assertion fails.
  StringRef getMessage() const { return getName(); }
  /// A number that this assertion shares only with its copies: those that
  /// inlining and unrolling make, and those in clones of the module.
  unsigned getIdentity() const {
    assert(is(Opcode::Assert) && "only an assertion has an identity");
    return Identity;
  }
  void setIdentity(unsigned Number) {
    assert(is(Opcode::Assert) && "only an assertion has an identity");
    Identity = Number;
  }

  /// The word after the mnemonic, as numbered in Instructions.def.
  unsigned getVariant() const { return Variant; }
  template <typename Enum> void setVariant(Enum Which) {
    Variant = static_cast<uint8_t>(Which);
  }
  AssertKind getAssertKind() const {
    return variantOf<AssertKind>(Opcode::Assert);
  }
  bool is(AssertKind Kind) const {
    return is(Opcode::Assert) && getAssertKind() == Kind;
  }
  Clause getClause() const { return variantOf<Clause>(Opcode::Clause); }
  CallKind getCallKind() const { return variantOf<CallKind>(Opcode::Call); }
  Inspection getInspection() const {
    return variantOf<Inspection>(Opcode::Inspect);
  }
  Storage getStorage() const {
    return variantOf<Storage>(is(Opcode::Free) ? Opcode::Free : Opcode::Alloc);
  }

  /// Unlinks this from its block, and with a call its results. Their memory
  /// lasts as long as the module.
  void erase();
  void dump() const;
  static bool classof(const Value *V) {
    return V->getOpcode() >= Opcode::Apply;
  }

private:
  friend class BasicBlock;
  friend class BodyCloner;
  friend class IRBuilder;
  Instruction(Opcode Code, Type Ty, unsigned Id) : Value(Code, Ty, Id) {}
  /// Room for an instruction, followed by its operands and its blocks.
  static inline void *allocate(Module &M, size_t NumOperands, size_t NumBlocks);
  Value **getOperands() const {
    return reinterpret_cast<Value **>(const_cast<Instruction *>(this + 1));
  }
  BasicBlock **getBlocks() const {
    return reinterpret_cast<BasicBlock **>(getOperands() + NumOperands);
  }

  template <typename Enum>
  Enum variantOf([[maybe_unused]] Opcode Wanted) const {
    assert(is(Wanted) && "this instruction has no such variant");
    return static_cast<Enum>(Variant);
  }

  SourceLoc Loc;
  unsigned NumOperands = 0, NumBlocks = 0;
  BasicBlock *Parent = nullptr;
  union {
    Slot *Accessed = nullptr;
    Function *Callee;
    Object *Named;
    unsigned Identity;
  };
};
} // namespace ts

#endif // TS_IR_VALUE_H
