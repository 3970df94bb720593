//===- Product.h - Both sides as one program, in formulas -------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_PRODUCT_H
#define TS_LIB_EQUIV_PROOF_PRODUCT_H

#include "Pair/Step.h"
#include "Proof/Strategies.h"

namespace ts::equiv {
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
  std::shared_ptr<const Step> General;
  std::deque<Fact> Facts;
  std::map<uint32_t, Node *> Cases;
};

/// A step from the states that an invariant allows at a site.
struct Departure {
  Site &From;
  /// The site's variables, as far as the invariant leaves them free, and what
  /// else it says of them.
  std::vector<Term> State;
  Term Known;
  std::shared_ptr<const Step> Taken;

  ArrayRef<Term> getOrigins() const {
    return ArrayRef(State).take_front(From.In.NumKept);
  }
};

/// The scopes and sites of a pair, made on demand, and the formulas that an
/// invariant at each must satisfy. It holds no invariant and proves nothing:
/// the search and the evidence check both build on it.
class Product {
public:
  /// Whether the invariant of a site holds of a state.
  using Invariants = function_ref<Term(const Site &, ArrayRef<Term> State)>;

  /// One that \p IsShown has formulas fit for people, and edges to the end.
  Product(Pair &P, Strategy How, bool IsShown = false);
  Product(const Product &) = delete;
  virtual ~Product() = default;

  /// If given, \p Rename is applied to what the patched side starts from.
  Departure depart(Site &From, const Conjunction &Known,
                   Substitution *Rename = nullptr);
  /// All that may be assumed of \p D. \p Summaries is asked about the ends of
  /// callees' scopes.
  Term getContext(const Departure &D, Invariants Summaries);
  /// Between them, the runs of \p D that come to none of \p Targets in a state
  /// that \p Covers allows there.
  std::vector<Term> getGaps(const Departure &D, ArrayRef<const Site *> Targets,
                            Invariants Covers);
  /// The same runs, in as few queries as is wise.
  std::vector<Term> batch(ArrayRef<Term> Gaps);
  /// The premise and the facts.
  Term getGivens(const Site &Where, bool WithAssertions = true);

  const Step &getGeneralStep(Site &Where);
  /// The same step, from the states that \p Known allows.
  Departure departInGeneral(Site &From, Term Known);
  /// Whether \p Taken leads to \p To. \p State gets what \p To starts with,
  /// after the origins that it already holds.
  Term leadsTo(const Step &Taken, const Site &To, std::vector<Term> &State);
  std::vector<Term> getOrigins(const Site &Where) const {
    return ArrayRef(Where.In.Origins).take_front(Where.In.NumKept);
  }
  /// \p T, which is over the variables of \p Where, in \p State.
  Term instantiate(Term T, const Site &Where, ArrayRef<Term> State) {
    return T->isConstant()
               ? T
               : Substitution(Terms, Where.Words.Variables, State)(T);
  }
  std::string describe(const Site &Where) const;

  Pair &P;
  TermBuilder &Terms = P.Terms;
  const Strategy How;
  const bool IsShown;
  /// The entry of the programs is the first.
  std::deque<Site> Sites;

protected:
  Site &getSite(Scope &In, PerSide<const BasicBlock *> At, Backlog Waiting);
  /// Called for each site but the first, once it has its variables.
  virtual void noteSite(Site &) {}

private:
  Scope &openCallees(PerSide<const Routine *> Routines);
  Site &open(Scope &In);
  void addVariables(Site &Where, Side S);
  SliceStart getStart(const Site &Where, Side S, ArrayRef<Term> State);
  Step execute(const Site &Where, ArrayRef<Term> State, Substitution *Rename);
  Term summarise(const Step &Taken, Invariants Summaries);
  Term summarise(Scope &Callees, PerSide<const Slice::Call *> Calls,
                 Invariants Summaries);

  std::deque<Scope> Scopes;
  using SiteKey = std::tuple<Scope *, PerSide<const BasicBlock *>, Backlog>;
  std::map<SiteKey, Site *> SitesByKey;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_PRODUCT_H
