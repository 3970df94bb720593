//===- Guidance.h - The pair graph under a supervisor -----------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_INTERACTIVE_GUIDANCE_H
#define TS_LIB_EQUIV_INTERACTIVE_GUIDANCE_H

#include "Search.h"
#include "ts/Equiv/Supervisor.h"

namespace ts::equiv {
/// Builds the pair graph one visit at a time, recording each in the trace tree
/// and following the decisions made there.
class Guidance {
public:
  /// \p Proof is a strategy that is known to work, if any is.
  Guidance(Pair &P, Replayer &Judge, std::optional<Strategy> Proof);
  /// \p Unguided is what was found without help.
  Result run(Result Unguided);

private:
  using Action = std::function<void()>;

  void start(std::optional<Strategy> How);
  void drainWorklist();
  void visit(Node &N, Priority Urgency);
  /// Gives the supervisor a turn, with the clock stopped. With a \p Question,
  /// that lasts until it is answered.
  void pause(TraceItem *Question = nullptr);
  /// \returns whether to go on.
  bool askAtEnd();
  Result conclude(Result Unguided);
  /// The facts that nothing before them establishes, as one for each site.
  std::vector<StatedCondition> listFacts(Fact::Kind Kind);
  std::optional<Example> findRunWithinFacts();

  // The parts of a visit's item.
  void showDomain(TraceItem &Visit, Node &N);
  void showFacts(TraceItem &Visit, Node &N);
  void showExits(TraceItem &Visit, Node &N);
  void showWorklist(TraceItem &Visit);
  void offerRefinement(TraceItem &Visit, Node &N);
  void askAboutDifference(TraceItem &Visit, Node &N);
  void askAboutDesync(TraceItem &Visit, Node &N, Node &Next);
  void offerSyncPoints(TraceItem &Question);

  /// A choice that answers \p Question with \p Act.
  void addAnswer(TraceItem &Question, const Twine &Label, Action Act);
  /// Has \p Act run at the next visit to \p N.
  void queueAtNode(Node &N, Action Act);
  /// Refuses a fact that contradicts what is known at \p N.
  void impose(Node &N, Fact::Kind Kind, Term Holds, bool IsDropped = false);
  Term avoids(Node &N, const Node &Next);
  std::string format(const Site &Where, Term T) {
    return P.format(T, Where.IsEntry);
  }

  Pair &P;
  TermBuilder &Terms = P.Terms;
  Replayer &Judge;
  Supervisor &Guide = *P.Opts.Guide;
  std::optional<PairGraph> Graph;
  /// What is to be done before a node is picked, once its domain is assumed,
  /// and once an exit from it is too.
  std::vector<Action> QueueActions;
  std::map<Node *, std::vector<Action>> NodeActions;
  std::multimap<std::pair<Node *, Node *>, Action> EdgeActions;
  /// The questions that are settled: an edge, or with null a difference.
  std::set<std::pair<const Site *, const Site *>> Settled;
  unsigned NumVisits = 0, NumEnds = 0;
};

/// The pair graph in DOT.
std::string drawGraph(PairGraph &Graph);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_INTERACTIVE_GUIDANCE_H
