//===- Solver.cpp - Satisfiability, by Z3 ---------------------------------===//

#include "ts/SMT/Solver.h"
#include "Z3Translator.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;

SolverContext::SolverContext() = default;
SolverContext::~SolverContext() = default;

std::shared_ptr<Z3Context> SolverContext::acquire() {
  // Z3 never gives some memory back, so a long-lived process starts afresh.
  constexpr uint64_t QueriesPerContext = 20000;
  if (!Current || Current->isSpoiled() || NumQueries >= RenewAt) {
    Current.reset();
    Current = std::make_shared<Z3Context>();
    RenewAt = NumQueries + QueriesPerContext;
  }
  return Current;
}

struct Solver::State {
  State(SolverContext &Owner, Deadline Limit)
      : Owner(Owner), Context(Owner.acquire()), Limit(Limit) {}
  ~State() {
    dropModel();
    dropSolver();
  }

  void dropModel() {
    if (Model)
      Z3_model_dec_ref(Z3, std::exchange(Model, nullptr));
  }
  void dropSolver() {
    if (Handle)
      Z3_solver_dec_ref(Z3, std::exchange(Handle, nullptr));
  }
  void createSolver(bool BitBlast);
  void synchronize();
  Z3_lbool decide(uint64_t Budget);
  Z3_ast evaluate(Term T);

  SolverContext &Owner;
  std::shared_ptr<Z3Context> Context;
  Z3Context &Z3 = *Context;
  Z3Translator Translator{Z3};
  Deadline Limit;
  Z3_solver Handle = nullptr;
  Z3_model Model = nullptr;
  bool BitBlasts = false, UsesNewArithmetic = false;
  /// The assertions, with null where a scope opens. Z3 has the first NumSent.
  std::vector<Z3_ast> Stack;
  size_t NumSent = 0;
  /// The same as terms, without the scopes.
  std::vector<Term> Formulas;
};

void Solver::State::createSolver(bool BitBlast) {
  dropSolver();
  Handle = BitBlast
               ? Z3_mk_solver_for_logic(Z3, Z3_mk_string_symbol(Z3, "QF_BV"))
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
void Solver::State::synchronize() {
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

/// Z3's older arithmetic is the faster on our queries, and keeps to its budget.
/// The newer decides more that is non-linear, but can ignore its budget until
/// the deadline, so it is a last resort for those who grant a large one.
Z3_lbool Solver::State::decide(uint64_t Budget) {
  constexpr uint64_t LargeBudget = 500000;
  Z3_lbool Answer = Z3.run(Budget, Limit, [&] {
    synchronize();
    return Z3.isSpoiled() ? Z3_L_UNDEF : Z3_solver_check(Z3, Handle);
  });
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

Solver::Solver(SolverContext &Context, Deadline Limit)
    : Self(std::make_unique<State>(Context, Limit)) {}

Solver::~Solver() = default;

void Solver::add(Term Formula) {
  Self->Stack.push_back(Self->Translator.translate(Formula));
  Self->Formulas.push_back(Formula);
}

void Solver::push() { Self->Stack.push_back(nullptr); }

void Solver::pop() {
  std::vector<Z3_ast> &Stack = Self->Stack;
  for (; Stack.back(); Stack.pop_back())
    Self->Formulas.pop_back();
  Stack.pop_back();
  if (Self->NumSent <= Stack.size())
    return;
  Self->NumSent = Stack.size();
  if (!Self->BitBlasts && !Self->Z3.isSpoiled())
    Z3_solver_pop(Self->Z3, Self->Handle, 1);
}

Satisfiability Solver::check(uint64_t Budget, Term Extra) {
  if (Extra) {
    if (Extra->isFalse())
      return Satisfiability::Unsat;
    push();
    add(Extra);
    Satisfiability Answer = check(Budget);
    pop();
    return Answer;
  }

  Z3Context &Z3 = Self->Z3;
  Self->Owner.countQuery();
  Self->dropModel();

  if (Z3_lbool Answer = Self->decide(Budget); Answer != Z3_L_TRUE)
    return Answer == Z3_L_FALSE ? Satisfiability::Unsat
                                : Satisfiability::Unknown;
  Z3_model Model = Z3_solver_get_model(Z3, Self->Handle);
  if (Z3.failed())
    return Satisfiability::Unknown;
  Z3_model_inc_ref(Z3, Self->Model = Model);
  return Satisfiability::Sat;
}

Z3_ast Solver::State::evaluate(Term T) {
  assert(Model && "the last check found no model");
  Z3_ast Value = nullptr;
  Z3_model_eval(Z3, Model, Translator.translate(T), /*model_completion=*/true,
                &Value);
  return Translator.keep(Value);
}

BigInt Solver::getValue(Term T) {
  // Only the elements that some formula reads can matter.
  if (Sort S = T->getSort(); S.isArray()) {
    ArrayValue Array;
    auto Read = [&](Z3_ast Ast, Sort Part) {
      Z3_ast Value = nullptr;
      Z3_model_eval(Self->Z3, Self->Model, Ast, /*model_completion=*/true,
                    &Value);
      Value = Self->Translator.keep(Value);
      BigInt Number =
          Z3_is_numeral_ast(Self->Z3, Value)
              ? *BigInt::parse(Z3_get_numeral_string(Self->Z3, Value))
              : 0;
      return normalize(Part, Number).wrapSigned(64).getSmall();
    };
    Z3_ast Whole = Self->Translator.translate(T);
    for (Term Index : Self->Translator.getReadIndices())
      if (Z3_ast At = Self->Translator.translate(Index);
          Index->getSort() == S.getIndex())
        Array.Elements.emplace_back(
            Read(At, S.getIndex()),
            Read(Self->Translator.keep(Z3_mk_select(Self->Z3, Whole, At)),
                 S.getElement()));
    return Array.pack(S);
  }
  Z3_ast Value = Self->evaluate(T);
  if (T->getSort().isBool())
    return Z3_get_bool_value(Self->Z3, Value) == Z3_L_TRUE;
  if (!Z3_is_numeral_ast(Self->Z3, Value))
    return 0;
  return normalize(
      T->getSort(),
      BigInt::parse(Z3_get_numeral_string(Self->Z3, Value)).value_or(0));
}

std::optional<std::pair<BigInt, BigInt>> Solver::getRational(Term T) {
  Z3_ast Value = Self->evaluate(T);
  if (Z3_get_ast_kind(Self->Z3, Value) != Z3_NUMERAL_AST)
    return std::nullopt;
  auto [Numerator, Denominator] =
      StringRef(Z3_get_numeral_string(Self->Z3, Value)).split('/');
  return std::pair(BigInt::parse(Numerator).value_or(0),
                   BigInt::parse(Denominator).value_or(1));
}
