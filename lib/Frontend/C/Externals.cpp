//===- Externals.cpp - Calls of functions that have no body ---------------===//

#include "Environment.h"
#include "FunctionLowering.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Text.h"
#include "clang/AST/FormatString.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace ts::c;
using ts::Op;
using ts::Value;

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

namespace {
/// What the standard's output functions read. They write nothing of the
/// program's.
struct OutputFunction {
  /// The position of a string, and whether that is a format.
  std::optional<unsigned> Text;
  bool IsFormat = false;
};

/// Finds the arguments that a format prints as strings.
class StringFinder : public analyze_format_string::FormatStringHandler {
public:
  bool HandlePrintfSpecifier(const analyze_printf::PrintfSpecifier &Specifier,
                             const char *, unsigned,
                             const TargetInfo &) override {
    using Conversion = analyze_format_string::ConversionSpecifier;
    Conversion::Kind Kind = Specifier.getConversionSpecifier().getKind();
    Writes |= Kind == Conversion::nArg;
    if (Kind == Conversion::sArg)
      Strings.emplace_back(Specifier.getArgIndex(), Specifier.getPrecision());
    return true;
  }

  SmallVector<std::pair<unsigned, analyze_format_string::OptionalAmount>>
      Strings;
  bool Writes = false;
};
} // namespace

static std::optional<OutputFunction> findOutputFunction(StringRef Name) {
  Name.consume_front("__builtin_");
  return llvm::StringSwitch<std::optional<OutputFunction>>(Name)
      .Case("printf", OutputFunction{0, true})
      .Cases("fprintf", "dprintf", "__printf_chk", OutputFunction{1, true})
      .Case("__fprintf_chk", OutputFunction{2, true})
      .Cases("puts", "fputs", OutputFunction{0})
      .Cases("perror", "putchar", "putc", "fputc", "fflush", "fclose",
             OutputFunction{})
      .Default(std::nullopt);
}

/// Those whose effects no scrambling of their arguments would cover.
static bool isBeyondModelling(StringRef Name) {
  return Name.contains("setjmp") || Name.contains("longjmp") ||
         Name.starts_with("pthread_") || Name.starts_with("thrd_") ||
         llvm::is_contained(
             {"fork", "vfork", "clone", "swapcontext", "setcontext"}, Name);
}

/// Whether \p E may write more than its arguments have room for.
static bool mayOverrun(const CallExpr &E, StringRef Name) {
  auto IsText = [](const Expr *Argument) {
    QualType Pointee = Argument->getType()->getPointeeType();
    return !Pointee.isNull() && Pointee->isCharType() &&
           !Pointee.isConstQualified() &&
           !isa<clang::StringLiteral>(Argument->IgnoreParenImpCasts());
  };
  return (Name.contains("scanf") || Name.contains("sprintf") ||
          Name == "gets") &&
         llvm::any_of(E.arguments(), IsText);
}

auto FunctionLowering::callModel(StringRef Name, ArrayRef<Value *> Arguments)
    -> Values {
  return call(*Whole.getFunction({Whole.findModel(Name)}), Arguments);
}

void FunctionLowering::checkFormat(const CallExpr *E, unsigned Position,
                                   ArrayRef<Value *> Arguments) {
  const auto *Format =
      dyn_cast<clang::StringLiteral>(E->getArg(Position)->IgnoreParenCasts());
  ArrayRef<Value *> Rest = Arguments.drop_front(Position + 1);
  if (!Format || !Format->isOrdinary()) {
    callModel("__ts_read_string", {Arguments[Position], B.getOffset(-1)});
    if (llvm::any_of(Rest,
                     [](const Value *V) { return V->getType().isPointer(); }))
      doubt(B.getBool(false), "pointers for a format that is not a literal");
    return;
  }
  StringFinder Found;
  analyze_format_string::ParsePrintfString(
      Found, Format->getString().begin(), Format->getString().end(),
      U.AST.getLangOpts(), U.AST.getTargetInfo(), /*isFreeBSDKPrintf=*/false);
  if (Found.Writes)
    doubt(B.getBool(false), "a format with %n");
  for (auto [Index, Precision] : Found.Strings) {
    using Amount = analyze_format_string::OptionalAmount;
    Value *Limit = B.getOffset(Precision.getHowSpecified() == Amount::Constant
                                   ? int64_t(Precision.getConstantAmount())
                                   : -1);
    if (Precision.hasDataArgument() && Precision.getArgIndex() < Rest.size())
      Limit = coerce(Rest[Precision.getArgIndex()], true, B.getOffsetType());
    if (Index >= Rest.size() || !Rest[Index]->getType().isPointer())
      doubt(B.getBool(false), "a format that does not match its arguments");
    else if (!isa<clang::StringLiteral>(
                 E->getArg(Position + 1 + Index)->IgnoreParenCasts()))
      callModel("__ts_read_string", {Rest[Index], Limit});
  }
}

/// From now on, each function with no body may write what \p Pointer points to.
void FunctionLowering::handOver(const CallExpr *E, unsigned Position,
                                Value *Pointer) {
  const Expr *Argument = E->getArg(Position),
             *Bare = Argument->IgnoreParenCasts();
  if (isa<clang::StringLiteral, PredefinedExpr>(Bare) || isa<Constant>(Pointer))
    return;
  Value *HasNoObject =
      B.createOp(Op::Not, B.createInspect(Inspection::HasObject, Pointer));
  // A cast must not hide that there is more to reach from there.
  QualType Given = Bare->getType(),
           Pointee = Given->isPointerType() ? Given->getPointeeType() : Given;
  if (Pointee->isFunctionType() || Pointee->isIncompleteType() ||
      holdsPointers(Pointee) || !Argument->getType()->isPointerType())
    return doubt(HasNoObject,
                 "what " + quote(getCalleeName(E)) +
                     ", which has no body, can reach from this pointer");
  if (Argument->getType()->getPointeeType().isConstQualified())
    return;
  Slot *Kept = Whole.Retained.emplace_back(
      F.getModule().createShadow(Type::getPointer(), "#retained", 0));
  Value *Earlier = B.createLoad(Kept);
  doubt(B.createOp(
            Op::Or,
            {B.createOp(Op::Not, B.createInspect(Inspection::IsLive, Earlier)),
             B.createSameObject(Earlier, Pointer)}),
        "giving " + quote(getCalleeName(E)) +
            ", which has no body, one object after another");
  B.createStore(Kept, Pointer);
}

auto FunctionLowering::lowerExternalCall(const CallExpr *E) -> Values {
  const FunctionDecl &Callee = *E->getDirectCallee();
  StringRef Name = Callee.getName();
  if (std::optional<Values> Result = lowerOpaqueMath(E))
    return *Result;
  std::optional<OutputFunction> Output = findOutputFunction(Name);
  if ((Name.starts_with("__builtin_") && !Output) || U.isAlias(Callee) ||
      (Whole.HasMemory && isBeyondModelling(Name)))
    return unsupported(E, "calls to " + quote(Name));
  if (std::string Problem = findLostCheck(Callee); !Problem.empty()) {
    U.error(E->getExprLoc(), Problem);
    return getZeros(E->getType());
  }
  bool IsUnknown = !Output && !isInputFunction(Name);
  if (IsUnknown && Callee.isImplicit() && !Callee.getBuiltinID())
    U.warn(E->getExprLoc(),
           quote(Name) +
               " is not declared, and is taken to be a function with no body");

  // Without memory, a message and the stream that it goes to give the callee no
  // access to the program's objects.
  Values Data;
  SmallVector<unsigned> Positions;
  for (auto [Position, Argument] : llvm::enumerate(E->arguments())) {
    if (Whole.HasMemory ||
        (!isMessage(Argument) && getStreamName(Argument).empty()))
      llvm::append_range(Data, trim(lower(Argument), Argument->getType()));
    else if (Whole.Options.KeepsEffects)
      Data.push_back(lowerMessage(Argument));
    Positions.resize(Data.size(), Position);
  }
  at(E->getExprLoc());
  if (U.hasFailed())
    return getZeros(E->getType());

  if (std::string Other =
          IsUnknown && Whole.hasEntry() ? Whole.Files.FindUnlinked(Name) : "";
      !Other.empty())
    doubt(B.getBool(false), "a call of " + quote(Name) + ", which " + Other +
                                " defines, without -link");
  if (llvm::is_contained({"fesetround", "fesetenv", "feupdateenv", "fegetround",
                          "fetestexcept"},
                         Name))
    doubt(B.getBool(false), "the floating-point environment");
  if (Whole.HasMemory && Output && Output->Text &&
      *Output->Text < Data.size() && Data.size() == E->getNumArgs() &&
      Data[*Output->Text]->getType().isPointer()) {
    if (Output->IsFormat)
      checkFormat(E, *Output->Text, Data);
    else if (!isa<clang::StringLiteral>(
                 E->getArg(*Output->Text)->IgnoreParenCasts()))
      callModel("__ts_read_string", {Data[*Output->Text], B.getOffset(-1)});
  }
  if (Whole.HasMemory && !Output) {
    if (mayOverrun(*E, Name))
      doubt(B.getBool(false), "how much " + quote(Name) + " writes");
    for (auto [V, Position] : llvm::zip_equal(Data, Positions))
      if (V->getType().isPointer())
        handOver(E, Position, V);
  }

  if (Whole.Options.KeepsEffects) {
    createEvent(B, Name, Data);
  } else if (Instruction *Call = B.createCall(getExternal(F.getModule(), Name));
             IsUnknown || llvm::any_of(Data, [&](const Value *V) {
               return V->getType().isPointer() && !Output;
             })) {
    Whole.UnknownCalls.push_back(Call);
  } else if (Output) {
    Whole.ErrnoWriters.push_back(Call);
  }
  if (Callee.isNoReturn()) {
    endRun();
    return getZeros(E->getType());
  }
  if (!E->getType()->isPointerType())
    return choose(E->getType(), Name.str() + "()");
  // It may be the address of anything that the callee has seen.
  for (Value *V : Data)
    if (V->getType().isPointer())
      B.createToInteger(V);
  Value *Address = B.createHavoc(B.getOffsetType());
  Address->setName(F.getModule().save(Name + "()"));
  return {B.createToPointer(Address)};
}
