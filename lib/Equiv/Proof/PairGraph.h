//===- PairGraph.h - A proof that the sides agree ---------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_PAIRGRAPH_H
#define TS_LIB_EQUIV_PROOF_PAIRGRAPH_H

#include "Pair/Step.h"
#include "Proof/Alignment.h"
#include "Proof/Domain.h"
#include "Proof/Worklist.h"
#include "Testing/Runner.h"

namespace ts::equiv {
/// One way to look for a proof. Each is sound; they differ in reach and cost.
struct Strategy {
  Alignment Pace;
  Richness Level = Richness::Linear;
  /// Where the sides branch alike, keeps only what is equal term for term.
  bool IsSyntactic = false;
  /// Gives each outcome of a site's tests a node of its own.
  bool SplitsCases = false;
  /// Over the inputs. It restricts the claim, unless it is null.
  Term Premise = nullptr;

  /// Also asks whether a variable always equals a product, an element or the
  /// like that the code computes.
  bool GuessesTerms = false;

  bool leaps() const { return Pace.Plans[Original].Leaps; }
};

/// The whole programs, two counterparts, or one callee alone. The nodes at
/// which a callee's scope has ended are the summary of its calls.
struct Scope {
  /// Null for a side that takes no part.
  PerSide<const Routine *> Routines;
  bool IsProgram = false;
  /// What the scope started with. Its sites keep the first NumKept.
  std::vector<Term> Origins;
  size_t NumKept = 0;
  /// The inputs of each side's call, as origins.
  PerSide<std::vector<Term>> Inputs;
  /// What the scope's first step asks about the origins that are kept.
  std::vector<Term> Tests;
};

/// A predicate that the user has put at a site, where it is assumed.
struct Fact {
  enum Kind : uint8_t { Assertion, Assumption, Condition };
  static constexpr unsigned Fully = ~0U;

  Kind TheKind;
  Term Holds;
  /// How many edges back it is to be established.
  unsigned Reach = 0;
  /// It could not be propagated, and is taken on trust.
  bool IsDropped = false;
  /// What the domain said before this fact made it stronger.
  Term Given = nullptr;
  /// A propagated fact without the conditions of the edges that it crossed.
  Term Core = nullptr;
};

struct Node;

/// A cut point of each side.
struct Site {
  bool hasEnded() const { return !At[Original] && !At[Patched]; }

  Scope &In;
  /// Null once the side has ended.
  PerSide<const BasicBlock *> At;
  Backlog Waiting;
  bool IsEntry = false;
  PerSide<bool> Moves;
  /// The origins, the state of each side, and the data of the backlog.
  Domain::Vocabulary Words;
  /// Where each side's state starts among those, and the backlog's.
  std::array<size_t, 3> Offsets;
  /// The step from any state; made on demand.
  std::optional<Step> General;
  std::deque<Fact> Facts;
  std::map<uint32_t, Node *> Cases;
};

struct Node {
  unsigned Number;
  Site &Where;
  Domain Known;
  llvm::SetVector<Node *> Successors, Predecessors;
  std::optional<Trouble> Problem;
  unsigned NumWidenings = 0;
};

/// The proof stands once the worklist is empty and no node has a problem.
class PairGraph {
public:
  /// A graph that \p IsShown goes on past problems, and has edges to the end.
  PairGraph(Pair &P, Strategy How, bool IsShown = false);
  PairGraph(const PairGraph &) = delete;

  /// Visits nodes until the proof stands, or one has a problem.
  std::optional<Trouble> prove();
  /// Lets concrete runs fill the domains, which spares queries.
  /// \returns whether the sides agreed on those.
  bool seed();
  /// Covers every way on from \p N, and checks that the sides agree on it.
  void visit(Node &N, Priority Urgency);
  /// Why one side might run for ever without the other. Unless \p TriesHard,
  /// every cycle must advance both sides.
  std::optional<Trouble> checkTermination(bool TriesHard);

  /// Adds \p F to the site of \p N.
  void addFact(Node &N, Fact F);
  /// Has the domains at \p Where, and all that follow, computed again.
  void rebuildFrom(Site &Where);
  /// Has the edges into \p Where look at its facts again.
  void requeuePredecessors(Site &Where, Priority::Reason Why);
  /// Whether a run that starts in \p Given keeps every fact, as far as it is
  /// followed.
  bool keepsFacts(Scenario &Given);

  /// All that a visit to \p N assumes, over the site's own variables.
  Term getKnowledge(Node &N);
  const Step &getGeneralStep(Site &Where);
  /// Whether \p Taken leads to \p To. \p State gets what \p To starts with,
  /// after the origins that it already holds.
  Term leadsTo(const Step &Taken, const Site &To, std::vector<Term> &State);
  std::vector<Term> getOrigins(const Site &Where) const {
    return ArrayRef(Where.In.Origins).take_front(Where.In.NumKept);
  }
  /// \p T, which is over the variables of \p Where, in \p State.
  Term instantiate(Term T, const Site &Where, ArrayRef<Term> State);

  std::string describe(const Site &Where) const;
  /// Its site, and which case of that it is.
  std::string describe(const Node &N) const;

  Pair &P;
  const Strategy How;
  const bool IsShown;
  std::deque<Node> Nodes;
  std::deque<Site> Sites;
  Worklist Work;

  std::vector<std::string> Unsound;

private:
  void openProgram();
  const Scope &openCallees(PerSide<const Routine *> Routines);
  void open(Scope &In);
  Site &getSite(Scope &In, PerSide<const BasicBlock *> At, Backlog Waiting);
  void addVariables(Site &Where, Side S);
  void addTests(Site &Where);
  void addGuesses(Site &From, Site &To);
  void addComputedGuesses(Site &Where);
  Node &getNode(Site &Where, ArrayRef<BigInt> State);
  SliceStart getStart(const Site &Where, Side S, ArrayRef<Term> State);
  Step execute(const Site &Where, ArrayRef<Term> State);

  Term getGivens(const Site &Where, bool WithAssertions = true);
  Term summarise(const Step &Taken);
  Term summarise(const Scope &Callees, PerSide<const Slice::Call *> Calls);
  std::vector<Term> getGaps(Node &N, const Step &Taken, ArrayRef<Term> Origins);
  bool coverByTerms(Node &N, const Step &Taken, ArrayRef<Term> Origins,
                    Term Context);
  void identifyTwins(const Node &To, Term Context, std::vector<Term> &State);
  /// Widens the node that \p Values lead to, and says in \p Arrival how.
  /// \returns null if they lead nowhere.
  Node *follow(Node &N, const Step &Taken, ArrayRef<Term> Origins,
               Valuation &Values, Domain::Point &Arrival);
  /// \returns whether the sides agreed.
  bool simulate(Node *From, Domain::Point State, Scenario &World,
                unsigned Steps, bool *BreaksFact = nullptr);
  void link(Node &From, Node &To);
  void noteGrowth(Node &N);
  void checkAgreement(Node &N, const Step &Taken, Term Context,
                      ArrayRef<Term> State);
  void giveUp(Node &N, StringRef Reason) {
    N.Problem = {Trouble::GaveUp, Reason.str(), describe(N.Where)};
  }

  void propagateFacts(Node &N);
  void checkFactsAtEntry(Node &N);
  void failToRescope(Node &N, Fact &F, StringRef Why);
  bool hasRankingFunction(Node &N, ArrayRef<Node *> Cycle);

  TermBuilder &Terms = P.Terms;
  std::deque<Scope> Scopes;
  using SiteKey = std::tuple<Scope *, PerSide<const BasicBlock *>, Backlog>;
  std::map<SiteKey, Site *> SitesByKey;
  /// The nodes that relied on a summary.
  llvm::SetVector<Node *> Callers;
  /// Counts new edges and widenings.
  uint64_t Progress = 0;
  int Rank = 0;
  bool IsSeeding = false;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_PAIRGRAPH_H
