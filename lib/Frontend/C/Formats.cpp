//===- Formats.cpp - The formats of printf and scanf ----------------------===//

// A format that is a literal is taken apart here, into straight calls of the
// library's models. A model that had to read it would loop, and so be far
// harder to prove; that is the fate of all other formats.

#include "FunctionLowering.h"
#include "ts/IR/Effects.h"
#include "ts/IR/Expr.h"
#include "clang/AST/FormatString.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;
using namespace clang::analyze_format_string;
using namespace ts::c;
using ts::Op;
using ts::Value;

static std::optional<StringRef> getLiteralFormat(const Expr *E) {
  const auto *Text = dyn_cast<clang::StringLiteral>(E->IgnoreParenCasts());
  if (!Text || !Text->isOrdinary())
    return std::nullopt;
  return Text->getString().split('\0').first;
}

namespace ts::c {
struct PrintedField : analyze_printf::PrintfSpecifier {
  char getLetter() const { return Text.back(); }
  bool isInteger() const { return StringRef("diouxX").contains(getLetter()); }
  /// Whether the models know its text.
  bool isExact() const {
    return isInteger() || StringRef("cs%").contains(getLetter());
  }
  /// From the `%` on.
  StringRef Text;
};
} // namespace ts::c

namespace {
struct PrintFormat : FormatStringHandler {
  PrintFormat(const ASTContext &AST, StringRef Text) {
    IsValid &=
        !ParsePrintfString(*this, Text.begin(), Text.end(), AST.getLangOpts(),
                           AST.getTargetInfo(), /*isFreeBSDKPrintf=*/false);
  }
  bool HandlePrintfSpecifier(const analyze_printf::PrintfSpecifier &Specifier,
                             const char *Start, unsigned Length,
                             const TargetInfo &) override {
    Fields.push_back({Specifier, {Start, Length}});
    return true;
  }
  bool HandleInvalidPrintfConversionSpecifier(
      const analyze_printf::PrintfSpecifier &, const char *,
      unsigned) override {
    return false;
  }

  std::vector<PrintedField> Fields;
  bool IsValid = true;
};

struct ScanFormat : FormatStringHandler {
  ScanFormat(const ASTContext &AST, StringRef Text) {
    IsValid &= !ParseScanfString(*this, Text.begin(), Text.end(),
                                 AST.getLangOpts(), AST.getTargetInfo());
  }
  bool HandleScanfSpecifier(const analyze_scanf::ScanfSpecifier &Specifier,
                            const char *, unsigned) override {
    if (Specifier.consumesDataArgument())
      Fields.push_back(Specifier);
    return true;
  }
  bool
  HandleInvalidScanfConversionSpecifier(const analyze_scanf::ScanfSpecifier &,
                                        const char *, unsigned) override {
    return false;
  }

  std::vector<analyze_scanf::ScanfSpecifier> Fields;
  bool IsValid = true;
};
} // namespace

/// The type of the argument with this number; or void, if there is none.
static QualType getTypeAt(ASTContext &AST, ArrayRef<const Expr *> Rest,
                          unsigned Index) {
  return Index < Rest.size() ? Rest[Index]->getType() : AST.VoidTy;
}

static QualType getPrintedType(ASTContext &AST, const PrintedField &Field) {
  ArgType Wanted = Field.getArgType(AST, /*IsObjCLiteral=*/false);
  return Wanted.isValid() ? Wanted.getRepresentativeType(AST) : QualType();
}

/// Whether \p Field is one that the models know, and finds what it needs.
static bool isPrintable(ASTContext &AST, const PrintedField &Field,
                        ArrayRef<const Expr *> Rest) {
  for (const OptionalAmount &Amount :
       {Field.getFieldWidth(), Field.getPrecision()})
    if (Amount.hasDataArgument() &&
        !getTypeAt(AST, Rest, Amount.getArgIndex())->isIntegerType())
      return false;
  if (Field.getLetter() == '%')
    return true;
  QualType Given = getTypeAt(AST, Rest, Field.getArgIndex()),
           Wanted = getPrintedType(AST, Field);
  bool IsPlain = Field.getLengthModifier().getKind() == LengthModifier::None;
  if (Field.getLetter() == 's' || Field.getLetter() == 'p')
    return IsPlain && Given->isPointerType();
  if (Field.getLetter() == 'c')
    return IsPlain && Given->isIntegerType();
  if (Field.getConversionSpecifier().isDoubleArg())
    return Given->isRealFloatingType();
  return Field.isInteger() && !Wanted.isNull() && Given->isIntegerType() &&
         AST.getTypeSize(Given) ==
             std::max(AST.getTypeSize(Wanted), AST.getTypeSize(AST.IntTy));
}

/// Whether the fields after \p Field find their own arguments, even if it has
/// another type than its own.
static bool keepsInStep(ASTContext &AST, const PrintedField &Field,
                        ArrayRef<const Expr *> Rest) {
  if (Field.getLetter() == '%' || Field.getLetter() == 'm')
    return true;
  QualType Given = getTypeAt(AST, Rest, Field.getArgIndex()),
           Wanted = getPrintedType(AST, Field);
  auto CountWords = [&](QualType T) {
    return llvm::divideCeil(AST.getTypeSize(T), AST.getTypeSize(AST.VoidPtrTy));
  };
  return !Wanted.isNull() && Given->isScalarType() &&
         Given->isRealFloatingType() == Wanted->isRealFloatingType() &&
         CountWords(Given) == CountWords(Wanted);
}

Value *FunctionLowering::getPrecision(const PrintedField &Field,
                                      ArrayRef<Value *> Rest) {
  const OptionalAmount &Amount = Field.getPrecision();
  if (Amount.hasDataArgument())
    return coerce(Rest[Amount.getArgIndex()], true, B.getOffsetType());
  if (Amount.getHowSpecified() == OptionalAmount::Constant)
    return B.getOffset(int64_t(Amount.getConstantAmount()));
  return B.getOffset(Field.Text.contains('.') ? 0 : -1);
}

/// A negative one pads on the right.
Value *FunctionLowering::getWidth(const PrintedField &Field,
                                  ArrayRef<Value *> Rest) {
  const OptionalAmount &Amount = Field.getFieldWidth();
  notation::Expr Width{&B, B.getOffset(0)};
  if (Amount.hasDataArgument())
    Width.V = coerce(Rest[Amount.getArgIndex()], true, B.getOffsetType());
  else if (Amount.getHowSpecified() == OptionalAmount::Constant)
    Width = Width.like(Amount.getConstantAmount());
  if (!Field.isLeftJustified())
    return Width.V;
  notation::Expr Negated = Width.like(0) - Width;
  return notation::choose(lt(Width, 0), Width, Negated).V;
}

void FunctionLowering::checkFormat(const CallExpr *E, unsigned Position,
                                   ArrayRef<Value *> Arguments) {
  ArrayRef<const Expr *> Rest =
      ArrayRef(E->getArgs(), E->getNumArgs()).drop_front(Position + 1);
  std::optional<StringRef> Text = getLiteralFormat(E->getArg(Position));
  if (!Text) {
    if (!Whole.HasMemory) {
      unsupported(E, "formats that are no literals");
      return;
    }
    for (auto [Argument, V] :
         llvm::zip_equal(Rest, Arguments.drop_front(Position + 1)))
      Evaluated[Argument->IgnoreParens()] = {V};
    callModel("__ts_read_format", {Arguments[Position], packArguments(Rest)});
    return;
  }
  PrintFormat Format(U.AST, *Text);
  // Nothing is known of the fields after one that is not valid.
  if (!Format.IsValid && (!Rest.empty() || Text->count('%') > 1))
    return doubt(B.getBool(false), "a format that is not valid");
  bool IsInStep = true;
  for (const PrintedField &Field : Format.Fields) {
    if (Field.consumesDataArgument() && Field.getArgIndex() >= Rest.size())
      return doubt(B.getBool(false), quote(Field.Text) + " with no argument");
    if (!StringRef("sSn").contains(Field.getLetter())) {
      IsInStep &= keepsInStep(U.AST, Field, Rest);
      continue;
    }
    if (!IsInStep || !isPrintable(U.AST, Field, Rest))
      return doubt(B.getBool(false),
                   quote(Field.Text) + " with these arguments");
    if (Whole.HasMemory && !getLiteralFormat(Rest[Field.getArgIndex()])) {
      ArrayRef<Value *> Given = Arguments.drop_front(Position + 1);
      callModel("__ts_read_string",
                {Given[Field.getArgIndex()], getPrecision(Field, Given)});
    }
  }
}

bool FunctionLowering::printsErrno(const Expr *Format) const {
  return llvm::any_of(
      PrintFormat(U.AST, getLiteralFormat(Format).value_or("")).Fields,
      [](const PrintedField &Field) { return Field.getLetter() == 'm'; });
}

void FunctionLowering::showFields(const CallExpr *E, unsigned Position,
                                  MutableArrayRef<Value *> Arguments) {
  ArrayRef<const Expr *> Rest =
      ArrayRef(E->getArgs(), E->getNumArgs()).drop_front(Position + 1);
  MutableArrayRef<Value *> Given = Arguments.drop_front(Position + 1);
  PrintFormat Format(U.AST, getLiteralFormat(E->getArg(Position)).value_or(""));
  // An argument that is named by its number may be printed in two ways.
  for (const PrintedField &Field : Format.Fields)
    if (Field.getLetter() == 's' && !Field.usesPositionalArg() &&
        isPrintable(U.AST, Field, Rest))
      Given[Field.getArgIndex()] =
          gatherBytes(Given[Field.getArgIndex()], getPrecision(Field, Given),
                      /*StopsAtZero=*/true);
}

/// \p Sink is the buffer, its size, and the length so far. \returns the new
/// length.
Value *FunctionLowering::printField(const PrintedField &Field,
                                    ArrayRef<Value *> Sink,
                                    ArrayRef<Value *> Rest) {
  Values Arguments(Sink);
  Arguments.push_back(getWidth(Field, Rest));
  auto Put = [&](StringRef Model, std::initializer_list<Value *> More) {
    Arguments.append(More);
    return callModel(Model, Arguments).front();
  };
  auto GetByte = [&](char C) { return B.getConstant(Type::getBits(8), C); };
  auto GetFlag = [&](bool IsSet) {
    return B.getConstant(Type::getBits(1), IsSet);
  };
  char Letter = Field.getLetter();
  if (Letter == '%')
    return Put("__ts_put_byte", {GetByte('%')});
  Value *Given = Rest[Field.getArgIndex()],
        *Precision = getPrecision(Field, Rest);
  if (Letter == 'c')
    return Put("__ts_put_byte", {coerce(Given, true, Type::getBits(8))});
  if (Letter == 's')
    return Put("__ts_put_string", {Precision, Given});
  if (!Field.isInteger()) {
    // The greatest number of any format has fewer digits before its point.
    constexpr int64_t LongestFixed = 5000, LongestOther = 48;
    return Put("__ts_put_unknown",
               {Precision,
                B.getOffset(Letter == 'f' || Letter == 'F' ? LongestFixed
                                                           : LongestOther)});
  }
  Given =
      coerce(Given, false,
             Type::getBits(U.AST.getTypeSize(getPrintedType(U.AST, Field))));
  bool IsSigned = Letter == 'd' || Letter == 'i';
  char Sign = Field.hasPlusPrefix() ? '+' : Field.hasSpacePrefix() ? ' ' : '\0';
  return Put("__ts_put_number",
             {Precision, coerce(Given, IsSigned, Type::getBits(64)),
              GetByte(IsSigned ? 'd' : Letter), GetByte(IsSigned ? Sign : '\0'),
              GetFlag(Field.hasAlternativeForm().isSet()),
              GetFlag(Field.hasLeadingZeros().isSet())});
}

auto FunctionLowering::lowerPrintToBuffer(const CallExpr *E, StringRef Name)
    -> std::optional<Values> {
  unsigned Position = Name == "snprintf" ? 2 : 1;
  ArrayRef<const Expr *> All(E->getArgs(), E->getNumArgs());
  auto IsScalar = [](const Expr *Argument) {
    return Argument->getType()->isScalarType();
  };
  if ((Name != "sprintf" && Name != "snprintf") || !Whole.HasMemory ||
      All.size() <= Position || !llvm::all_of(All, IsScalar) ||
      !All[0]->getType()->isPointerType() || !E->getType()->isIntegerType())
    return std::nullopt;
  std::optional<StringRef> Text = getLiteralFormat(All[Position]);
  PrintFormat Format(U.AST, Text.value_or(""));
  if (!Text || !Format.IsValid ||
      !llvm::all_of(Format.Fields, [&](const PrintedField &Field) {
        // To a comparison, a guess at the text would hide the argument.
        return isPrintable(U.AST, Field, All.drop_front(Position + 1)) &&
               (!Whole.Options.KeepsEffects || Field.isExact());
      }))
    return std::nullopt;

  Values Given = lowerScalarArguments(E);
  if (U.hasFailed())
    return getZeros(E->getType());
  Value *Buffer = Given[0], *Length = B.getOffset(0),
        *Room = Name == "sprintf"
                    ? B.getOffset(-1)
                    : coerce(Given[1], isSigned(All[1]->getType()),
                             B.getOffsetType());
  const char *Done = Text->begin();
  auto PutUpTo = [&](const char *End) {
    if (Done != End)
      Length = callModel("__ts_put_text",
                         {Buffer, Room, Length,
                          advance(Given[Position], Done - Text->begin()),
                          B.getOffset(End - Done)})
                   .front();
  };
  for (const PrintedField &Field : Format.Fields) {
    PutUpTo(Field.Text.begin());
    Length = printField(Field, {Buffer, Room, Length},
                        ArrayRef(Given).drop_front(Position + 1));
    Done = Field.Text.end();
  }
  PutUpTo(Text->end());
  callModel("__ts_end_text", {Buffer, Room, Length});
  return Values{coerce(Length, true, U.getIntegerType(E->getType()))};
}

/// What \p Field stores: a number, or a character for each of several. Null if
/// that is anything else.
static QualType getScannedType(ASTContext &AST,
                               const analyze_scanf::ScanfSpecifier &Field) {
  ConversionSpecifier::Kind Kind = Field.getConversionSpecifier().getKind();
  if (Kind == ConversionSpecifier::sArg || Kind == ConversionSpecifier::cArg ||
      Kind == ConversionSpecifier::ScanListArg)
    return Field.getLengthModifier().getKind() == LengthModifier::None
               ? AST.CharTy
               : QualType();
  ArgType Wanted = Field.getArgType(AST);
  bool IsNumber = Field.getConversionSpecifier().isAnyIntArg() ||
                  Field.getConversionSpecifier().isDoubleArg();
  return IsNumber && Wanted.isValid() &&
                 Field.hasValidLengthModifier(AST.getTargetInfo(),
                                              AST.getLangOpts())
             ? Wanted.getRepresentativeType(AST)->getPointeeType()
             : QualType();
}

/// Any number of the fields match, from the first on, and get any values.
auto FunctionLowering::lowerScan(const CallExpr *E) -> std::optional<Values> {
  StringRef Name = getCalleeName(E);
  unsigned Position = Name != "scanf";
  ArrayRef<const Expr *> All(E->getArgs(), E->getNumArgs());
  auto IsPointer = [](const Expr *Argument) {
    return Argument->getType()->isPointerType();
  };
  if (!llvm::is_contained({"scanf", "fscanf", "sscanf"}, Name) ||
      !Whole.HasMemory || Whole.Options.KeepsEffects ||
      All.size() <= Position || !llvm::all_of(All, IsPointer) ||
      !E->getType()->isSignedIntegerType())
    return std::nullopt;
  std::optional<StringRef> Text = getLiteralFormat(All[Position]);
  ScanFormat Format(U.AST, Text.value_or(""));
  if (!Text || !Format.IsValid ||
      llvm::any_of(Format.Fields,
                   [&](const analyze_scanf::ScanfSpecifier &Field) {
                     return getScannedType(U.AST, Field).isNull() ||
                            Position + 1 + Field.getArgIndex() >= All.size();
                   }))
    return std::nullopt;

  Values Given = lowerScalarArguments(E);
  if (U.hasFailed())
    return getZeros(E->getType());
  notation::Expr Longest{&B, B.getOffset(-1)};
  if (Name == "fscanf")
    callModel("__ts_use_stream", Given[0]);
  if (Name == "sscanf") {
    Longest.V = callModel("strlen", Given[0]).front();
    approximate(Name);
  } else {
    Whole.ErrnoWriters.push_back(
        B.createCall(getExternal(F.getModule(), Name)));
  }
  notation::Expr Count{&B, choose(E->getType(), Name.str() + "()").front()};
  Count =
      notation::choose(ule(Count, int64_t(Format.Fields.size())), Count, -1);
  for (auto [Number, Field] : llvm::enumerate(Format.Fields)) {
    Value *To = Given[Position + 1 + Field.getArgIndex()];
    ConversionSpecifier::Kind Kind = Field.getConversionSpecifier().getKind();
    QualType T = getScannedType(U.AST, Field);
    // To glibc, a width of zero is none.
    bool HasWidth =
        Field.getFieldWidth().getHowSpecified() == OptionalAmount::Constant &&
        Field.getFieldWidth().getConstantAmount() > 0;
    int64_t Width = HasWidth ? Field.getFieldWidth().getConstantAmount() : -1;
    when(lt(Count.like(int64_t(Number)), Count).V, [&] {
      if (Kind == ConversionSpecifier::cArg)
        callModel("__ts_fill_with_any",
                  {To, B.getOffset(HasWidth ? Width : 1)});
      else if (Kind == ConversionSpecifier::sArg ||
               Kind == ConversionSpecifier::ScanListArg)
        callModel(
            "__ts_scan_word",
            {To, notation::choose(ult(Longest, Width), Longest, Width).V});
      else
        store({.Address = To}, T, choose(T, "number that is scanned"));
    });
  }
  return Values{Count.V};
}
