//===- Calls.cpp - Lowering C's calls -------------------------------------===//

#include "Environment.h"
#include "FunctionLowering.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace ts::c;
using ts::Value;

StringRef ts::c::getCalleeName(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return Call && Call->getDirectCallee() ? Call->getDirectCallee()->getName()
                                         : "";
}

static bool doesNothing(const FunctionDecl &F) {
  return !F.hasBody() || getStatements(F.getBody()).empty();
}

/// \p Name is that of a function that asserts or fails.
static bool isChecked(StringRef Name, const ts::Dialect &Rules) {
  return Rules.ChecksAssertions ||
         (Rules.ChecksErrorCalls &&
          (Name == "reach_error" || Name == "__VERIFIER_error"));
}

CallRole ts::c::getRole(const FunctionDecl &Callee, const Dialect &Rules) {
  using enum CallRole;
  CallRole Role =
      llvm::StringSwitch<CallRole>(Callee.getName())
          .Cases("assert", "__VERIFIER_assert", "__CPROVER_assert", Asserts)
          .Cases("__ESBMC_assert", "klee_assert", "__CPROVER_precondition",
                 "__CPROVER_postcondition", Asserts)
          .Cases("__ESBMC_assume", "klee_assume", "__builtin_assume", Assumes)
          .Cases("klee_abort", "klee_report_error", "__assert2", "_wassert",
                 Fails)
          .Cases("__builtin_abort", "__builtin_exit", "klee_silent_exit",
                 "quick_exit", Exits)
          .Cases("assume", "__VERIFIER_assume", "__CPROVER_assume",
                 "assume_abort_if_not", Assumes)
          .Cases("reach_error", "__VERIFIER_error", "__builtin_unreachable",
                 "__builtin_trap", Fails)
          .Cases("__assert_fail", "__assert", "__assert_func", "__assert_rtn",
                 "__assert_perror_fail", Fails)
          .Cases("abort", "exit", "_Exit", "_exit", Exits)
          .Default(Ordinary);
  // What is not checked is code like any other, and may lead to what is.
  if ((Role == Asserts || Role == Fails) && Callee.hasBody() &&
      !isChecked(Callee.getName(), Rules))
    return Ordinary;
  // A body speaks for itself, unless it only stands in for the verifier. That
  // of `assert` tends to end the run quietly.
  bool Runs = Role == Exits ? Callee.hasBody()
                            : Role != Fails && Callee.getName() != "assert" &&
                                  !doesNothing(Callee);
  return Runs ? Ordinary : Role;
}

void FunctionLowering::lowerVerifierCall(const CallExpr *E, CallRole Role) {
  StringRef Name = getCalleeName(E);
  if (Role == CallRole::Asserts || Role == CallRole::Assumes) {
    bool HasMessage =
        Role == CallRole::Asserts &&
        (Name.starts_with("__CPROVER_") || Name.starts_with("__ESBMC_"));
    if (E->getNumArgs() != (HasMessage ? 2 : 1))
      return U.error(E->getExprLoc(),
                     quote(Name) + " has the wrong number of arguments");
    // Dropping what such a body writes would verify another program.
    if (const VarDecl *Changed =
            findChangedVariable(Whole, E->getDirectCallee()->getBody()))
      U.error(E->getExprLoc(), "the definition of " + quote(Name) +
                                   " may not change " +
                                   quote(Changed->getName()));
    Value *Holds = lowerTruth(E->getArg(0));
    at(E->getExprLoc());
    if (Role == CallRole::Asserts)
      check(Holds, "assertion fails");
    else if (U.Rules.TracksLastPointer)
      when(B.createOp(Op::Not, Holds), [&] { endRun(); });
    else
      B.createAssume(Holds);
    return;
  }
  if (Role == CallRole::Fails && Math.isUnchecked())
    return;
  Value *Status = nullptr;
  if (Role == CallRole::Exits)
    for (const Expr *Argument : E->arguments())
      Status = lowerInteger(Argument);
  at(E->getExprLoc());
  if (Whole.Globals.HasExitHandlers &&
      (Name == "exit" || Name == "__builtin_exit"))
    callModel("__ts_run_exit_handlers", {});
  showWayOfExit(Name);
  if (Role == CallRole::Fails && isChecked(Name, U.Rules))
    B.createAssert(B.getBool(false), Name.contains("assert")
                                         ? "assertion fails"
                                         : Name.str() + "() is reached");
  endRun(Status);
}

/// \p Status is null unless the run ends by `exit`.
void FunctionLowering::endRun(Value *Status) {
  if (Status || U.Rules.TracksLastPointer)
    checkForLeaks(Whole, B, /*HasReturned=*/false);
  if (Status && Whole.Options.KeepsEffects)
    createExit(B, Status);
  else
    B.createAbort();
  startDeadBlock();
}

bool ts::c::isMessage(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return isa<clang::StringLiteral, PredefinedExpr>(E) ||
         (Name && isa<ParmVarDecl>(Name->getDecl()) &&
          isMessageType(E->getType()));
}

StringRef ts::c::getStreamName(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  StringRef Text = Variable && Variable->getType()->isPointerType() &&
                           Variable->hasExternalStorage()
                       ? Variable->getName()
                       : "";
  return Text == "stdout" || Text == "stderr" ? Text : "";
}

Value *FunctionLowering::lowerMessage(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (StringRef Stream = getStreamName(E); !isMessage(E))
    return B.createAddress(Whole.Globals.getStream(Stream));
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Messages.at(Name->getDecl());
  return B.createAddress(Whole.Globals.getLiteral(U, E));
}

auto FunctionLowering::call(Function &Target, ArrayRef<Value *> Arguments)
    -> Values {
  return Values(
      ArrayRef(B.createCall(&Target, Arguments,
                            IsInClause ? CallKind::Exact : CallKind::Plain)
                   ->getResults()));
}

/// A value that is not flat is the address of its bytes, which the callee
/// copies. If \p Copies, they are read at once.
auto FunctionLowering::lowerArgument(const Expr *E, bool Copies) -> Values {
  Values Given = lower(E);
  if (Copies && !U.isFlat(E->getType()) && !U.hasFailed()) {
    Value *Room = createTemporary(E->getType(), "argument");
    copy(Room, std::exchange(Given.front(), Room), getSize(E->getType()));
  }
  return Given;
}

static bool haveEffects(ts::ArrayRef<const Expr *> All, const ASTContext &AST) {
  return llvm::any_of(All,
                      [&](const Expr *E) { return E->HasSideEffects(AST); });
}

auto FunctionLowering::lowerIndirectCall(const CallExpr *E) -> Values {
  if (!Whole.HasMemory)
    return unsupported(E, "calls through pointers");
  QualType T = E->getType();
  const auto *Prototype =
      E->getCallee()->getType()->getPointeeType()->getAs<FunctionProtoType>();
  ArrayRef<const Expr *> Given(E->getArgs(), E->getNumArgs());
  size_t NumNamed = Prototype ? Prototype->getNumParams() : Given.size();
  Values Operands{lowerScalar(E->getCallee())};
  if (!U.isFlat(T))
    Operands.push_back(createTemporary(T, "result"));
  SmallVector<QualType> Types;
  for (const Expr *Argument : Given.take_front(NumNamed)) {
    llvm::append_range(Operands,
                       lowerArgument(Argument, haveEffects(Given, U.AST)));
    Types.push_back(Argument->getType());
  }
  if (Prototype && Prototype->isVariadic())
    Operands.push_back(packArguments(Given.drop_front(NumNamed)));

  ArrayRef<Leaf> Leaves =
      U.isFlat(T) ? ArrayRef(U.getLayout(T)) : ArrayRef<Leaf>();
  Instruction *Call =
      at(E->getExprLoc())
          .create(Opcode::CallPointer,
                  Leaves.empty() ? Type() : U.getType(Leaves[0]), Operands);
  for (size_t Index = 1; Index < Leaves.size(); ++Index)
    B.create(Opcode::Result, U.getType(Leaves[Index]));
  if (!U.hasFailed())
    Whole.IndirectCalls.emplace_back(Call, U.spellSignature(T, Types));
  return U.isFlat(T) ? Values(ArrayRef(Call->getResults()))
                     : Values{Operands[1]};
}

/// With no prototype, or a wrong one, the callee finds other bits than these.
Value *FunctionLowering::passScalar(const Expr *Argument,
                                    const FunctionDecl &Callee,
                                    const ParmVarDecl &Parameter) {
  Unit &Home = Whole.getUnit(Callee);
  QualType From = Argument->getType(), To = Parameter.getType(), Expected = To;
  // This model knows a name by its address.
  if (const Expr *Name = Argument->IgnoreParenImpCasts();
      Home.IsLibrary && Callee.getName() == "getenv" &&
      isa<clang::StringLiteral>(Name))
    return B.createAddress(
        Whole.Globals.getLiteral(U, Name, /*IsMerged=*/true));
  Value *Given = lowerScalar(Argument);
  if (!Callee.hasWrittenPrototype() && Home.AST.isPromotableIntegerType(To))
    Expected = Home.AST.IntTy;
  else if (!Callee.hasWrittenPrototype() && To == Home.AST.FloatTy)
    Expected = Home.AST.DoubleTy;
  unsigned Width = U.AST.getIntWidth(From),
           Wanted = Home.AST.getIntWidth(Expected);
  if (Width != Wanted && Width != Home.AST.getIntWidth(To) && !Home.IsLibrary &&
      Whole.Options.Competition.empty() && !U.hasFailed()) {
    // A small number looks the same in a register of any width.
    bool FitsRegister =
        From->isIntegerType() &&
        std::max(Width, Wanted) <= U.AST.getTypeSize(U.AST.VoidPtrTy);
    at(Argument->getExprLoc());
    doubt(FitsRegister
              ? Math.isBelow(Given, isSigned(From),
                             llvm::maxUIntN(std::min(Width, Wanted)) / 2 + 1)
              : B.getBool(false),
          "passing " + quote(From.getAsString()) + " to " +
              quote(Callee.getName()) + ", whose definition takes " +
              quote(To.getAsString()));
  }
  return convert(Given, From, To, Home);
}

static bool agreesOnStructs(Unit &Here, const CallExpr &Call, Unit &There,
                            const FunctionDecl &Callee) {
  auto Agree = [&](QualType Ours, QualType Theirs) {
    return (!Ours->isRecordType() && !Theirs->isRecordType()) ||
           Here.spellLayout(Ours) == There.spellLayout(Theirs);
  };
  for (auto [Argument, Parameter] :
       llvm::zip(Call.arguments(), Callee.parameters()))
    if (!Agree(Argument->getType(), Parameter->getType()))
      return false;
  return Agree(Call.getType(), Callee.getReturnType());
}

auto FunctionLowering::lowerDirectCall(const CallExpr *E,
                                       const FunctionDecl &Callee) -> Values {
  if (Callee.isVariadic() && !Whole.HasMemory)
    return unsupported(E, "variable arguments");
  Unit &Home = Whole.getUnit(Callee);
  Function &Target = *Whole.getFunction({.Definition = &Callee,
                                         .IsUnchecked = Math.isUnchecked(),
                                         .MustEnd = mustEnd(Callee)});
  QualType T = E->getType(), Returns = Callee.getReturnType();
  ArrayRef<const Expr *> Given(E->getArgs(), E->getNumArgs());

  // With no prototype, or with one from another file, Clang neither checks nor
  // converts the arguments. What the library returns is converted too.
  bool ConvertsResult = Home.IsLibrary && !U.IsLibrary && T->isScalarType() &&
                        (Returns->isScalarType() || Returns->isVoidType());
  bool Matches =
      (Callee.isVariadic() ? Given.size() >= Callee.getNumParams()
                           : Given.size() == Callee.getNumParams()) &&
      U.isFlat(T) == Home.isFlat(Returns) &&
      (T->isVoidType() || isFloat(T) == isFloat(Returns)) &&
      (&Home != &U || U.AST.hasSameUnqualifiedType(T, Returns));
  // The callee checks what its own file declares.
  bool IsInOtherFile = &Home != &U && !Home.IsLibrary;
  Values Arguments;
  if (!U.isFlat(T))
    Arguments.push_back(createTemporary(T, "result"));
  for (auto [Argument, Parameter] : llvm::zip(Given, Callee.parameters())) {
    QualType From = Argument->getType(), To = Parameter->getType();
    if (!Whole.HasMemory && To->isPointerType() && isMessage(Argument)) {
      if (U.holdsMessage(Parameter))
        Arguments.push_back(lowerMessage(Argument));
    } else if (From->isScalarType() && To->isScalarType() &&
               Home.getLayout(To).size() == 1) {
      Arguments.push_back(passScalar(Argument, Callee, *Parameter));
      if (IsInOtherFile) {
        at(Argument->getExprLoc());
        checkArgument(*E->getDirectCallee(), Parameter->getFunctionScopeIndex(),
                      Arguments.back());
      }
      Matches &= isFloat(From) == isFloat(To);
    } else {
      llvm::append_range(Arguments,
                         lowerArgument(Argument, haveEffects(Given, U.AST)));
      Matches &= &Home != &U || U.AST.hasSameUnqualifiedType(From, To);
    }
  }
  if (Callee.isVariadic() && Matches)
    Arguments.push_back(packArguments(Given.drop_front(Callee.getNumParams())));
  if (!U.hasFailed() && Matches)
    Matches = std::ranges::equal(Arguments, Target.arguments(), {},
                                 &Value::getType, &Value::getType) &&
              (ConvertsResult || !U.isFlat(T) || T->isVoidType() ||
               std::ranges::equal(getZeros(T), Target.results(), {},
                                  &Value::getType, &Function::Result::Ty));
  if (!Matches)
    U.error(E->getExprLoc(), "this call does not match the definition of " +
                                 quote(Callee.getName()));
  if (U.hasFailed())
    return getZeros(T);

  at(E->getExprLoc());
  if (Callee.isWeak())
    doubtIfUnlinked(Callee.getName());
  if (Whole.hasOtherDefinition(Callee))
    doubt(B.getBool(false), "whether " + quote(Callee.getName()) +
                                " is inlined, as another file defines it too");
  if (IsInOtherFile && !agreesOnStructs(U, *E, Home, Callee))
    doubt(B.getBool(false), "a call of " + quote(Callee.getName()) +
                                ", whose file lays a struct out otherwise");
  Values Results = callAndEnd(Callee, Target, Arguments);
  if (IsInOtherFile)
    checkPromisesOnReturn(*E->getDirectCallee(), Results);
  if (ConvertsResult)
    return Results.empty() ? getZeros(T)
                           : Values{convert(Results.front(), Returns, T)};
  if (T->isVoidType())
    return {};
  return U.isFlat(T) ? Results : Values{Arguments.front()};
}

auto FunctionLowering::lowerCall(const CallExpr *E) -> Values {
  const FunctionDecl *Declared = E->getDirectCallee();
  if (!Declared)
    return lowerIndirectCall(E);
  const FunctionDecl *Callee = Whole.findDefinition(*Declared);
  if (CallRole Role = getRole(Callee ? *Callee : *Declared, U.Rules);
      Role != CallRole::Ordinary) {
    lowerVerifierCall(E, Role);
    return getZeros(E->getType());
  }
  if (std::optional<Values> Result = Callee ? std::nullopt : lowerBuiltin(E))
    return *Result;
  if (Callee && !U.IsLibrary && Whole.getUnit(*Callee).IsLibrary) {
    at(E->getExprLoc());
    doubtIfUnlinked(Callee->getName());
    if (std::optional<Values> Result = lowerPrintToBuffer(E, Callee->getName()))
      return *Result;
  }
  return Callee ? lowerDirectCall(E, *Callee) : lowerExternalCall(E);
}
