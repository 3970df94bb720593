//===- Readable.cpp - Terms for people to read ----------------------------===//

#include "ts/SMT/Readable.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

ReadableTerms::ReadableTerms(bool Simplifies)
    : TermBuilder(Folding::AsWritten), Fold(Folded, [this](Term Variable) {
        return Folded.createVariable(Variable->getSort(), "");
      }) {
  if (Simplifies)
    Rewrite = [this](Term T) { return simplify(T); };
}

/// The folder is only asked whether \p T equals a constant or one of its parts.
Term ReadableTerms::simplify(Term T) {
  Term Meaning = Fold(T);
  if (Meaning->isConstant())
    return getConstant(T->getSort(), Meaning->getValue());
  for (Term Operand : T->operands()) {
    if (Fold(Operand) == Meaning)
      return Operand;
    for (Term Inner : Operand->operands())
      if (Fold(Inner) == Meaning)
        return Inner;
  }
  if (!T->is(Op::Ite) || !T->getSort().isBool())
    return T;
  // This is what `&&`, `||` and the shadow of a variable come to.
  Term Test = T->getOperand(0), A = T->getOperand(1), B = T->getOperand(2);
  if (A->isConstant())
    return A->isTrue() ? disjoin(Test, B) : conjoin(negate(Test), B);
  if (B->isConstant())
    return B->isTrue() ? implies(Test, A) : conjoin(Test, A);
  return T;
}

void TermOrigins::add(Term T, Origin From) {
  if (T->isConstant() || T->isVariable())
    return;
  auto [Entry, IsNew] = Known.try_emplace(T, From);
  if (!IsNew && Entry->second.Variable.empty() && !From.Variable.empty())
    Entry->second = From;
}

TermOrigins::Origin StableNames::inherit(Term Root) {
  auto Visit = [&](Term T) {
    TermOrigins::Origin Own = Origins.Known.lookup(T), Below;
    if (T->isVariable())
      Own.Variable = T->getName();
    SmallVector<Term, 4> Operands(T->operands());
    // A choice is about its values, more than about its test.
    if (T->is(Op::Ite))
      std::swap(Operands.front(), Operands.back());
    for (Term Operand : llvm::reverse(Operands)) {
      TermOrigins::Origin Part = Inherited.lookup(Operand);
      Below = {Part.Variable.empty() ? Below.Variable : Part.Variable,
               std::max(Below.Line, Part.Line)};
    }
    Inherited[T] = {Own.Variable.empty() ? Below.Variable : Own.Variable,
                    Own.Line ? Own.Line : Below.Line};
  };
  visitBottomUp(Root, [&](Term T) { return Inherited.contains(T); }, Visit);
  return Inherited.lookup(Root);
}

/// Whether z3 or cvc5 may refuse \p Name for a variable. Quoting does not help.
static bool isReserved(StringRef Name) {
  static const llvm::StringSet<> Words = [] {
    llvm::StringSet<> Set;
    for (StringRef Word :
         llvm::split("_ as exists forall lambda let match par BINARY DECIMAL "
                     "HEXADECIMAL NUMERAL STRING "
                     "assert echo exit include pop push reset simplify "
                     "true false not and or xor distinct ite iff implies abs "
                     "div mod rem divisible to_int to_real is_int iand "
                     "select store eqrange concat extract repeat int2bv nat2bv "
                     "zero_extend sign_extend rotate_left rotate_right "
                     "exp sqrt sin cos tan csc sec cot arcsin arccos arctan "
                     "arccsc arcsec arccot RNA RNE RTN RTP RTZ "
                     "roundNearestTiesToAway roundNearestTiesToEven "
                     "roundTowardNegative roundTowardPositive roundTowardZero "
                     "bag char fp is pto sep tuple update wand",
                     ' '))
      Set.insert(Word);
    return Set;
  }();
  // The symbols of a theory have its prefix, as in `bvadd` and `set.card`.
  StringRef Prefix = Name.split('.').first;
  return Words.contains(Name) || Name.starts_with("bv") ||
         (Prefix != Name &&
          llvm::is_contained({"bag", "dt", "ff", "fmf", "fp", "int", "re",
                              "real", "rel", "sep", "seq", "set", "str",
                              "table", "tuple"},
                             Prefix));
}

std::string StableNames::take(Term T) {
  constexpr size_t Longest = 64;
  std::string Stem = inherit(T).Variable.take_front(Longest).str();
  for (char &C : Stem)
    if (!llvm::isAlnum(C) && !StringRef(".#'").contains(C))
      C = '_';
  if (Stem.empty() || Stem[0] == '.' || llvm::isDigit(Stem[0]))
    Stem.insert(0, "v");
  if (T->isVariable()) {
    std::string Name = isReserved(Stem) ? Stem + ".0" : Stem;
    if (Taken.insert(Name).second)
      return Name;
  } else if (!Origins.isAssigned(T) &&
             (T->getSort().isBool() || !T->is(Op::Ite))) {
    Stem.insert(0, T->getSort().isBool() ? "test." : "term.");
  }
  while (true) {
    std::string Name = Stem + "." + std::to_string(++LastSuffix[Stem]);
    if (Taken.insert(Name).second)
      return Name;
  }
}

std::string StableNames::getComment(Term T) {
  unsigned Line = inherit(T).Line;
  return Line && Origins.DescribeLine ? Origins.DescribeLine(Line) : "";
}
