//===- Term.h - Hash-consed terms that fold as they are built ---*- C++ -*-===//
#ifndef TS_SMT_TERM_H
#define TS_SMT_TERM_H

#include "ts/SMT/Operation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"
#include <deque>
#include <map>

namespace ts {
class TermBuilder;
class TermNode;
/// Two terms of one TermBuilder have the same structure only if they are the
/// same pointer.
using Term = const TermNode *;

/// An uninterpreted function: equal arguments give equal results.
struct Symbol {
  std::string Name;
  Sort Result;
  /// Keeps apart functions of one name and signature.
  const void *Owner = nullptr;
  /// It has a meaning that is not modelled, so a model of a call may be wrong.
  bool IsOpaque = false;
  /// If set, gives a call's value where that is plain, and otherwise null.
  Term (*Fold)(TermBuilder &, ArrayRef<Term> Arguments) = nullptr;
  /// If set, gives what else is known of a call.
  Term (*Axiom)(TermBuilder &, Term Call) = nullptr;
};

/// Terms never hold Ne, Lt, Gt, Ge or ULt, which are built from Eq, Le and ULe.
/// A Boolean And or Or has two or more operands.
class TermNode {
public:
  Sort getSort() const { return TheSort; }
  /// Numbers the terms of a builder in order of creation. That order varies
  /// with the C++ compiler, so no result may depend on it.
  unsigned getId() const { return Id; }
  /// Depends only on the structure, and on the order in which variables were
  /// created.
  unsigned getHash() const { return Hash; }
  /// A total order that is as steady as the hash. A term follows its operands,
  /// and a variable the older ones.
  bool precedes(Term Other) const {
    return std::tie(Height, NewestVariable, Hash, Id) <
           std::tie(Other->Height, Other->NewestVariable, Other->Hash,
                    Other->Id);
  }

  bool isConstant() const { return TheKind == Constant; }
  bool isVariable() const { return TheKind == Variable; }
  bool isApplication() const { return TheKind == Application; }
  bool isCall() const { return TheKind == Call; }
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
  const Symbol &getCallee() const {
    assert(isCall());
    return *static_cast<const CallData *>(Data)->Callee;
  }
  /// Of an application or a call.
  ArrayRef<Term> operands() const {
    if (isCall())
      return {static_cast<const CallData *>(Data)->Arguments, Size};
    return {static_cast<const Term *>(Data), isApplication() ? Size : 0};
  }
  Term getOperand(unsigned I) const { return operands()[I]; }
  void dump() const;

private:
  friend class TermBuilder;
  enum Kind : uint8_t { Constant, Variable, Application, Call };
  struct CallData {
    const Symbol *Callee;
    const Term *Arguments;
  };

  Kind TheKind = Constant;
  Op Operation = Op::Not;
  Sort TheSort;
  uint16_t Height = 0;
  unsigned Id = 0;
  unsigned NewestVariable = 0;
  unsigned Size = 0;
  unsigned Hash = 0;
  const void *Data = nullptr;
};

/// Owns terms. They live as long as it does.
class TermBuilder {
public:
  /// Without folding, terms stay as they are written, so that an outside
  /// solver need not trust the folder.
  /// AsWritten also keeps Ne, Lt, Gt, Ge and ULt, and is only for printing.
  enum class Folding { On, Off, AsWritten };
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
  /// The one function that is like \p Wanted and takes \p Parameters.
  const Symbol &getSymbol(Symbol Wanted, ArrayRef<Sort> Parameters);
  /// A Solver takes no calls; see CallRemover.
  Term call(const Symbol &Callee, ArrayRef<Term> Arguments);
  /// The application or call \p T, with other operands.
  Term rebuild(Term T, ArrayRef<Term> Operands) {
    return T->isCall() ? call(T->getCallee(), Operands)
                       : apply(T->getOp(), Operands, T->getSort());
  }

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

  /// If set, each application is replaced by what this makes of it.
  std::function<Term(Term)> Rewrite;

  unsigned getNumTerms() const { return NumTerms; }
  /// How many operations were applied since the last call, whether or not they
  /// gave a new term.
  uint64_t takeNumOperations() { return std::exchange(NumOperations, 0); }

private:
  struct NodeInfo : llvm::DenseMapInfo<Term> {
    static unsigned getHashValue(Term T) { return T->Hash; }
    static bool isEqual(Term A, Term B);
  };

  struct Algebra;

  static void summarise(TermNode &Node);
  Term create(TermNode Node);
  Term intern(Op O, Sort S, ArrayRef<Term> Operands);
  Term connect(Op O, ArrayRef<Term> Terms);

  // Each gives a simpler equal term, or null.
  Term fold(Op O, Sort S, ArrayRef<Term> Operands);
  Term foldIte(Term Condition, Term A, Term B);
  Term foldComparison(Op O, Term A, Term B);

  Term foldSum(Term A, Term B);
  Term foldProduct(Term A, Term B);

  bool Folds, KeepsComparisons;
  unsigned NumTerms = 0, NumVariables = 0;
  uint64_t NumOperations = 0;
  llvm::BumpPtrAllocator Arena;
  std::deque<BigInt> Values;
  std::map<std::pair<const void *, std::string>, Symbol> Symbols;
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
SmallVector<Sort> getSorts(ArrayRef<Term> Terms);
/// Whether \p Part is \p Root or lies below it.
bool mentions(Term Root, Term Part);
/// Whether \p Root multiplies or divides by something other than a constant.
bool isNonlinear(Term Root);

/// Rebuilds terms in a builder with some of their parts replaced.
class Substitution {
public:
  /// \p Lookup gives the replacement of a variable that was not set().
  explicit Substitution(TermBuilder &Target,
                        std::function<Term(Term)> Lookup = nullptr)
      : Target(Target), Lookup(std::move(Lookup)) {}

  Substitution(TermBuilder &Target, ArrayRef<Term> From, ArrayRef<Term> To);

  void set(Term From, Term To) { Replaced[From] = To; }
  Term operator()(Term Root);

private:
  TermBuilder &Target;
  std::function<Term(Term)> Lookup;
  llvm::DenseMap<Term, Term> Replaced;
};
} // namespace ts

#endif // TS_SMT_TERM_H
