//===- Explanation.cpp - A proof, for people ------------------------------===//

#include "Evidence/Evidence.h"
#include "ts/Infer/Joins.h"
#include "ts/SMT/Infix.h"

using namespace ts;

static std::string nameAt(const Problem &P, const Value *V, const Loop &L) {
  // A shadow's name is "property.variable".
  auto [Property, Subject] = V->getName().split('.');
  std::string Name = V->getName().empty() ? "value"
                     : Subject.empty()    ? Property.str()
                                       : (Property + "(" + Subject + ")").str();
  const auto *I = dyn_cast<Instruction>(V);
  if (P.isCurrentAt(V, L))
    return Name;
  if (!I || I->is(Opcode::Input))
    return Name + "@start";
  const BasicBlock *Home = I->getParent();
  SourceLoc Loc = I->getLoc();
  if (I->is(Opcode::Phi))
    Loc = P.getNest().isHeader(Home)
              ? P.getNest().getLoopFor(Home).Loc
              : I->blocks().back()->getTerminator().getLoc();
  return Name + "@line" + std::to_string(Loc.Line);
}

std::vector<LoopExplanation> ts::explainProof(Problem &P, const Proof &Claim) {
  std::vector<LoopExplanation> Loops;
  for (const Loop &L : P.loops())
    Loops.push_back({L.Loc, {}, Claim.Plans[L.Index], isCutAtJoin(L)});
  for (const Invariant &I : Claim.Invariants)
    if (Claim.Plans[I.Where->Index].Induction)
      Loops[I.Where->Index].Invariants.push_back(
          formatInfix(P.getTerms(), I.Formula, [&](Term Variable) {
            return nameAt(P, P.getValue(Variable), *I.Where);
          }));
  return Loops;
}

std::vector<LoopExplanation> ts::explainEstablished(Problem &P,
                                                    const Module &Program) {
  constexpr size_t MaxSize = 50000, MaxShown = 8;
  if (P.Established.empty() || P.getFunction().getNumIds() > MaxSize)
    return {};
  // Names are seldom needed, so they come from a second copy, whose values are
  // numbered alike.
  Problem Named(Program, P.Solvers, P.Limit, /*KeepsNames=*/true);
  std::vector<const Value *> Twins(Named.getFunction().getNumIds());
  for (const Argument *A : Named.getFunction().arguments())
    Twins[A->getId()] = A;
  for (const Instruction *I :
       Named.getFunction().collect([](const Instruction &) { return true; }))
    Twins[I->getId()] = I;
  Substitution Translate(Named.getTerms(), [&](Term Variable) {
    return Named.getVariable(Twins[P.getValue(Variable)->getId()]);
  });

  Proof Shown{std::vector(P.loops().size(), LoopPlan{0, 0})};
  std::vector<size_t> NumShown(P.loops().size());
  for (const Invariant &I : P.Established)
    if (NumShown[I.Where->Index]++ < MaxShown)
      Shown.Invariants.push_back(
          {&Named.loops()[I.Where->Index], Translate(I.Formula)});
  std::vector<LoopExplanation> Loops = explainProof(Named, Shown);
  std::erase_if(Loops,
                [](const LoopExplanation &L) { return L.Invariants.empty(); });
  return Loops;
}

std::optional<OpenQuestion> ts::findOpenQuestion(Problem &P) {
  const Instruction *Open = P.Unproved;
  for (const Instruction *Assert : P.getFunction().collect(Opcode::Assert))
    if (!Open && (!P.hasRanges() || P.getRanges().canFail(*Assert)))
      Open = Assert;
  if (!Open)
    return std::nullopt;

  OpenQuestion Question{
      Open->getLoc(), Open->getMessage().str(), {}, P.SearchedDepth};
  // Such a message names what is not modelled, and is no clause.
  if (Open->is(AssertKind::Unsupported))
    Question.Message = "a run depends on this: " + Question.Message;
  const CFG &Graph = P.getNest().getCFG();
  const Loop &Around = P.getNest().getLoopFor(Open->getParent());
  if (Around.Parent)
    Question.Loop = Around.Loc;
  else
    for (const Loop &L : P.loops())
      if (L.Parent == &Around &&
          Graph.getPosition(L.Header) < Graph.getPosition(Open->getParent()))
        Question.Loop = L.Loc;
  return Question;
}
