//===- HornSolver.cpp - Linear Horn clauses, by Spacer --------------------===//

#include "IntegerEncoding.h"
#include "Z3Translator.h"
#include "ts/SMT/Horn.h"

using namespace ts;

namespace {
class SpacerQuery {
public:
  SpacerQuery(Z3Context &Z3, const HornSystem &System);
  ~SpacerQuery() { Z3_fixedpoint_dec_ref(Z3, Engine); }
  HornAnswer solve(TermBuilder &Terms, uint64_t Budget, Deadline Limit);

private:
  void configure();
  Z3_func_decl declare(ArrayRef<Term> Parameters);
  Z3_ast applyRelation(Z3_func_decl Relation, ArrayRef<Term> Arguments);
  void addRule(const HornSystem::Clause &C);

  Z3Context &Z3;
  const HornSystem &System;
  Z3Translator Translator;
  Z3_fixedpoint Engine;
  std::vector<Z3_func_decl> Relations;
  Z3_func_decl Failure;
};
} // namespace

SpacerQuery::SpacerQuery(Z3Context &Z3, const HornSystem &System)
    : Z3(Z3), System(System), Translator(Z3), Engine(Z3_mk_fixedpoint(Z3)) {
  Z3_fixedpoint_inc_ref(Z3, Engine);
  configure();
  for (const HornSystem::Predicate &P : System.Predicates)
    Relations.push_back(declare(P.Parameters));
  Failure = declare({});
  for (const HornSystem::Clause &C : System.Clauses)
    addRule(C);
}

void SpacerQuery::configure() {
  auto Symbol = [&](const char *Name) { return Z3_mk_string_symbol(Z3, Name); };
  Z3_params Params = Z3_mk_params(Z3);
  Z3_params_inc_ref(Z3, Params);
  Z3_params_set_symbol(Z3, Params, Symbol("engine"), Symbol("spacer"));
  // These transformations give wrong answers and invariants in Z3 4.8.12.
  for (const char *Name :
       {"xform.slice", "xform.inline_linear", "xform.inline_eager"})
    Z3_params_set_bool(Z3, Params, Symbol(Name), false);
  Z3_fixedpoint_set_params(Z3, Engine, Params);
  Z3_params_dec_ref(Z3, Params);
}

Z3_func_decl SpacerQuery::declare(ArrayRef<Term> Parameters) {
  SmallVector<Z3_sort> Domain;
  for (Term Parameter : Parameters)
    Domain.push_back(Translator.translate(Parameter->getSort()));
  std::string Name = "p" + std::to_string(Relations.size());
  Z3_func_decl Relation =
      Z3_mk_func_decl(Z3, Z3_mk_string_symbol(Z3, Name.c_str()), Domain.size(),
                      Domain.data(), Z3_mk_bool_sort(Z3));
  Translator.keep(Z3_func_decl_to_ast(Z3, Relation));
  Z3_fixedpoint_register_relation(Z3, Engine, Relation);
  return Relation;
}

Z3_ast SpacerQuery::applyRelation(Z3_func_decl Relation,
                                  ArrayRef<Term> Arguments) {
  SmallVector<Z3_ast> Args;
  for (Term Argument : Arguments)
    Args.push_back(Translator.translate(Argument));
  return Translator.keep(Z3_mk_app(Z3, Relation, Args.size(), Args.data()));
}

void SpacerQuery::addRule(const HornSystem::Clause &C) {
  std::vector<Term> Parts = C.Arguments;
  Parts.push_back(C.Constraint);
  Z3_ast Body = Translator.translate(C.Constraint);
  if (C.From) {
    ArrayRef<Term> Parameters = System.Predicates[*C.From].Parameters;
    llvm::append_range(Parts, Parameters);
    Z3_ast Both[] = {applyRelation(Relations[*C.From], Parameters), Body};
    Body = Translator.keep(Z3_mk_and(Z3, 2, Both));
  }
  Z3_ast Rule = Translator.keep(Z3_mk_implies(
      Z3, Body, applyRelation(C.To ? Relations[*C.To] : Failure, C.Arguments)));
  SmallVector<Z3_app> Bound;
  for (Term Variable : collectVariables(Parts))
    Bound.push_back(Z3_to_app(Z3, Translator.translate(Variable)));
  if (!Bound.empty())
    Rule = Translator.keep(Z3_mk_forall_const(Z3, 0, Bound.size(), Bound.data(),
                                              0, nullptr, Rule));
  Z3_fixedpoint_add_rule(Z3, Engine, Rule, nullptr);
  Z3.failed();
}

HornAnswer SpacerQuery::solve(TermBuilder &Terms, uint64_t Budget,
                              Deadline Limit) {
  Z3_ast Goal = applyRelation(Failure, {});
  Z3_lbool Reachable = Z3.run(
      Budget, Limit, [&] { return Z3_fixedpoint_query(Z3, Engine, Goal); });
  // Any other answer is the last, so the whole budget is near enough.
  Z3.Owner.charge(HornSetupWork + Budget);
  if (Reachable != Z3_L_FALSE)
    return {Reachable == Z3_L_TRUE ? HornAnswer::Unsafe : HornAnswer::Unknown};

  HornAnswer Answer{HornAnswer::Safe};
  for (auto [Relation, P] : llvm::zip_equal(Relations, System.Predicates)) {
    Z3_ast Cover = Translator.keep(
        Z3_fixedpoint_get_cover_delta(Z3, Engine, /*level=*/-1, Relation));
    Term Invariant = Translator.readBack(Cover, Terms, P.Parameters);
    Answer.Invariants.push_back(Invariant ? Invariant : Terms.getBool(true));
  }
  return Answer;
}

/// Spacer seldom generalises over bit-vectors, so it gets their signed values.
static HornSystem encodeAsIntegers(TermBuilder &Terms, HornSystem System) {
  IntegerEncoding Encoding(Terms);
  for (HornSystem::Predicate &P : System.Predicates)
    for (Term &Parameter : P.Parameters)
      Parameter = Encoding.encode(Parameter);
  for (HornSystem::Clause &C : System.Clauses) {
    for (Term &Argument : C.Arguments)
      Argument = Encoding.encode(Argument);
    std::vector<Term> Parts = C.Arguments;
    Parts.push_back(Encoding.encode(C.Constraint));
    C.Constraint = Terms.conjoin(Parts.back(), Encoding.getDefinitions(Parts));
  }
  return System;
}

HornAnswer ts::solveHorn(SolverContext &Context, TermBuilder &Terms,
                         const HornSystem &System, uint64_t Budget,
                         Deadline Limit) {
  Context.countQuery();
  // Running out of budget is an error here, which spoils the context.
  Z3Context Z3(Context);
  auto HasBits = [](const HornSystem::Predicate &P) {
    return llvm::any_of(P.Parameters,
                        [](Term T) { return T->getSort().isBits(); });
  };
  if (llvm::none_of(System.Predicates, HasBits))
    return SpacerQuery(Z3, System).solve(Terms, Budget, Limit);

  HornSystem Encoded = encodeAsIntegers(Terms, System);
  HornAnswer Answer = SpacerQuery(Z3, Encoded).solve(Terms, Budget, Limit);
  for (auto [Invariant, Ours, Theirs] :
       llvm::zip(Answer.Invariants, Encoded.Predicates, System.Predicates)) {
    Substitution Back(Terms);
    for (auto [Integer, Original] :
         llvm::zip_equal(Ours.Parameters, Theirs.Parameters))
      Back.set(Integer, Original->getSort().isBits()
                            ? Terms.apply(Op::SExt, Original, Sort::getInt())
                            : Original);
    Invariant = Back(Invariant);
  }
  return Answer;
}
