//===- FunctionLowering.h - Lowering one C function -------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_FUNCTIONLOWERING_H
#define TS_LIB_FRONTEND_C_FUNCTIONLOWERING_H

#include "Unit.h"
#include "ts/Frontend/CFamily/Arithmetic.h"
#include "ts/IR/Contracts.h"

namespace ts::c {
void lowerFunction(Unit &U, const Instance &Called);

/// The name of the function that \p S calls, if it is a direct call.
StringRef getCalleeName(const clang::Stmt *S);
/// What a function means to a verifier, by its name.
enum class CallRole { Ordinary, Asserts, Assumes, Fails, Exits };
CallRole getRole(const clang::FunctionDecl &Callee);
/// A variable that outlives \p Code, and that it or its callees assign to.
const clang::VarDecl *findChangedVariable(const clang::Stmt *Code);
/// None, unless \p S is a block.
ArrayRef<clang::Stmt *> getStatements(const clang::Stmt *S);
/// Visits \p Root and all below it, in order, except below what \p Visit
/// rejects.
void walk(const clang::Stmt *Root,
          function_ref<bool(const clang::Stmt *)> Visit);

class FunctionLowering {
public:
  /// The value of an expression: one for each leaf of its type.
  using Values = SmallVector<Value *, 1>;
  using Statements = ArrayRef<clang::Stmt *>;

  FunctionLowering(Unit &U, const Instance &Called, Function &F);
  void lowerBody(Statements Body);
  /// States \p Clauses around a call to \p Body.
  void lowerContract(Statements Clauses, Function &Body);

private:
  /// An object, or a part of one.
  struct Place {
    Cells Leaves;
    /// Which element, if it lies within an array.
    Value *Index = nullptr;
  };
  using Variables = std::vector<const clang::VarDecl *>;
  /// One end of a jump, and the variables that are in scope there.
  struct Position {
    BasicBlock *Block = nullptr;
    Variables InScope;
  };

  // Objects.cpp
  bool isSupported(clang::QualType T, clang::SourceLocation Where);
  bool isSupported(const clang::Expr *E);
  Place createObject(clang::QualType T, StringRef Name);
  Place lowerPlace(const clang::Expr *E);
  Place getElement(Place Array, Value *Index, uint64_t Length);
  Place getMember(const Place &Struct, const clang::FieldDecl *Field);
  Value *getCellIndex(Value *Outer, uint64_t Length, Value *Inner);
  Value *copyElements(Value *To, Value *ToIndex, Value *From, Value *FromIndex,
                      uint64_t Length);
  Values load(const Place &From, clang::QualType T);
  void store(const Place &To, clang::QualType T, ArrayRef<Value *> Contents);
  void initialize(const Place &Object, clang::QualType T,
                  const clang::Expr *Init);
  Values trim(Values Contents, clang::QualType T);
  Values getZeros(clang::QualType T);
  Values choose(clang::QualType T, StringRef Name);

  // Expressions.cpp
  Values lower(const clang::Expr *E);
  Values dispatch(const clang::Expr *E);
  Value *lowerInteger(const clang::Expr *E);
  Value *lowerTruth(const clang::Expr *E);
  Value *convert(Value *V, clang::QualType From, clang::QualType To);
  Values lowerCast(const clang::CastExpr *E);
  Values lowerUnary(const clang::UnaryOperator *E);
  Values lowerBinary(const clang::BinaryOperator *E);
  Value *lowerLogical(const clang::BinaryOperator *E);
  Value *applyOperator(clang::BinaryOperatorKind Kind, Value *Left,
                       clang::QualType LeftType, Value *Right,
                       const clang::BinaryOperator *E);
  Values lowerConditional(const clang::AbstractConditionalOperator *E);
  Values unsupported(const clang::Expr *E, const Twine &Feature);

  // Calls.cpp
  Values lowerCall(const clang::CallExpr *E);
  void lowerVerifierCall(const clang::CallExpr *E, CallRole Role);
  Value *lowerMessage(const clang::Expr *E);
  Values lowerExternalCall(const clang::CallExpr *E);
  Values call(Function &Target, ArrayRef<Value *> Arguments);

  // Builtins.cpp
  std::optional<Values> lowerBuiltin(const clang::CallExpr *E);
  Values lowerCheckedArithmetic(const clang::CallExpr *E, StringRef Name);
  Value *lowerBitFunction(StringRef Name, Value *V);

  // Contracts.cpp
  Value *lowerClause(const clang::Stmt *Macro);
  void lowerOldValues(const clang::Stmt *S);

  // Statements.cpp
  void lowerStatement(const clang::Stmt *S);
  Values lowerBlock(Statements Body);
  void declareAhead(Statements Body);
  void lowerDeclaration(const clang::VarDecl *Variable);
  void lowerIf(const clang::IfStmt *S);
  void lowerLoop(const clang::Stmt *S, const clang::Expr *Condition,
                 const clang::Stmt *Body, const clang::Expr *Increment);
  void lowerSwitch(const clang::SwitchStmt *S);
  void lowerReturn(ArrayRef<Value *> Result);
  void placeLabel(const clang::Stmt *Label);
  /// A block that will lead to \p Label.
  BasicBlock *createJump(const clang::Stmt *Label);
  void finish();

  IRBuilder &at(clang::SourceLocation Where) { return B.at(U.locate(Where)); }
  /// Ends the current block with a jump to \p Next, and goes on there.
  void enter(BasicBlock *Next) {
    B.createBr(Next);
    B.moveToEnd(*Next);
  }
  void check(Value *Holds, const Twine &Message) {
    if (!Math.isUnchecked())
      B.createAssert(Holds, Message);
  }
  /// What follows a terminator goes in a block that nothing reaches.
  void startDeadBlock() { B.moveToEnd(*F.createBlock("dead")); }

  Unit &U;
  const Instance &Called;
  const clang::FunctionDecl &Definition;
  Function &F;
  IRBuilder B;
  Arithmetic Math;
  llvm::DenseMap<const clang::VarDecl *, Place> Locals;
  llvm::DenseMap<const clang::Decl *, Value *> Messages;
  Variables InScope;
  /// Expressions that were evaluated ahead of their use.
  llvm::DenseMap<const clang::Expr *, Values> Evaluated;
  /// Set while postconditions are lowered.
  std::optional<Values> Returned;
  BasicBlock *BreakTarget = nullptr, *ContinueTarget = nullptr;
  llvm::DenseMap<const clang::Stmt *, Position> Labels;
  std::vector<std::pair<Position, const clang::Stmt *>> Jumps;
  unsigned Depth = 0;
  bool IsInClause = false, JumpsBack;
};
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_FUNCTIONLOWERING_H
