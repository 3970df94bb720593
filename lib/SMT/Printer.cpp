//===- Printer.cpp - Terms as SMT-LIB -------------------------------------===//

#include "ts/SMT/Printer.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Float.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

static std::string spell(Sort S) {
  if (S.isArray())
    return "(Array " + spell(S.getIndex()) + " " + spell(S.getElement()) + ")";
  if (S.isBits())
    return "(_ BitVec " + std::to_string(S.getWidth()) + ")";
  return S.isBool() ? "Bool" : S.isInt() ? "Int" : "Real";
}

static std::string spell(Sort S, const BigInt &Value) {
  if (S.isBool())
    return Value.isZero() ? "false" : "true";
  if (S.isBits())
    return "(_ bv" + Value.wrapUnsigned(S.getWidth()).toString() + " " +
           std::to_string(S.getWidth()) + ")";
  if (S.isArray()) {
    ArrayValue Array = ArrayValue::unpack(Value);
    std::string Opening, Text = "((as const " + spell(S) + ") " +
                                spell(S.getElement(), Array.Default) + ")";
    for (auto [Index, Element] : Array.Elements) {
      Opening += "(store ";
      Text += " " + spell(S.getIndex(), Index) + " " +
              spell(S.getElement(), Element) + ")";
    }
    return Opening + Text;
  }
  std::string Digits = Value.abs().toString() + (S.isReal() ? ".0" : "");
  return Value.isNegative() ? "(- " + Digits + ")" : Digits;
}

static bool isDivision(Term T) {
  return !T->getSort().isBits() && (T->is(Op::Div) || T->is(Op::Rem) ||
                                    T->is(Op::EDiv) || T->is(Op::EMod));
}

static std::string conversionPattern(Op O, Sort From, Sort To) {
  auto Indexed = [](StringRef Name, const Twine &Index) {
    return ("((_ " + Name + " " + Index + ") $0)").str();
  };
  if (From.isBool())
    return "(ite $0 " + spell(To, 1) + " " + spell(To, 0) + ")";
  if (To.isReal())
    return "(to_real $0)";
  if (From.isInt())
    return Indexed("int2bv", Twine(To.getWidth()));
  if (To.isInt() && O == Op::ZExt)
    return "(bv2nat $0)";
  if (To.isInt())
    return "(- (bv2nat $0) (ite (bvslt $0 " + spell(From, 0) + ") " +
           spell(To, BigInt(1) << From.getWidth()) + " 0))";
  if (O == Op::Trunc)
    return Indexed("extract", Twine(To.getWidth() - 1) + " 0");
  return Indexed(O == Op::SExt ? "sign_extend" : "zero_extend",
                 Twine(To.getWidth() - From.getWidth()));
}

/// SMT-LIB divides as Euclid does, and leaves division by zero open.
static std::string divisionPattern(Term T) {
  bool IsQuotient = T->is(Op::Div) || T->is(Op::EDiv);
  std::string Name = T->getSort().isReal() ? "/" : IsQuotient ? "div" : "mod";
  std::string Pattern = "(" + Name + " $0 $1)";
  if (T->getSort().isInt() && (T->is(Op::Div) || T->is(Op::Rem)))
    Pattern = "(ite (<= 0 $0) " + Pattern + " (- (" + Name + " (- $0) $1)))";
  Term Divisor = T->getOperand(1);
  if (Divisor->isConstant() && !Divisor->getValue().isZero())
    return Pattern;
  std::string Zero = spell(T->getSort(), 0);
  return "(ite (= $1 " + Zero + ") " + (IsQuotient ? Zero : "$0") + " " +
         Pattern + ")";
}

/// The start of a conversion to the theory's sort for the format of \p S.
static std::string startFloat(Sort S, StringRef Conversion = "to_fp") {
  FloatFormat Format(S);
  return ("((_ " + Conversion + " " + Twine(Format.ExponentBits) + " " +
          Twine(Format.Precision) + ") ")
      .str();
}

static std::string floatFromBits(Sort S, const std::string &Bits) {
  return startFloat(S) +
         (FloatFormat(S).hasLeadingBit()
              ? "(concat ((_ extract 79 64) " + Bits + ") ((_ extract 62 0) " +
                    Bits + "))"
              : Bits) +
         ")";
}

/// SMT-LIB has no way from a float to its bits, so this uses Z3's.
static std::string floatPattern(Term T) {
  Sort S = T->getSort(), From = T->getOperand(0)->getSort();
  std::string X = T->is(Op::IToF) ? "$0" : floatFromBits(From, "$0");
  if (T->is(Op::FToI)) {
    std::string Beyond = spell(S, BigInt(1) << (S.getWidth() - 1));
    return "(let ((f " + X + ")) (ite (fp.lt (fp.abs f) " +
           startFloat(From, "to_fp_unsigned") + "RNE " + Beyond +
           ")) ((_ fp.to_sbv " + std::to_string(S.getWidth()) + ") RTZ f) " +
           Beyond + "))";
  }
  std::string Float =
      (statesResult(T->getOp())
           ? startFloat(S)
           : "(fp." + getName(T->getOp()).substr(1).str() + " ") +
      "RNE " + X;
  if (T->operands().size() == 2)
    Float += " " + floatFromBits(From, "$1");
  FloatFormat Format(S);
  return "(let ((f " + Float +
         "))) (let ((b (fp.to_ieee_bv f))) (ite (fp.isNaN f) " +
         spell(S, Format.getNaN()) +
         (Format.hasLeadingBit()
              ? " (concat ((_ extract 78 63) b) (bvredor ((_ extract 77 63) "
                "b)) ((_ extract 62 0) b))"
              : " b") +
         ")))";
}

static std::string functionName(Op O, bool OnBits) {
  switch (O) {
  case Op::Ite:
    return "ite";
  case Op::Read:
    return "select";
  case Op::Write:
    return "store";
  case Op::Eq:
    return "=";
  case Op::Ne:
    return "distinct";
  case Op::Lt:
    return OnBits ? "bvslt" : "<";
  case Op::Gt:
    return OnBits ? "bvsgt" : ">";
  case Op::Ge:
    return OnBits ? "bvsge" : ">=";
  case Op::Le:
    return OnBits ? "bvsle" : "<=";
  case Op::Neg:
    return OnBits ? "bvneg" : "-";
  case Op::Add:
    return OnBits ? "bvadd" : "+";
  case Op::Sub:
    return OnBits ? "bvsub" : "-";
  case Op::Mul:
    return OnBits ? "bvmul" : "*";
  case Op::Div:
    return "bvsdiv";
  case Op::Rem:
    return "bvsrem";
  default:
    return (OnBits ? "bv" : "") + getName(O).str();
  }
}

void SMTLibPrinter::printCall(StringRef Function, ArrayRef<Term> Arguments) {
  if (Arguments.empty()) {
    OS << Function;
    return;
  }
  OS << '(' << Function;
  for (Term Argument : Arguments) {
    OS << ' ';
    print(Argument);
  }
  OS << ')';
}

/// Adds the operands of \p T, and in place of one with the same connective its
/// own.
void SMTLibPrinter::flatten(Term T, SmallVectorImpl<Term> &Operands) const {
  for (Term Operand : T->operands())
    if (Operand->is(T->getOp()) && !Names.contains(Operand))
      flatten(Operand, Operands);
    else
      Operands.push_back(Operand);
}

void SMTLibPrinter::print(Term T) {
  if (T->isConstant()) {
    OS << spell(T->getSort(), T->getValue());
    return;
  }
  if (auto Named = Names.find(T); Named != Names.end()) {
    OS << Named->second;
    return;
  }
  if (T->isCall())
    return printCall(Callees.at(&T->getCallee()), T->operands());
  Sort S = T->getOperand(0)->getSort();
  if (Stable && S.isBool() && (T->is(Op::And) || T->is(Op::Or))) {
    SmallVector<Term> Operands;
    flatten(T, Operands);
    return printCall(getName(T->getOp()), Operands);
  }
  if (!isConversion(T->getOp()) && !isDivision(T) && !isOnFloats(T->getOp()))
    return printCall(functionName(T->getOp(), S.isBits()), T->operands());

  std::string Pattern = isOnFloats(T->getOp()) ? floatPattern(T)
                        : isDivision(T)
                            ? divisionPattern(T)
                            : conversionPattern(T->getOp(), S, T->getSort());
  for (size_t I = 0; I < Pattern.size(); ++I) {
    if (Pattern[I] == '$')
      print(T->getOperand(Pattern[++I] - '0'));
    else
      OS << Pattern[I];
  }
}

std::vector<Term> ts::findTermsToName(ArrayRef<Term> Roots,
                                      const TermOrigins *Origins,
                                      function_ref<bool(Term)> IsNamed) {
  // This also bounds the recursion of a printer.
  const unsigned LargestInline = Origins ? 24 : 12;
  std::vector<Term> Order;
  llvm::DenseMap<Term, unsigned> Uses, Sizes;
  for (Term Root : Roots)
    visitBottomUp(
        Root,
        [&](Term T) { return T->isConstant() || IsNamed(T) || Uses[T]++; },
        [&](Term T) {
          Order.push_back(T);
          if (isDivision(T) || T->is(Op::SExt) ||
              (T->isApplication() && isOnFloats(T->getOp())))
            for (Term Operand : T->operands())
              ++Uses[Operand];
        });

  std::vector<Term> Result;
  for (Term T : Order) {
    unsigned Size = 1;
    for (Term Operand : T->operands())
      Size += Sizes.lookup(Operand) + 1;
    bool IsShared = Uses[T] > 1 && Size > 2;
    if (T->isVariable() || IsShared || (Origins && Origins->isAssigned(T)) ||
        (Size > LargestInline && !llvm::is_contained(Roots, T)))
      Result.push_back(T);
    else
      Sizes[T] = Size;
  }
  return Result;
}

std::string SMTLibPrinter::inventName(Term T) {
  if (Stable) {
    std::string Name = Stable->take(T);
    return Name.find_first_of("#'") == std::string::npos ? Name
                                                         : "|" + Name + "|";
  }
  std::string Name = T->isVariable()         ? T->getName().take_front(64).str()
                     : T->isCall()           ? T->getCallee().Name.substr(0, 64)
                     : T->getSort().isBool() ? "c"
                                             : "t";
  for (char &C : Name)
    if (!llvm::isAlnum(C) && C != '.')
      C = '_';
  if (Name.empty() || !llvm::isAlpha(Name[0]))
    Name.insert(0, "v");
  return Name + "!" + std::to_string(++NumNames);
}

void SMTLibPrinter::comment(const Twine &Text) {
  std::string Whole = Text.str();
  for (StringRef Line : llvm::split(Whole, '\n'))
    OS << (Line.empty() ? ";" : "; ") << printable(Line) << '\n';
}

void SMTLibPrinter::setLogic(ArrayRef<Term> Formulas) {
  bool HasCalls = false, HasInt = false, HasBits = false, NeedsAll = false,
       IsLinear = true;
  for (Term T : collectSubterms(Formulas)) {
    HasCalls |= T->isCall();
    HasInt |= T->getSort().isInt();
    HasBits |= T->getSort().isBits();
    NeedsAll |= T->getSort().isReal() || T->getSort().isArray() ||
                (T->isApplication() && isOnFloats(T->getOp()));
    IsLinear &=
        !isDivision(T) && !(T->is(Op::Mul) && !T->getOperand(0)->isConstant() &&
                            !T->getOperand(1)->isConstant());
  }
  OS << "(set-logic ";
  if (NeedsAll || (HasInt && HasBits))
    OS << "ALL";
  else
    OS << (HasCalls ? "QF_UF" : "QF_")
       << (HasBits    ? "BV"
           : IsLinear ? "LIA"
                      : "NIA");
  OS << ")\n";
}

void SMTLibPrinter::declareCallees(ArrayRef<Term> Formulas) {
  auto Declare = [&](Term T) {
    if (!T->isCall() || Callees.contains(&T->getCallee()))
      return;
    OS << "(declare-fun " << (Callees[&T->getCallee()] = inventName(T)) << " (";
    llvm::interleave(
        T->operands(), OS, [&](Term A) { OS << spell(A->getSort()); }, " ");
    OS << ") " << spell(T->getSort()) << ")\n";
  };
  for (Term Root : Formulas)
    visitBottomUp(
        Root, [&](Term T) { return !Searched.insert(T).second; }, Declare);
}

void SMTLibPrinter::declare(ArrayRef<Term> Formulas) {
  declareCallees(Formulas);
  std::vector<Term> Unnamed = findTermsToName(Formulas);
  std::stable_partition(Unnamed.begin(), Unnamed.end(),
                        [](Term T) { return T->isVariable(); });
  for (Term T : Unnamed) {
    std::string Name = inventName(T);
    if (std::string Origin = Stable ? Stable->getComment(T) : "";
        !Origin.empty())
      comment(Origin);
    OS << (T->isVariable() ? "(declare-fun " : "(define-fun ") << Name << " () "
       << spell(T->getSort());
    if (!T->isVariable()) {
      OS << ' ';
      print(T);
    }
    OS << ")\n";
    Names[T] = std::move(Name);
  }
}

void SMTLibPrinter::define(StringRef Name, Term Meaning, Term Named) {
  declare(Meaning);
  OS << "(define-fun " << Name << " () " << spell(Meaning->getSort()) << ' ';
  print(Meaning);
  OS << ")\n";
  Names[Named] = Name;
}

void SMTLibPrinter::assertFormula(Term Formula) {
  declare(Formula);
  printCall("assert", Formula);
  OS << '\n';
}

void SMTLibPrinter::assertOneOf(ArrayRef<Term> Formulas,
                                ArrayRef<std::string> Comments) {
  declare(Formulas);
  if (Formulas.empty()) {
    OS << "(assert false)\n";
    return;
  }
  bool AreMany = Formulas.size() > 1;
  OS << (AreMany ? "(assert (or" : "(assert");
  for (auto [Formula, Text] : llvm::zip_equal(Formulas, Comments)) {
    OS << "\n  ; " << printable(Text) << "\n  ";
    print(Formula);
  }
  OS << (AreMany ? "))\n" : ")\n");
}

void SMTLibPrinter::printBinders(ArrayRef<Term> Variables) {
  llvm::ListSeparator Space(" ");
  OS << '(';
  for (Term Variable : Variables)
    OS << Space << '(' << (Names[Variable] = inventName(Variable)) << ' '
       << spell(Variable->getSort()) << ')';
  OS << ')';
}

void SMTLibPrinter::printWithLets(Term Root) {
  std::vector<Term> Shared = findTermsToName(Root);
  for (Term T : Shared) {
    std::string Name = inventName(T);
    OS << "(let ((" << Name << ' ';
    print(T);
    OS << "))\n    ";
    Names[T] = std::move(Name);
  }
  print(Root);
  OS << std::string(Shared.size(), ')');
}

void SMTLibPrinter::defineFunction(StringRef Name, ArrayRef<Term> Parameters,
                                   Term Body) {
  declareCallees(Body);
  SMTLibPrinter Scope(OS);
  Scope.Callees = Callees;
  OS << "(define-fun " << Name << ' ';
  Scope.printBinders(Parameters);
  OS << ' ' << spell(Body->getSort()) << "\n    ";
  Scope.printWithLets(Body);
  OS << ")\n";
}

void SMTLibPrinter::defineCall(Term Result, StringRef Function,
                               ArrayRef<Term> Arguments) {
  declare(Arguments);
  OS << "(define-fun " << (Names[Result] = inventName(Result)) << " () "
     << spell(Result->getSort()) << ' ';
  printCall(Function, Arguments);
  OS << ")\n";
}

void SMTLibPrinter::printClause(const HornSystem &System,
                                const HornSystem::Clause &C,
                                TermBuilder &Terms) {
  // The format wants distinct variables in the head, and at least one binder.
  std::vector<Term> Head, Conjuncts{C.Constraint};
  for (size_t I = 0; I < C.Arguments.size(); ++I) {
    Head.push_back(Terms.createVariable(
        C.Arguments[I]->getSort(),
        System.Predicates[*C.To].Parameters[I]->getName() + ".next"));
    Conjuncts.push_back(Terms.eq(Head.back(), C.Arguments[I]));
  }
  Term Constraint = Terms.conjoin(Conjuncts);
  std::vector<Term> Parts =
      C.From ? System.Predicates[*C.From].Parameters : std::vector<Term>();
  llvm::append_range(Parts, Head);
  Parts.push_back(Constraint);
  std::vector<Term> Bound = collectVariables(Parts);
  if (Bound.empty())
    Bound.push_back(Terms.createVariable(Sort::getBool(), "unused"));

  if (Stable) {
    for (std::optional<unsigned> Used : {C.From, C.To})
      Stable->reserve(Used ? StringRef(System.Predicates[*Used].Name) : "fail");
  }
  OS << "(assert (forall ";
  printBinders(Bound);
  OS << "\n  (=> ";
  if (C.From) {
    OS << "(and ";
    printCall(System.Predicates[*C.From].Name,
              System.Predicates[*C.From].Parameters);
    OS << "\n    ";
  }
  printWithLets(Constraint);
  OS << (C.From ? ")" : "") << "\n    ";
  printCall(C.To ? StringRef(System.Predicates[*C.To].Name) : "fail", Head);
  OS << ")))\n";
}

void SMTLibPrinter::printHorn(const HornSystem &System, TermBuilder &Terms) {
  OS << "(set-logic HORN)\n";
  for (const HornSystem::Predicate &P : System.Predicates) {
    OS << "(declare-fun " << P.Name << " (";
    llvm::interleave(
        P.Parameters, OS,
        [&](Term Parameter) { OS << spell(Parameter->getSort()); }, " ");
    OS << ") Bool)\n";
  }
  OS << "(declare-fun fail () Bool)\n";
  for (const HornSystem::Clause &C : System.Clauses)
    (Origins ? SMTLibPrinter(OS, *Origins) : SMTLibPrinter(OS))
        .printClause(System, C, Terms);
  OS << "(assert (forall ((unused Bool)) (=> fail "
        "false)))\n(check-sat)\n(exit)\n";
}
