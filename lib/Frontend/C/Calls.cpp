//===- Calls.cpp - Lowering C's calls -------------------------------------===//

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

CallRole ts::c::getRole(const FunctionDecl &Callee) {
  using enum CallRole;
  CallRole Role =
      llvm::StringSwitch<CallRole>(Callee.getName())
          .Cases("assert", "__VERIFIER_assert", "__CPROVER_assert", Asserts)
          .Cases("assume", "__VERIFIER_assume", "__CPROVER_assume",
                 "assume_abort_if_not", Assumes)
          .Cases("reach_error", "__VERIFIER_error", "__builtin_unreachable",
                 "__builtin_trap", Fails)
          .Cases("__assert_fail", "__assert", "__assert_func", "__assert_rtn",
                 "__assert_perror_fail", Fails)
          .Cases("abort", "exit", "_Exit", "_exit", Exits)
          .Default(Ordinary);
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
    if (E->getNumArgs() != (Name == "__CPROVER_assert" ? 2 : 1))
      return U.error(E->getExprLoc(),
                     quote(Name) + " has the wrong number of arguments");
    // Dropping what such a body writes would verify another program.
    if (const VarDecl *Changed =
            findChangedVariable(E->getDirectCallee()->getBody()))
      U.error(E->getExprLoc(), "the definition of " + quote(Name) +
                                   " may not change " +
                                   quote(Changed->getName()));
    Value *Holds = lowerTruth(E->getArg(0));
    at(E->getExprLoc());
    if (Role == CallRole::Asserts)
      check(Holds, "assertion fails");
    else
      B.createAssume(Holds);
    return;
  }
  if (Role == CallRole::Fails && Math.isUnchecked())
    return;
  Value *Status = nullptr;
  if (Role == CallRole::Fails)
    at(E->getExprLoc())
        .createAssert(B.getBool(false), Name.starts_with("__assert")
                                            ? "assertion fails"
                                            : Name.str() + "() is reached");
  else
    for (const Expr *Argument : E->arguments())
      Status = lowerInteger(Argument);
  if (at(E->getExprLoc()); Status && U.KeepsEffects)
    createExit(B, Status);
  else
    B.createAbort();
  startDeadBlock();
}

/// What is wrong with a call that is meant as a check, but would be none.
static std::string findLostCheck(const FunctionDecl &Callee) {
  StringRef Name = Callee.getName();
  if (Name.starts_with("__ts_"))
    return Name.ends_with("invariant")
               ? "an invariant must stand at the start of a loop's body"
               : "a contract must stand at the start of a function's body";
  if (!Callee.isImplicit())
    return "";
  std::string Lower = Name.lower();
  bool IsClause = llvm::any_of(
      std::array{"requires", "ensures", "invariant"},
      [&](StringRef Word) { return StringRef(Lower).ends_with(Word); });
  if (IsClause || Name == "TS_OLD")
    return ts::quote(Name) +
           " is not declared; contracts are the TS_ macros of <ts-contracts.h>";
  return StringRef(Lower).contains("assert")
             ? ts::quote(Name) + " is not declared, so it would check nothing"
             : "";
}

/// Whether \p E is a string literal, or a parameter that can only hold one, as
/// no object's address is ever taken.
static bool isMessage(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return isa<clang::StringLiteral, PredefinedExpr>(E) ||
         (Name && isa<ParmVarDecl>(Name->getDecl()) &&
          isMessageType(E->getType()));
}

/// The name of the standard stream that \p E is, or nothing.
static StringRef getStreamName(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  StringRef Text = Name && Name->getType()->isPointerType()
                       ? Name->getDecl()->getName()
                       : "";
  return Text == "stdout" || Text == "stderr" ? Text : "";
}

Value *FunctionLowering::lowerMessage(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (StringRef Stream = getStreamName(E); !isMessage(E))
    return B.createAddress(U.getStream(Stream));
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return Messages.at(Name->getDecl());
  if (const auto *Predefined = dyn_cast<PredefinedExpr>(E))
    E = Predefined->getFunctionName();
  return B.createAddress(U.getLiteral(cast<clang::StringLiteral>(E)));
}

auto FunctionLowering::lowerExternalCall(const CallExpr *E) -> Values {
  const FunctionDecl &Callee = *E->getDirectCallee();
  if (std::optional<Values> Result = lowerBuiltin(E))
    return *Result;
  if (Callee.getName().starts_with("__builtin_") || U.isAlias(Callee))
    return unsupported(E, "calls to " + quote(Callee.getName()));
  if (std::string Problem = findLostCheck(Callee); !Problem.empty()) {
    U.error(E->getExprLoc(), Problem);
    return getZeros(E->getType());
  }

  // A message, and the stream that it goes to, give the callee no access to the
  // program's objects.
  Values Data;
  for (const Expr *Argument : E->arguments())
    if (!isMessage(Argument) && getStreamName(Argument).empty())
      llvm::append_range(Data, trim(lower(Argument), Argument->getType()));
    else if (U.KeepsEffects)
      Data.push_back(lowerMessage(Argument));
  if (at(E->getExprLoc()); U.KeepsEffects)
    createEvent(B, Callee.getName(), Data);
  else
    B.createCall(getExternal(U.getModule(), Callee.getName()));
  if (!Callee.isNoReturn())
    return choose(E->getType(), Callee.getName().str() + "()");
  B.createAbort();
  startDeadBlock();
  return getZeros(E->getType());
}

auto FunctionLowering::call(Function &Target, ArrayRef<Value *> Arguments)
    -> Values {
  return Values(
      ArrayRef(B.createCall(&Target, Arguments,
                            IsInClause ? CallKind::Exact : CallKind::Plain)
                   ->getResults()));
}

auto FunctionLowering::lowerCall(const CallExpr *E) -> Values {
  if (!E->getDirectCallee())
    return unsupported(E, "calls through pointers");
  if (CallRole Role = getRole(*E->getDirectCallee());
      Role != CallRole::Ordinary) {
    lowerVerifierCall(E, Role);
    return getZeros(E->getType());
  }
  const FunctionDecl *Callee = nullptr;
  if (!E->getDirectCallee()->hasBody(Callee))
    return lowerExternalCall(E);
  if (Callee->isVariadic())
    return unsupported(E, "variable arguments");

  // With no prototype, Clang neither checks nor converts the arguments.
  bool Matches =
      E->getNumArgs() == Callee->getNumParams() &&
      U.AST.hasSameUnqualifiedType(E->getType(), Callee->getReturnType());
  Values Arguments;
  for (auto [Argument, Parameter] :
       llvm::zip(E->arguments(), Callee->parameters())) {
    QualType From = Argument->getType(), To = Parameter->getType();
    if (To->isPointerType() && isMessage(Argument)) {
      if (U.holdsMessage(Parameter))
        Arguments.push_back(lowerMessage(Argument));
      continue;
    }
    if (From->isIntegralOrEnumerationType() &&
        To->isIntegralOrEnumerationType())
      Arguments.push_back(convert(lowerInteger(Argument), From, To));
    else if (llvm::append_range(Arguments, lower(Argument));
             !U.AST.hasSameUnqualifiedType(From, To))
      Matches = false;
  }
  if (!Matches)
    U.error(E->getExprLoc(), "this call does not match the definition of " +
                                 quote(Callee->getName()));
  Function *Target = U.getFunction({Callee, Math.isUnchecked()});
  at(E->getExprLoc());
  return U.hasFailed() ? getZeros(E->getType()) : call(*Target, Arguments);
}
