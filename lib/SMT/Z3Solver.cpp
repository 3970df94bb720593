//===- Z3Solver.cpp - One incremental solver of Z3 ------------------------===//

#include "Z3Solver.h"
#include "ts/SMT/ArrayValue.h"

#include "llvm/ADT/STLExtras.h"

using namespace ts;

void Z3Solver::dropModel() {
  if (Model)
    Z3_model_dec_ref(Z3, std::exchange(Model, nullptr));
}

void Z3Solver::dropSolver() {
  if (Handle)
    Z3_solver_dec_ref(Z3, std::exchange(Handle, nullptr));
}

void Z3Solver::createSolver(bool BitBlast) {
  dropSolver();
  Handle = BitBlast
               ? Z3_mk_solver_for_logic(
                     Z3, Z3_mk_string_symbol(
                             Z3, Translator.sawFloats() ? "QF_FPBV" : "QF_BV"))
               : Z3_mk_simple_solver(Z3);
  if (Z3.failed())
    return;
  Z3_solver_inc_ref(Z3, Handle);
  // Otherwise Z3 takes over SIGINT during each query.
  Z3_params Params = Z3_mk_params(Z3);
  Z3_params_inc_ref(Z3, Params);
  Z3_params_set_bool(Z3, Params, Z3_mk_string_symbol(Z3, "ctrl_c"), false);
  if (!BitBlast)
    Z3_params_set_uint(Z3, Params, Z3_mk_string_symbol(Z3, "arith.solver"),
                       UsesNewArithmetic ? 6 : 2);
  Z3_solver_set_params(Z3, Handle, Params);
  Z3_params_dec_ref(Z3, Params);
  BitBlasts = BitBlast;
  NumSent = 0;
}

/// Bit-blasting is far faster on bit-vectors than the incremental core, but
/// only in a fresh solver that has never seen a scope.
void Z3Solver::synchronize() {
  bool BitBlast = Translator.sawBits() && !Translator.sawArithmetic();
  if (!Handle || BitBlast || BitBlasts)
    createSolver(BitBlast);
  for (; NumSent < Stack.size() && !Z3.isSpoiled(); ++NumSent) {
    if (Stack[NumSent])
      Z3_solver_assert(Z3, Handle, Stack[NumSent]);
    else if (!BitBlasts)
      Z3_solver_push(Z3, Handle);
    Z3.failed();
  }
}

/// How many times slower a step of the simplex method is than usual. Pivoting
/// multiplies coefficients together, and with a few odd large ones, as
/// equations that were fitted to samples have, its fractions outgrow machine
/// words.
static uint64_t estimateSwell(ArrayRef<Term> Subterms) {
  constexpr size_t HarmlessBits = 8, BitsPerStep = 32, MaxSwell = 10;
  llvm::DenseSet<Term> Coefficients;
  size_t Excess = 0;
  for (Term T : Subterms) {
    if (!T->is(Op::Mul) || !T->getSort().isInt() ||
        !T->getOperand(1)->isConstant())
      continue;
    BigInt Size = T->getOperand(1)->getValue().abs();
    if (Size.bitLength() > HarmlessBits && !(Size & (Size - 1)).isZero() &&
        Coefficients.insert(T->getOperand(1)).second)
      Excess += Size.bitLength() - HarmlessBits;
  }
  return std::min(1 + Excess / BitsPerStep, MaxSwell);
}

/// What the last query cost. Z3's resource count leaves out the time to load a
/// formula, and its unit varies with the theory and the size. The weights were
/// fitted to the processor time of some thousands of queries.
Work Z3Solver::measureQuery(bool IsFresh) {
  std::vector<Term> Subterms = collectSubterms(Formulas);
  uint64_t Count = Z3.takeResourceCount(Handle), Size = Subterms.size();
  if (BitBlasts)
    return 4000 + 4 * Size + Count / 3;
  uint64_t PerThousand = UsesNewArithmetic || Translator.sawBits() ? 800
                         : Translator.sawProducts()                ? 130
                                                                   : 50;
  Count *= estimateSwell(Subterms);
  // Each two bounds on one variable give an axiom.
  Work Loading = Size * (3 + std::min<uint64_t>(Size / 800, 8));
  return (IsFresh ? 1000 : 100) + Loading +
         Count * (PerThousand + std::min<uint64_t>(Size / 24, 100)) / 1000;
}

/// Z3's older arithmetic is the faster on our queries, and keeps to its budget.
/// The newer decides more that is non-linear, but can ignore its budget until
/// the deadline, so it is a last resort for those who grant a large one.
Z3_lbool Z3Solver::decide(uint64_t Budget) {
  // Where work is metered, others are waiting for their turn.
  const uint64_t LargeBudget = Z3.Owner.IsMetered ? 10000000 : 500000;
  bool IsFresh = !Handle;
  Z3_lbool Answer = Z3.run(Budget, Limit, [&] {
    synchronize();
    return Z3.isSpoiled() ? Z3_L_UNDEF : Z3_solver_check(Z3, Handle);
  });
  if (Z3.Owner.IsMetered && Handle && !Z3.isSpoiled())
    Z3.Owner.charge(measureQuery(IsFresh));
  if (Answer != Z3_L_UNDEF)
    return Answer;
  // A search that was cut short can leave the solver inconsistent.
  dropSolver();
  NumSent = 0;
  UsesNewArithmetic = !UsesNewArithmetic && !BitBlasts &&
                      (Budget == 0 || Budget >= LargeBudget) &&
                      llvm::any_of(Formulas, isNonlinear);
  return UsesNewArithmetic ? decide(Budget) : Answer;
}

void Z3Solver::add(Term Formula) {
  Stack.push_back(Translator.translate(Formula));
  Formulas.push_back(Formula);
}

void Z3Solver::pop() {
  for (; Stack.back(); Stack.pop_back())
    Formulas.pop_back();
  Stack.pop_back();
  if (NumSent <= Stack.size())
    return;
  NumSent = Stack.size();
  if (!BitBlasts && !Z3.isSpoiled())
    Z3_solver_pop(Z3, Handle, 1);
}

Satisfiability Z3Solver::check(uint64_t Budget) {
  dropModel();
  if (Z3_lbool Answer = decide(Budget); Answer != Z3_L_TRUE)
    return Answer == Z3_L_FALSE ? Satisfiability::Unsat
                                : Satisfiability::Unknown;
  Z3_model Found = Z3_solver_get_model(Z3, Handle);
  if (Z3.failed())
    return Satisfiability::Unknown;
  Z3_model_inc_ref(Z3, Model = Found);
  return Satisfiability::Sat;
}

Z3_ast Z3Solver::evaluate(Z3_ast Ast) {
  assert(Model && "the last check found no model");
  Z3_ast Value = nullptr;
  Z3_model_eval(Z3, Model, Ast, /*model_completion=*/true, &Value);
  return Translator.keep(Value);
}

BigInt Z3Solver::getNumber(Z3_ast Ast, Sort S) {
  Z3_ast Value = evaluate(Ast);
  if (S.isBool())
    return Z3_get_bool_value(Z3, Value) == Z3_L_TRUE;
  if (!Z3_is_numeral_ast(Z3, Value))
    return 0;
  return normalize(S,
                   BigInt::parse(Z3_get_numeral_string(Z3, Value)).value_or(0));
}

BigInt Z3Solver::getValue(Term T) {
  Sort S = T->getSort();
  Z3_ast Whole = Translator.translate(T);
  if (!S.isArray())
    return getNumber(Whole, S);
  // Only the elements that some formula reads can matter.
  ArrayValue Array;
  auto Read = [&](Z3_ast Ast, Sort Part) {
    return getNumber(Ast, Part).wrapSigned(64).getSmall();
  };
  for (Term Index : Translator.getReadIndices())
    if (Z3_ast At = Translator.translate(Index);
        Index->getSort() == S.getIndex()) {
      int64_t Position = Read(At, S.getIndex());
      Array.Elements.emplace_back(
          Position,
          Read(Translator.keep(Z3_mk_select(Z3, Whole, At)), S.getElement()));
    }
  return Array.pack(S);
}

std::optional<std::pair<BigInt, BigInt>> Z3Solver::getRational(Term T) {
  Z3_ast Value = evaluate(Translator.translate(T));
  if (Z3_get_ast_kind(Z3, Value) != Z3_NUMERAL_AST)
    return std::nullopt;
  auto [Numerator, Denominator] =
      StringRef(Z3_get_numeral_string(Z3, Value)).split('/');
  return std::pair(BigInt::parse(Numerator).value_or(0),
                   BigInt::parse(Denominator).value_or(1));
}
