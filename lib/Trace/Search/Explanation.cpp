//===- Explanation.cpp - Say why an event does not fit --------------------===//

#include "Search/Explanation.h"
#include "Model/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::trace;

static constexpr size_t MaxListed = 8;

static void addOnce(std::vector<std::string> &Items, std::string Item) {
  if (Items.size() < MaxListed && !llvm::is_contained(Items, Item))
    Items.push_back(std::move(Item));
}

/// The moves that \p Query asks for, after any steps of \p Unseen.
static std::vector<CausalPast::Shortcut>
findOptions(Semantics &Rules, const State &S, const MoveQuery &Query,
            const LifelineSet &Unseen, const LifelineSet &Own) {
  if (Unseen.any() && !Rules.M.HasSync)
    if (auto Shortcuts = CausalPast::findShortcuts(
            Rules, S.Rest, {Unseen, Own & Unseen, Query}))
      return std::move(*Shortcuts);
  std::vector<CausalPast::Shortcut> Plain;
  for (Move &Candidate : findMoves(Rules.M, S.Rest, Query))
    Plain.push_back({S.Rest, std::move(Candidate), Liberty::None});
  return Plain;
}

static std::string spellMove(Semantics &Rules, const Move &Next) {
  return spellAction(Rules.M, Rules.Values, Next.getAction(),
                     Next.Leaf->Cells[0]);
}

std::vector<std::string> trace::listNextActions(Semantics &Rules,
                                                const State &S) {
  std::vector<std::string> Actions;
  for (const Move &Next : findMoves(Rules.M, S.Rest,
                                    {.Wanted = S.Rest->Control->First,
                                     .SkipsTwins = true,
                                     .Limit = 8 * MaxListed}))
    addOnce(Actions, spellMove(Rules, Next));
  return Actions;
}

/// The demand to blame: one that is false outright, or else the first that the
/// path and the logged arguments leave no room for.
static const Demand *findUnmet(Semantics &Rules, const State &S,
                               MutableArrayRef<Demand> Demands) {
  for (const Demand &D : Demands)
    if (D.Condition->isFalse())
      return &D;
  for (Demand *Front = Demands.begin(); Demand & D : Demands)
    if (!D.Source)
      std::rotate(Front++, &D, &D + 1);
  Conjunction Conditions;
  for (const Demand &D : Demands) {
    Conditions.push_back(D.Condition);
    if (Rules.Solver.check(S.Path.items(), Conditions) == Satisfiability::Unsat)
      return &D;
  }
  return nullptr;
}

/// ", where x = 3, $0 = 5": what \p Reader found in its operands.
static std::string spellReadings(Semantics &Rules, const Message &Carried,
                                 ArrayRef<Evaluator::Reading> Readings,
                                 const Expr *Reader) {
  std::vector<std::string> Items;
  for (const Evaluator::Reading &R : Readings) {
    if (R.Reader != Reader)
      continue;
    bool IsParameter = R.Source.Is == Expr::Instruction::Parameter;
    const Variable &V = IsParameter ? Carried.Parameters[R.Source.Index]
                                    : Rules.M.Variables[R.Source.Index];
    std::string Name =
        V.Name.empty() ? std::to_string(R.Source.Index) : V.Name.str();
    addOnce(Items, (IsParameter ? "$" : "") + Name + " = " +
                       Rules.Values.print(R.Value, V.Ty));
  }
  return Items.empty() ? "" : ", where " + llvm::join(Items, ", ");
}

/// ", given #1 > 3": what is known of the symbols in the condition of \p Unmet.
static std::string spellPremises(Semantics &Rules, const State &S,
                                 ArrayRef<Demand> Demands,
                                 const Demand &Unmet) {
  ArrayRef<Term> Symbols = Rules.Solver.getSymbols(Unmet.Condition);
  Conjunction Known(S.Path.items());
  for (const Demand *Earlier = Demands.begin(); Earlier != &Unmet; ++Earlier)
    Known.push_back(Earlier->Condition);
  std::vector<std::string> Items;
  for (Term Premise : Known)
    if (llvm::any_of(Rules.Solver.getSymbols(Premise), [&](Term Symbol) {
          return llvm::is_contained(Symbols, Symbol);
        }))
      addOnce(Items, Rules.Values.print(Premise, Type::Bool));
  return Items.empty() ? "" : ", given " + llvm::join(Items, " ∧ ");
}

std::optional<Rejection> trace::explainRejection(Semantics &Rules,
                                                 const State &S,
                                                 const Move &Candidate,
                                                 const Observation &Seen) {
  std::vector<Evaluator::Reading> Readings;
  Evaluator Run = Rules.evaluate(S, Candidate, Seen, &Readings);
  const Demand *Unmet = findUnmet(Rules, S, Run.Demands);
  if (Rules.Values.takeOverflow() || !Unmet)
    return std::nullopt;

  const Action &A = Candidate.getAction();
  const Message &Carried = Rules.M.Messages[A.Message];
  std::string Premises = spellPremises(Rules, S, Run.Demands, *Unmet);
  if (Unmet->Why == Demand::Time)
    return Rejection{"it happens at time " +
                     Rules.Values.print(Seen.Instant, Type::Float) +
                     ", but must follow an event at time " +
                     Rules.Values.print(S.Now, Type::Float)};
  if (Unmet->Why == Demand::Argument) {
    Type Ty = Carried.Parameters[Unmet->Index].Ty;
    std::string Source = "the model gives ";
    if (!Candidate.Leaf->Cells.empty())
      Source = "the sender sent ";
    else if (const Expr &Written = A.Arguments[Unmet->Index];
             Rules.M.sharesVariables() &&
             Written.Code[0].Is == Expr::Instruction::Variable)
      Source = "in this round " + Written.Text.str() + " is ";
    return Rejection{"argument " + std::to_string(Unmet->Index + 1) + " is " +
                     Rules.Values.print(Seen.Arguments[Unmet->Index], Ty) +
                     ", but " + Source + Rules.Values.print(Unmet->Value, Ty) +
                     Premises};
  }
  std::string Text = squeeze(Unmet->Source->Text);
  return Rejection{
      (Unmet->Why == Demand::Guard ? "the guard [" + Text + "] is false"
                                   : Text + " divides by zero") +
          spellReadings(Rules, Carried, Readings, Unmet->Source) + Premises,
      Unmet->Source->Text};
}

std::optional<Misfit> trace::explainMisfit(Matcher &Logs, const State &S,
                                           unsigned Index,
                                           const LifelineSet &Unseen) {
  Semantics &Rules = Logs.Rules;
  const Event &E = Logs.Trace.Events[Index];
  Misfit Result{Index};
  if (E.Lifeline == Event::Stranger)
    return Result;
  const LifelineSet &Own = Logs.getLifelines(*Logs.findLog(E.Lifeline));
  MoveQuery Query{LabelSet(Rules.M.Labels.size()).set(E.LabelId),
                  /*SkipsTwins=*/true};
  for (const auto &[Rest, Candidate, Taken] :
       findOptions(Rules, S, Query, Unseen, Own)) {
    SmallVector<unsigned, 2> Part = Candidate.getLabels();
    llvm::erase_if(
        Part, [&](unsigned Id) { return !Own[Rules.M.Labels[Id].Lifeline]; });
    if (ArrayRef(Part) != Logs.Trace.getLabels(Index))
      continue;
    State Before = S;
    Before.Rest = Rest;
    std::optional<Rejection> Found =
        explainRejection(Rules, Before, Candidate, Logs.getObservation(Index));
    if (!Found)
      return std::nullopt;
    Result.Places.push_back(&Candidate.getAction());
    if (Result.Rejections.size() < MaxListed &&
        !std::ranges::count(Result.Rejections, Found->Reason,
                            &Rejection::Reason))
      Result.Rejections.push_back(std::move(*Found));
  }

  for (auto [Id, L] : llvm::drop_begin(llvm::enumerate(Rules.M.Labels)))
    Query.Wanted[Id] = L.Lifeline == E.Lifeline;
  Query.Limit = 8 * MaxListed;
  for (const CausalPast::Shortcut &Other :
       findOptions(Rules, S, Query, Unseen, Own)) {
    addOnce(Result.Expected, spellMove(Rules, Other.Chosen));
    if (Result.Rejections.empty())
      Result.Places.push_back(&Other.Chosen.getAction());
  }
  return Result;
}

// The earliest event, one that was refused, and one that comes instead of
// another say more than one that waits for the others.
void trace::rankMisfits(const MultiTrace &Trace,
                        MutableArrayRef<Misfit> Misfits) {
  auto Key = [&](const Misfit &M) {
    return std::tuple(Trace.getInstant(M.Event), M.Rejections.empty(),
                      M.Expected.empty(), M.Event);
  };
  llvm::sort(Misfits,
             [&](const Misfit &A, const Misfit &B) { return Key(A) < Key(B); });
}
