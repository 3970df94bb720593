//===- Term.h - Hash-consed terms that fold as they are built ---*- C++ -*-===//
#ifndef TS_SMT_TERM_H
#define TS_SMT_TERM_H

#include "ts/SMT/Operation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"
#include <deque>

namespace ts {
class TermNode;
/// Two terms of one TermBuilder have the same structure only if they are the
/// same pointer.
using Term = const TermNode *;

/// Terms never hold Ne, Lt, Gt, Ge or ULt, which are built from Eq, Le and ULe.
/// A Boolean And or Or has two or more operands.
class TermNode {
public:
  Sort getSort() const { return TheSort; }
  /// Numbers the terms of a builder in order of creation.
  unsigned getId() const { return Id; }

  bool isConstant() const { return TheKind == Constant; }
  bool isVariable() const { return TheKind == Variable; }
  bool isApplication() const { return TheKind == Application; }
  bool is(Op O) const { return isApplication() && Operation == O; }
  bool isTrue() const {
    return isConstant() && TheSort.isBool() && !getValue().isZero();
  }
  bool isFalse() const {
    return isConstant() && TheSort.isBool() && getValue().isZero();
  }

  /// A constant's normalised value. A real constant is a whole number.
  const BigInt &getValue() const {
    assert(isConstant());
    return *static_cast<const BigInt *>(Data);
  }
  /// A variable's name, which is only a hint and need not be unique.
  StringRef getName() const {
    assert(isVariable());
    return {static_cast<const char *>(Data), Size};
  }
  Op getOp() const { return Operation; }
  ArrayRef<Term> operands() const {
    return {static_cast<const Term *>(Data), isApplication() ? Size : 0};
  }
  Term getOperand(unsigned I) const { return operands()[I]; }

private:
  friend class TermBuilder;
  enum Kind : uint8_t { Constant, Variable, Application };

  Kind TheKind = Constant;
  Op Operation = Op::Not;
  Sort TheSort;
  unsigned Id = 0;
  unsigned Size = 0;
  unsigned Hash = 0;
  const void *Data = nullptr;
};

/// Owns terms. They live as long as it does.
class TermBuilder {
public:
  /// Without folding, terms stay as they are written, so that an outside
  /// solver need not trust the folder.
  enum class Folding { On, Off };
  explicit TermBuilder(Folding Mode = Folding::On);
  TermBuilder(const TermBuilder &) = delete;

  Term getBool(bool Value) const { return Value ? True : False; }
  Term getConstant(Sort S, const BigInt &Value);
  Term getInt(const BigInt &Value) {
    return getConstant(Sort::getInt(), Value);
  }
  /// A variable that differs from every other, whatever its name.
  Term createVariable(Sort S, const Twine &Name);

  /// \p Target is the result of a conversion, and is otherwise ignored.
  Term apply(Op O, ArrayRef<Term> Operands, Sort Target = {});

  Term negate(Term A) { return apply(Op::Not, A); }
  Term conjoin(Term A, Term B) { return apply(Op::And, {A, B}); }
  Term disjoin(Term A, Term B) { return apply(Op::Or, {A, B}); }
  /// Of any number of Booleans, none included.
  Term conjoin(ArrayRef<Term> Terms) { return connect(Op::And, Terms); }
  Term disjoin(ArrayRef<Term> Terms) { return connect(Op::Or, Terms); }
  Term implies(Term A, Term B) { return disjoin(negate(A), B); }
  Term ite(Term Condition, Term A, Term B) {
    return apply(Op::Ite, {Condition, A, B});
  }
  Term eq(Term A, Term B) { return apply(Op::Eq, {A, B}); }
  Term le(Term A, Term B) { return apply(Op::Le, {A, B}); }
  Term lt(Term A, Term B) { return apply(Op::Lt, {A, B}); }
  Term add(Term A, Term B) { return apply(Op::Add, {A, B}); }
  Term sub(Term A, Term B) { return apply(Op::Sub, {A, B}); }
  Term mul(Term A, Term B) { return apply(Op::Mul, {A, B}); }
  Term add(Term A, const BigInt &B) {
    return add(A, getConstant(A->getSort(), B));
  }
  Term mul(Term A, const BigInt &B) {
    return mul(A, getConstant(A->getSort(), B));
  }

  unsigned getNumTerms() const { return NumTerms; }
  /// How many operations were applied, whether or not they gave a new term.
  uint64_t getNumOperations() const { return NumOperations; }

private:
  struct NodeInfo : llvm::DenseMapInfo<Term> {
    static unsigned getHashValue(Term T) { return T->Hash; }
    static bool isEqual(Term A, Term B);
  };

  Term create(TermNode Node);
  Term intern(Op O, Sort S, ArrayRef<Term> Operands);
  Term connect(Op O, ArrayRef<Term> Terms);

  // Each gives a simpler equal term, or null.
  Term fold(Op O, Sort S, ArrayRef<Term> Operands);
  Term foldIte(Term Condition, Term A, Term B);
  Term foldComparison(Op O, Term A, Term B);
  Term foldRead(Term Array, Term Index);
  Term foldSum(Term A, Term B);
  Term foldProduct(Term A, Term B);

  bool Folds;
  unsigned NumTerms = 0;
  uint64_t NumOperations = 0;
  llvm::BumpPtrAllocator Arena;
  std::deque<BigInt> Values;
  llvm::DenseSet<Term, NodeInfo> Interned;
  Term False, True;
};

/// Calls \p Visit on \p Root and the terms below it, operands first and without
/// recursion. It skips each term for which \p IsDone holds, as it must once the
/// term is visited.
void visitBottomUp(Term Root, function_ref<bool(Term)> IsDone,
                   function_ref<void(Term)> Visit);

/// Every term in \p Roots, once each, operands first.
std::vector<Term> collectSubterms(ArrayRef<Term> Roots);
std::vector<Term> collectVariables(ArrayRef<Term> Roots);
/// Whether \p Root multiplies or divides by something other than a constant.
bool isNonlinear(Term Root);

/// Rebuilds terms in a builder with some of their parts replaced. With a
/// constant for every variable, that evaluates them.
class Substitution {
public:
  /// \p Lookup gives the replacement of a variable that was not set().
  explicit Substitution(TermBuilder &Target,
                        std::function<Term(Term)> Lookup = nullptr)
      : Target(Target), Lookup(std::move(Lookup)) {}

  void set(Term From, Term To) { Replaced[From] = To; }
  Term operator()(Term Root);

private:
  TermBuilder &Target;
  std::function<Term(Term)> Lookup;
  llvm::DenseMap<Term, Term> Replaced;
};
} // namespace ts

#endif // TS_SMT_TERM_H
