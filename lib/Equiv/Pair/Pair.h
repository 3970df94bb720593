//===- Pair.h - The two sides, and what they share --------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_PAIR_H
#define TS_LIB_EQUIV_PAIR_PAIR_H

#include "Pair/Oracle.h"
#include "Pair/Subject.h"
#include "ts/Equiv/Equiv.h"
#include <set>

namespace ts::equiv {

/// An argument of the entries, or a global that some side does not initialise.
struct SharedInput {
  Term Variable;
  /// Null for an argument, and on a side that does not take this global.
  PerSide<const Slot *> Global;
  /// Whether either side can depend on it.
  bool IsLive = true;
};

/// A name with a signature. Events of different kinds differ.
struct EventKind {
  std::string Name;
  std::vector<Sort> Data;
  friend auto operator<=>(const EventKind &A, const EventKind &B) {
    return A.Name != B.Name
               ? A.Name <=> B.Name
               : std::lexicographical_compare_three_way(
                     A.Data.begin(), A.Data.end(), B.Data.begin(), B.Data.end(),
                     [](Sort X, Sort Y) { return X.getKey() <=> Y.getKey(); });
  }
};

/// Two functions that are expected to do the same, and the inputs (arguments,
/// then globals) that they must agree on for that.
struct Counterparts {
  PerSide<const Routine *> Routines;
  std::vector<PerSide<unsigned>> Matched;
  /// Whether those are all their inputs, and they give back the same things.
  bool HaveOneInterface = false;
};

/// As in "hash(3, 4)", or "clock()#0" for the first of a stream.
std::string spellCall(const Symbol &Callee, ArrayRef<std::string> Arguments);

class Pair {
public:
  static Expected<std::unique_ptr<Pair>> create(PerSide<const Module *> Modules,
                                                SolverContext &Solvers,
                                                const Options &Opts);

  /// The arguments come first.
  ArrayRef<SharedInput> inputs() const { return Inputs; }
  /// The variable of an input global.
  Term getInput(Side S, const Slot &Global) const {
    return InputOfGlobal[S][Global.getIndex()];
  }
  /// The integers that the programs mention, and those that they compare with.
  /// Each is in ascending order.
  ArrayRef<BigInt> getConstants() const { return Constants; }
  ArrayRef<BigInt> getLimits() const { return Limits; }
  /// Null if \p R has none.
  const Counterparts *findCounterparts(Side S, const Routine &R) const;

  const EventKind *getEventKind(StringRef Name, ArrayRef<Sort> Data) {
    return &*EventKinds.insert({Name.str(), Data.vec()}).first;
  }
  /// For an `output`, or for a call of an intrinsic that makes an event.
  const EventKind *getEventKind(const Instruction &I);
  const Symbol &getSymbol(const Function &Intrinsic);
  /// Whether an answer of \p Intrinsic can affect what is observed.
  bool matters(const Function &Intrinsic) {
    return Asked.contains(&getSymbol(Intrinsic));
  }
  /// Whether the inputs alone decide what is observed.
  bool isClosed() const { return Asked.empty(); }

  /// Cuts each entry at the first instruction at its place. A graph that was
  /// made before is of no further use.
  Error addSyncPoints(PerSide<SourceLoc> Places);

  std::string describe(Side S, SourceLoc Loc) const;
  std::string describe(Side S, const Routine &R, const BasicBlock &Block) const;
  /// \p T for people. Away from the entry, an input is shown as "old(x)".
  std::string format(Term T, bool IsAtEntry = true);
  /// The input that \p Array is, but for the writes of Options::IsStoredAt; or
  /// null.
  Term findFirstMemory(Term Array) const;

  const Options &Opts;
  PerSide<Subject> Sides;
  Oracle Logic;
  TermBuilder &Terms = Logic.Terms;
  bool UsesBits = false, UsesFloats = false, Multiplies = false, Shifts = false,
       HasWideIndices = false, ComparesUnsigned = false, HasAssumptions = false;
  /// How 32-bit words become 64-bit ones.
  std::vector<Op> Extensions;
  std::vector<std::string> Notes;
  std::vector<PerSide<const BasicBlock *>> SyncPoints;

private:
  Pair(PerSide<const Module *> Modules, const InliningPlan &Plan,
       const PerSide<std::vector<const Slot *>> &Results,
       SolverContext &Solvers, const Options &Opts);
  void findInputs();
  void survey(const Instruction &I);
  void matchRoutines();

  std::vector<SharedInput> Inputs;
  PerSide<std::vector<Term>> InputOfGlobal;
  std::vector<BigInt> Constants{0}, Limits{0};
  std::vector<Counterparts> Matches;
  std::set<EventKind> EventKinds;
  llvm::DenseMap<const Function *, const EventKind *> KindOfIntrinsic;
  llvm::DenseMap<const Function *, const Symbol *> SymbolOfIntrinsic;
  llvm::DenseSet<const Symbol *> Asked;
};

} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_PAIR_H
