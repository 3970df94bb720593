//===- PairGraph.h - A proof that the sides agree ---------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_PAIRGRAPH_H
#define TS_LIB_EQUIV_PROOF_PAIRGRAPH_H

#include "Proof/Evidence.h"
#include "Proof/Worklist.h"

namespace ts::equiv {
struct Node {
  unsigned Number;
  Site &Where;
  Domain Known;
  llvm::SetVector<Node *> Successors, Predecessors;
  std::optional<Trouble> Problem;
  unsigned NumWidenings = 0;
};

/// The search for an invariant at each site. It has found a proof once the
/// worklist is empty and no node has a problem.
class PairGraph : public Product {
public:
  /// A graph that \p IsShown goes on past problems.
  PairGraph(Pair &P, Strategy How, bool IsShown = false);

  /// What the nodes say, for the evidence check.
  std::vector<Claim> getClaims() const;
  /// Lets concrete runs fill the domains, which spares queries.
  /// \returns whether the sides agreed on those.
  bool seed();
  /// Covers every way on from \p N, and checks that the sides agree on it.
  void visit(Node &N, Priority Urgency);
  /// Does that for the most urgent node. \returns its problem.
  std::optional<Trouble> visitNext();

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
  using Product::describe;
  /// Its site, and which case of that it is.
  std::string describe(const Node &N) const;
  void dump();

  std::deque<Node> Nodes;
  Worklist Work;
  std::vector<std::string> Unsound;

private:
  void noteSite(Site &Where) override;
  void addTests(Site &Where);
  void addGuesses(Site &From, Site &To);
  void addComputedGuesses(Site &Where);
  Node &getNode(Site &Where, ArrayRef<BigInt> State);
  Term getContext(const Departure &D);
  /// Whether a node at \p Where covers \p State: one of \p Chosen, or with null
  /// any.
  Term covers(const Site &Where, ArrayRef<Term> State,
              const llvm::SetVector<Node *> *Chosen);
  Satisfiability findGap(Node &N, const Departure &D, Term Context,
                         Valuation &Model);
  bool coverByTerms(Node &N, const Departure &D, Term Context);
  void identifyTwins(const Node &To, Term Context, Term Leads,
                     std::vector<Term> &State);
  /// Widens the node that \p Values lead to, and says in \p Arrival how.
  /// \returns null if they lead nowhere.
  Node *follow(Node &N, const Step &Taken, ArrayRef<Term> Origins,
               Valuation &Values, Domain::Point &Arrival);
  /// \returns whether the sides agreed.
  bool simulate(Node *From, Domain::Point State, Scenario &World,
                unsigned Steps, bool *BreaksFact = nullptr);
  void link(Node &From, Node &To);
  void noteGrowth(Node &N);
  void checkAgreement(Node &N, const Departure &D, Term Context);
  void giveUp(Node &N, StringRef Reason) {
    N.Problem = {Trouble::GaveUp, Reason.str(), describe(N.Where)};
  }

  void propagateFacts(Node &N);
  void checkFactsAtEntry(Node &N);
  void failToRescope(Node &N, Fact &F, StringRef Why);

  /// The nodes that relied on a summary.
  llvm::SetVector<Node *> Callers;
  /// Counts new edges and widenings.
  uint64_t Progress = 0;
  int Rank = 0;
  bool IsSeeding = false;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_PAIRGRAPH_H
