//===- Externals.cpp - Calls of functions that have no body ---------------===//

#include "Environment.h"
#include "FunctionLowering.h"
#include "SystemLibrary.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Text.h"
#include "clang/AST/Attr.h"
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
  std::optional<unsigned> Stream;
  bool TakesNull = false;
};
} // namespace

static std::optional<OutputFunction> findOutputFunction(StringRef Name) {
  Name.consume_front("__builtin_");
  return llvm::StringSwitch<std::optional<OutputFunction>>(Name)
      .Case("printf", OutputFunction{0, true})
      .Case("fprintf", OutputFunction{1, true, 0})
      .Cases("dprintf", "syslog", "__printf_chk", OutputFunction{1, true})
      .Case("__fprintf_chk", OutputFunction{2, true, 0})
      .Case("puts", OutputFunction{0})
      .Case("fputs", OutputFunction{0, false, 1})
      .Cases("putc", "fputc", OutputFunction{.Stream = 1})
      .Case("perror", OutputFunction{.Text = 0, .TakesNull = true})
      .Case("fflush", OutputFunction{.Stream = 0, .TakesNull = true})
      .Cases("putchar", "fclose", OutputFunction{})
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
  if (Name.contains("scanf"))
    return !llvm::all_of(E.arguments(), isMessage);
  return (Name.contains("sprintf") || Name == "gets") &&
         llvm::any_of(E.arguments(), IsText);
}

auto FunctionLowering::callModel(StringRef Name, ArrayRef<Value *> Arguments)
    -> Values {
  return call(*Whole.getFunction({Whole.findModel(Name)}), Arguments);
}

auto FunctionLowering::lowerScalarArguments(const CallExpr *E) -> Values {
  Values Given;
  for (const Expr *Argument : E->arguments())
    Given.push_back(lowerScalar(Argument));
  at(E->getExprLoc());
  return Given;
}

void FunctionLowering::checkOutput(const CallExpr *E,
                                   ArrayRef<Value *> Arguments) {
  OutputFunction Output = *findOutputFunction(getCalleeName(E));
  auto IsPointerAt = [&](std::optional<unsigned> Position) {
    return Position && *Position < E->getNumArgs() &&
           E->getArg(*Position)->getType()->isPointerType();
  };
  if (Whole.HasMemory && Arguments.size() != E->getNumArgs())
    return doubt(B.getBool(false), "printing a struct");
  auto Use = [&](StringRef Model, ArrayRef<Value *> Given) {
    if (Output.TakesNull)
      when(Math.truth(Given.front()), [&] { callModel(Model, Given); });
    else
      callModel(Model, Given);
  };
  if (Whole.HasMemory && IsPointerAt(Output.Stream) &&
      getStreamName(E->getArg(*Output.Stream)).empty())
    Use("__ts_use_stream", Arguments[*Output.Stream]);
  if (!IsPointerAt(Output.Text))
    return;
  if (Output.IsFormat)
    checkFormat(E, *Output.Text, Arguments);
  else if (Whole.HasMemory && !isa<clang::StringLiteral>(
                                  E->getArg(*Output.Text)->IgnoreParenCasts()))
    Use("__ts_read_string", {Arguments[*Output.Text], B.getOffset(-1)});
}

/// What the declaration of a function with no body asks of \p Arguments. If
/// there is memory, each of the call's has one.
void FunctionLowering::checkDeclaredNeeds(const CallExpr *E,
                                          ArrayRef<Value *> Arguments) {
  const FunctionDecl &Callee = *E->getDirectCallee();
  if (const auto *Format = Callee.getAttr<FormatAttr>();
      Format && isInSystemHeader(Callee) &&
      Format->getType()->isStr("printf") && Format->getFirstArg() &&
      unsigned(Format->getFormatIdx()) <= E->getNumArgs() &&
      !E->getArg(Format->getFormatIdx() - 1)
           ->isNullPointerConstant(U.AST, Expr::NPC_NeverValueDependent))
    checkFormat(E, Format->getFormatIdx() - 1, Arguments);
  // The competition promises that its other tasks use memory by the rules.
  if (!Whole.HasMemory ||
      (!U.Rules.Checks.Pointer && !Whole.Options.Competition.empty()))
    return;
  for (unsigned Position = 0;
       Position < std::min<size_t>(Arguments.size(), Callee.getNumParams());
       ++Position) {
    Value *Pointer = Arguments[Position];
    const ParmVarDecl &Parameter = *Callee.getParamDecl(Position);
    if (!Pointer->getType().isPointer() ||
        !Parameter.getType()->isPointerType())
      continue;
    checkArgument(Callee, Position, Pointer);
    if (!isInSystemHeader(Callee))
      continue;
    if (Value *Size = findBufferSize(E, Position, Arguments))
      callModel("__ts_expect_object", {Pointer, Size});
    else if (QualType Pointee = Parameter.getType()->getPointeeType();
             findOrigin(Callee) == Origin::Unknown && Pointee->isCharType() &&
             Pointee.isConstQualified() && Callee.getNumParams() == 1)
      when(B.createInspect(Inspection::HasObject, Pointer),
           [&] { callModel("__ts_expect_string", Pointer); });
  }
}

/// How many bytes the declaration says that the pointer at \p Position has: as
/// an array, or by the type of a count beside it. Null if it does not say.
Value *FunctionLowering::findBufferSize(const CallExpr *E, unsigned Position,
                                        ArrayRef<Value *> Arguments) {
  ArrayRef<ParmVarDecl *> Parameters = E->getDirectCallee()->parameters();
  QualType Declared = Parameters[Position]->getOriginalType(),
           Element = Parameters[Position]->getType()->getPointeeType();
  if (Declared->isConstantArrayType())
    return getSize(Declared);
  auto Times = [&](unsigned Count, Value *Each) -> Value * {
    if (Count >= std::min(Parameters.size(), Arguments.size()) ||
        !Parameters[Count]->getType()->isIntegerType())
      return nullptr;
    return B.createOp(
        Op::Mul, {coerce(Arguments[Count], false, B.getOffsetType()), Each});
  };
  StringRef Next;
  if (Position + 1 < Parameters.size())
    if (const auto *Named =
            Parameters[Position + 1]->getType()->getAs<TypedefType>())
      Next = Named->getDecl()->getName();
  if (Next == "socklen_t")
    return Times(Position + 1, B.getOffset(1));
  if (Element->isIncompleteType() || holdsPointers(Element) ||
      (Next != "nfds_t" && !Declared->isIncompleteArrayType()))
    return nullptr;
  Value *Size = Times(Position + 1, getSize(Element));
  return Size ? Size : Times(Position - 1, getSize(Element));
}

/// What a function of the C library that has no model may do unseen.
void FunctionLowering::doubtLibraryCall(const CallExpr *E) {
  const FunctionDecl &Callee = *E->getDirectCallee();
  StringRef Name = Callee.getName();
  auto Doubt = [&](const Twine &Before, const Twine &After) {
    doubt(B.getBool(false), Before + " " + quote(Name) + " " + After);
  };
  if (mayOverrun(*E, Name))
    Doubt("how much", "writes");
  if (Whole.Globals.HasExitHandlers &&
      (Callee.isNoReturn() || Name == "error" || Name == "error_at_line"))
    Doubt("whether", "runs what atexit was given");
  if (findOrigin(Callee) == Origin::Unknown)
    return;
  for (auto [Argument, Parameter] :
       llvm::zip(E->arguments(), Callee.parameters()))
    if (QualType Pointee = Parameter->getType()->getPointeeType();
        isa<clang::StringLiteral>(Argument->IgnoreParenCasts()) &&
        !Pointee.isNull() &&
        !(Pointee->isCharType() && Pointee.isConstQualified()))
      Doubt("what", "does with a literal");
  if (Whole.NumBlocks && E->getType()->isPointerType())
    Doubt("whether what", "returns must be freed");
}

/// The C library keeps no pointer to a number or a struct. But it takes a
/// buffer to be as long as it is told, and a string to have an end.
void FunctionLowering::lendToLibrary(const CallExpr *E, QualType Pointee,
                                     Value *Pointer) {
  // The competition promises that its other tasks use memory by the rules.
  bool MayBeMisused =
      U.Rules.Checks.Pointer || Whole.Options.Competition.empty();
  bool IsText = Pointee->isCharType(),
       IsBuffer = IsText || Pointee->isVoidType() ||
                  Pointee.getUnqualifiedType().getAsString() == "wchar_t";
  if (MayBeMisused && IsText && Pointee.isConstQualified())
    callModel("__ts_expect_string", Pointer);
  else if (MayBeMisused && IsBuffer)
    doubt(B.getBool(false),
          "how much of its buffer " + quote(getCalleeName(E)) + " uses");
  else if (MayBeMisused && !Pointee->isIncompleteType())
    callModel("__ts_expect_object", {Pointer, getSize(Pointee)});
  if (!Pointee.isConstQualified())
    callModel("__ts_scramble", Pointer);
}

void FunctionLowering::handOverNumber(const CallExpr *E, unsigned Position,
                                      Value *Number) {
  const Expr *Argument = E->getArg(Position);
  if (!Whole.Globals.TurnsPointersToIntegers || isa<Constant>(Number) ||
      !Number->getType().isBits() || isFloat(Argument->getType()) ||
      Number->getType().getWidth() < B.getOffsetType().getWidth())
    return;
  handOver(E, Position, coerce(Number, false, Type::getPointer()));
}

/// Puts in place of a pointer what an output function writes out from there.
void FunctionLowering::showOutput(const CallExpr *E, Values &Data) {
  StringRef Name = getCalleeName(E);
  std::optional<OutputFunction> Output = findOutputFunction(Name);
  auto Is = [&](unsigned At, bool Pointer) {
    return At < Data.size() && Data[At]->getType().isPointer() == Pointer;
  };
  auto Count = [&](unsigned At) {
    return coerce(Data[At], isSigned(E->getArg(At)->getType()),
                  B.getOffsetType());
  };
  if (Name == "fwrite" && Is(0, true) && Is(1, false) && Is(2, false))
    Data[0] = gatherBytes(Data[0], B.createOp(Op::Mul, {Count(1), Count(2)}),
                          /*StopsAtZero=*/false);
  else if ((Name == "write" || Name == "send") && Is(1, true) && Is(2, false))
    Data[1] = gatherBytes(Data[1], Count(2), /*StopsAtZero=*/false);
  else if (!Output)
    return;
  // A stream is known by its address.
  for (auto [V, Parameter] :
       llvm::zip(Data, E->getDirectCallee()->parameters()))
    if (V->getType().isPointer() && Parameter->getType()->isPointerType() &&
        Parameter->getType()->getPointeeType()->isRecordType())
      V = B.createInspect(Inspection::Offset, V);
  if (!Output || !Output->Text || !Is(*Output->Text, true))
    return;

  Data[*Output->Text] =
      gatherBytes(Data[*Output->Text], B.getOffset(-1), /*StopsAtZero=*/true);
  if (Output->IsFormat)
    showFields(E, *Output->Text, Data);
  if (Output->IsFormat ? printsErrno(E->getArg(*Output->Text))
                       : Name == "perror")
    if (const FunctionDecl *Locate = Whole.findModel("__errno_location"))
      Data.push_back(
          B.createLoadFrom(call(*Whole.getFunction({Locate}), {}).front(),
                           U.getIntegerType(U.AST.IntTy)));
}

/// From now on, each function with no body may write what \p Pointer points to.
void FunctionLowering::handOver(const CallExpr *E, unsigned Position,
                                Value *Pointer) {
  const Expr *Argument = E->getArg(Position),
             *Bare = Argument->IgnoreParenCasts();
  // A cast must not hide that there is more to reach from there.
  QualType Given = Bare->getType(), Passed = Argument->getType();
  bool IsAddress = Given->isPointerType() || Given->isArrayType();
  QualType Pointee = Given->isPointerType() ? Given->getPointeeType() : Given;
  bool IsLibrarys = findOrigin(*E->getDirectCallee()) != Origin::Unknown;
  if (isa<clang::StringLiteral, PredefinedExpr>(Bare) ||
      isa<Constant>(Pointer) || (!U.isFlat(Passed) && !holdsPointers(Passed)))
    return;
  if (QualType File = U.AST.getFILEType();
      IsAddress && !File.isNull() &&
      U.AST.hasSameUnqualifiedType(Pointee, File)) {
    if (IsLibrarys)
      callModel("__ts_use_stream", Pointer);
    return;
  }
  if (!IsAddress || Pointee->isIncompleteType() || Pointee->isFunctionType() ||
      holdsPointers(Pointee))
    return doubt(
        B.createOp(Op::Not, B.createInspect(Inspection::HasObject, Pointer)),
        "what " + quote(getCalleeName(E)) +
            ", which has no body, can reach from this argument");
  if (IsLibrarys && Passed->isPointerType())
    return lendToLibrary(E, Passed->getPointeeType(), Pointer);
  const auto *Address = dyn_cast<UnaryOperator>(Bare);
  const VarDecl *Variable = Given->isArrayType() ? findRootVariable(Bare)
                            : Address && Address->getOpcode() == UO_AddrOf
                                ? findRootVariable(Address->getSubExpr())
                                : nullptr;
  if ((Passed->isPointerType() ? Passed->getPointeeType() : Pointee)
          .isConstant(U.AST) ||
      (Variable && Variable->getType().isConstant(U.AST)))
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

void FunctionLowering::doubtIfUnlinked(StringRef Name) {
  if (std::string Other =
          Whole.hasEntry() ? Whole.Files.FindUnlinked(Name) : "";
      !Other.empty())
    doubt(B.getBool(false), "a call of " + quote(Name) + ", which " + Other +
                                " defines, without -link");
}

auto FunctionLowering::lowerExternalCall(const CallExpr *E) -> Values {
  const FunctionDecl &Callee = *E->getDirectCallee();
  StringRef Name = Callee.getName();
  if (std::optional<Values> Result = lowerOpaqueMath(E))
    return *Result;
  if (std::optional<Values> Result = lowerScan(E))
    return *Result;
  if (std::optional<Values> Result = Whole.Options.KeepsEffects
                                         ? lowerPrintToBuffer(E, Name)
                                         : std::nullopt)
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
      llvm::append_range(
          Data, trim(lowerArgument(Argument, !Whole.Options.KeepsEffects),
                     Argument->getType()));
    else if (Whole.Options.KeepsEffects)
      Data.push_back(lowerMessage(Argument));
    Positions.resize(Data.size(), Position);
  }
  at(E->getExprLoc());
  if (U.hasFailed())
    return getZeros(E->getType());

  if (!isInputFunction(Name))
    doubtIfUnlinked(Name);
  if (IsUnknown && !Whole.FirstForeignCall && !Callee.getBuiltinID() &&
      !Callee.isNoReturn() && !isInSystemHeader(*Callee.getFirstDecl()))
    Whole.FirstForeignCall = E;
  if (llvm::is_contained({"fesetround", "fesetenv", "feupdateenv", "fegetround",
                          "fetestexcept"},
                         Name))
    doubt(B.getBool(false), "the floating-point environment");
  if (Whole.Options.KeepsEffects) {
    if (Whole.HasMemory && Data.size() == E->getNumArgs())
      showOutput(E, Data);
    createEvent(B, Name, Data);
    if (!Callee.isNoReturn())
      return receiveResult(E->getType(), Name);
    endRun();
    return getZeros(E->getType());
  }
  if (Output)
    checkOutput(E, Data);
  else
    doubtLibraryCall(E);
  if (!Output && (!Whole.HasMemory || Data.size() == E->getNumArgs()))
    checkDeclaredNeeds(E, Data);
  if (Whole.HasMemory && !Output)
    for (auto [V, Position] : llvm::zip_equal(Data, Positions)) {
      if (V->getType().isPointer())
        handOver(E, Position, V);
      else if (IsUnknown)
        handOverNumber(E, Position, V);
    }
  // Not every result is one that the library can give.
  if (Origin From = findOrigin(Callee);
      !E->getType()->isVoidType() &&
      (From == Origin::Computation ||
       (From == Origin::System && E->getType()->isPointerType())))
    approximate(Name);

  if (Instruction *Call = B.createCall(getExternal(F.getModule(), Name));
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
