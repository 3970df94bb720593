//===- Calculator.cpp - Expressions over tnums ----------------------------===//

#include "ts/Tnum/Calculator.h"
#include "Expression.h"
#include "ts/Support/Random.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace ts;
using namespace ts::tnum;

/// An operation is tried on at most 2 to this power combinations of members.
static constexpr unsigned MaxEnumeratedBits = 18;

/// Random products can show that each unknown bit of \p Result varies.
static std::optional<Tnum> confirmProduct(Tnum A, Tnum B, Tnum Result) {
  Random Dice(1);
  // Carries that run far need operands of nearly all ones or all zeros.
  auto Draw = [&](Tnum From) {
    uint64_t Bits = ~uint64_t(0);
    for (uint64_t Left = Dice.below(8); Left; --Left)
      Bits &= Dice.next();
    return From.Value |
           (From.Mask & From.Mask.constant(Dice.oneIn(2) ? Bits : ~Bits));
  };
  Tnum Seen = Result.getEmpty();
  for (unsigned Left = 1 << MaxEnumeratedBits; Left && Seen != Result; --Left)
    Seen = Seen.join(Tnum::of(Draw(A) * Draw(B)));
  return Seen == Result ? std::optional(Result) : std::nullopt;
}

static std::string spell(Operator O, Tnum A, Tnum B) {
  StringRef Symbol = getSymbol(O);
  if (getShape(O) == Shape::Unary)
    return Symbol.str() + toString(A);
  std::string Second =
      getShape(O) == Shape::Cast ? std::to_string(B.getWidth()) : toString(B);
  return (Symbol.empty() ? getName(O) + "(" + toString(A) + ", " + Second + ")"
                         : toString(A) + " " + Symbol + " " + Second)
      .str();
}

namespace {
/// After an error it goes on with any tnum of the right width, but reports no
/// more.
class Evaluator {
public:
  Evaluator(CalculatorOptions Options, Diagnostics &Diags)
      : Options(Options), Diags(Diags) {}
  Calculation run(const Expression &Whole);

private:
  Tnum fail(StringRef Where, const Twine &Message, unsigned Width);
  unsigned findWidth(const Expression &E, unsigned Otherwise) const;
  unsigned getDefaultWidth() const {
    return Options.Width ? Options.Width : MachineWord::MaxWidth;
  }
  MachineWord readNumber(const Expression &E, unsigned Width);
  Tnum readLiteral(StringRef Text, unsigned Width, bool MayBeShorter);
  Tnum readShiftCount(const Expression &E, unsigned Width);
  Tnum evaluate(const Expression &E, unsigned Width);
  Tnum evaluateSet(const Expression &E, unsigned Width);
  Tnum evaluateRange(const Expression &E, unsigned Width);
  Tnum evaluateCast(const Expression &E, unsigned Width);
  Tnum apply(Operator O, Tnum A, Tnum B);

  CalculatorOptions Options;
  Diagnostics &Diags;
  std::vector<Step> Steps;
};
} // namespace

Tnum Evaluator::fail(StringRef Where, const Twine &Message, unsigned Width) {
  if (!Diags.getNumErrors())
    Diags.error(Where, Message);
  return Tnum::of({Width, 0});
}

/// The width that the first trit string or cast in \p E calls for.
unsigned Evaluator::findWidth(const Expression &E, unsigned Otherwise) const {
  auto Clamp = [](uint64_t Width) {
    return std::clamp<uint64_t>(Width, 1, MachineWord::MaxWidth);
  };
  if (E.Form == Expression::Literal)
    return Options.Width ? Options.Width : Clamp(E.Text.size());
  if (E.Form != Expression::Operation)
    return Otherwise;
  if (getShape(E.Applied) == Shape::Cast)
    return Clamp(E.Operands[1].Magnitude);
  if (E.Operands.size() == 2 && !isShift(E.Applied))
    Otherwise = findWidth(E.Operands[1], Otherwise);
  return findWidth(E.Operands[0], Otherwise);
}

MachineWord Evaluator::readNumber(const Expression &E, unsigned Width) {
  if (E.Magnitude >
      (E.IsNegative ? uint64_t(1) << (Width - 1) : llvm::maxUIntN(Width)))
    fail(E.Text, quote(E.Text) + " does not fit in " + countOf(Width, "bit"),
         Width);
  return {Width, E.IsNegative ? -E.Magnitude : E.Magnitude};
}

Tnum Evaluator::readLiteral(StringRef Text, unsigned Width, bool MayBeShorter) {
  if (size_t Bad = Text.find_first_not_of("01?"); Bad != StringRef::npos) {
    bool IsNumber = llvm::all_of(Text, llvm::isDigit) ||
                    (Text.starts_with("0x") && Text.size() > 2);
    return fail(Text.substr(Bad, 1),
                quote(Text.substr(Bad, 1)) + " is not a trit; write 0, 1 or ?" +
                    (IsNumber ? ", or const(...) for a number" : ""),
                Width);
  }
  std::string Size = quote(Text) + " has " + countOf(Text.size(), "trit");
  if (Text.size() > MachineWord::MaxWidth)
    return fail(Text, Size + ", but the limit is 64", Width);
  if (Text.size() > Width || (Text.size() < Width && !MayBeShorter))
    return fail(Text,
                Size + ", but the width here is " + Twine(Width) +
                    (Options.Width ? "" : "; give -width to pad with zeros"),
                Width);
  return parseTnum(Text)->zextOrTrunc(Width);
}

/// A count is a tnum of any length up to \p Width, or a decimal number.
Tnum Evaluator::readShiftCount(const Expression &E, unsigned Width) {
  if (E.Form != Expression::Literal)
    return evaluate(E, Width);
  bool IsTrits = parseTnum(E.Text).has_value();
  uint64_t Count = 0;
  if (E.Text.getAsInteger(10, Count) ||
      (IsTrits && (E.Text.size() == Width || E.Text[0] == '0')))
    return readLiteral(E.Text, Width, /*MayBeShorter=*/true);
  if (IsTrits && Count > 1)
    return fail(E.Text,
                quote(E.Text) + " may be binary or decimal; write 0" + E.Text +
                    " or const(" + E.Text + ")",
                Width);
  return Tnum::of({Width, std::min<uint64_t>(Count, Width)});
}

Tnum Evaluator::evaluateSet(const Expression &E, unsigned Width) {
  std::vector<uint64_t> Values;
  Values.reserve(E.Operands.size());
  for (const Expression &Member : E.Operands)
    Values.push_back(readNumber(Member, Width).getUnsigned());
  Image Real = Image::of(Width, std::move(Values));
  std::string Text =
      "{" +
      llvm::join(llvm::map_range(E.Operands, std::mem_fn(&Expression::Text)),
                 ", ") +
      "}";
  Steps.push_back({Text, Real.Best, Real.Best, Real});
  return Real.Best;
}

Tnum Evaluator::evaluateRange(const Expression &E, unsigned Width) {
  MachineWord Low = readNumber(E.Operands[0], Width),
              High = readNumber(E.Operands[1], Width);
  Tnum Result = Tnum::range(Low, High);
  Step Made{"range(" + llvm::utostr(Low.getUnsigned()) + ", " +
                llvm::utostr(High.getUnsigned()) + ")",
            Result, Result};
  if (uint64_t Span = (High - Low).getUnsigned();
      !Low.ule(High) || Span >> MaxEnumeratedBits == 0) {
    std::vector<uint64_t> Values(Low.ule(High) ? Span + 1 : 0);
    std::iota(Values.begin(), Values.end(), Low.getUnsigned());
    Made.Real = Image::of(Width, std::move(Values));
    Made.Best = Made.Real->Best;
  }
  Steps.push_back(std::move(Made));
  return Result;
}

Tnum Evaluator::evaluateCast(const Expression &E, unsigned Width) {
  const Expression &Operand = E.Operands[0], &Target = E.Operands[1];
  if (Target.IsNegative || Target.Magnitude < 1 ||
      Target.Magnitude > MachineWord::MaxWidth)
    return fail(Target.Text, "a width must be from 1 to 64", Width);
  if (Target.Magnitude != Width)
    return fail(Target.Text,
                "this gives " + countOf(Target.Magnitude, "bit") +
                    ", but the width here is " + Twine(Width),
                Width);
  // Padding would change the sign of a trit string.
  unsigned From =
      Operand.Form == Expression::Literal && E.Applied != Operator::Trunc
          ? std::min<size_t>(Operand.Text.size(), MachineWord::MaxWidth)
          : findWidth(Operand, getDefaultWidth());
  Tnum A = evaluate(Operand, From);
  if (E.Applied == Operator::Trunc ? From < Width : From > Width)
    return fail(E.Text,
                quote(E.Text) + " cannot take " + countOf(From, "bit") +
                    " to " + Twine(Width),
                Width);
  return apply(E.Applied, A, Tnum::of({Width, 0}));
}

Tnum Evaluator::apply(Operator O, Tnum A, Tnum B) {
  Tnum Result = applyToTnums(O, A, B, Options.Variant);
  // All but multiplication are proved optimal.
  Step Made{spell(O, A, B), Result, Result};
  if (countUnknownBits(A) + countUnknownBits(B) > MaxEnumeratedBits) {
    if (O == Operator::Mul && !Result.isEmpty())
      Made.Best = confirmProduct(A, B, Result);
  } else if (O == Operator::Union && A.isEmpty() != B.isEmpty()) {
    Made.Real = Image::of(O, Result, Tnum::of(Result.Value));
  } else {
    Made.Real = Image::of(O, A, B);
    Made.Best = Made.Real->Best;
  }
  Steps.push_back(std::move(Made));
  return Result;
}

Tnum Evaluator::evaluate(const Expression &E, unsigned Width) {
  if (E.Form == Expression::Literal)
    return readLiteral(E.Text, Width, /*MayBeShorter=*/Options.Width);
  if (E.Form == Expression::Empty)
    return Tnum::of({Width, 0}).getEmpty();
  if (E.Form == Expression::Set)
    return evaluateSet(E, Width);
  if (getShape(E.Applied) == Shape::Cast)
    return evaluateCast(E, Width);
  switch (E.Applied) {
  case Operator::Const:
    return Tnum::of(readNumber(E.Operands[0], Width));
  case Operator::Range:
    return evaluateRange(E, Width);
  case Operator::Subset:
    return fail(E.Text,
                "an inclusion is true or false, so it cannot be an operand",
                Width);
  default:
    Tnum A = evaluate(E.Operands[0], Width);
    return apply(E.Applied, A,
                 E.Operands.size() == 1 ? A.getZero()
                 : isShift(E.Applied)   ? readShiftCount(E.Operands[1], Width)
                                        : evaluate(E.Operands[1], Width));
  }
}

Calculation Evaluator::run(const Expression &Whole) {
  unsigned Width = findWidth(Whole, getDefaultWidth());
  if (Whole.Applied == Operator::Subset) {
    Tnum A = evaluate(Whole.Operands[0], Width),
         B = evaluate(Whole.Operands[1], Width);
    Calculation::Inclusion Test{A, B};
    if (!B.includes(A))
      Test.Outsider = B.contains(A.getLow()) ? A.getHigh() : A.getLow();
    return {std::move(Steps), Test};
  }
  Tnum Value = evaluate(Whole, Width);
  if (Steps.empty()) {
    apply(Operator::ZExt, Value, Value.getZero());
    Steps.back().Text = Whole.Form == Expression::Operation
                            ? "const(" + Whole.Operands[0].Text.str() + ")"
                            : Whole.Text.str();
  }
  return {std::move(Steps)};
}

Expected<Calculation> tnum::calculate(StringRef Expression,
                                      CalculatorOptions Options) {
  Expected<SourceFile> Source =
      SourceFile::create("<expression>", Expression.str());
  if (!Source)
    return Source.takeError();
  Diagnostics Diags(*Source);
  Calculation Result;
  if (auto Tree = parseExpression(Source->getText(), Diags))
    Result = Evaluator(Options, Diags).run(*Tree);
  if (Error E = Diags.takeError())
    return E;
  return Result;
}
