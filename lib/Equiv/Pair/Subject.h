//===- Subject.h - One side, made ready for comparing -----------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PAIR_SUBJECT_H
#define TS_LIB_EQUIV_PAIR_SUBJECT_H

#include "Pair/Inlining.h"
#include "ts/Analysis/Loops.h"
#include "ts/IR/Effects.h"
#include "ts/VCGen/SymbolicExecutor.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace ts::equiv {
/// The entry, or a function that could not be inlined. Only slots carry values
/// from one block to another. Its locations are the globals, then its locals.
struct Routine {
  explicit Routine(Function &F) : F(F) {}

  unsigned getNumGlobals() const { return F.getModule().globals().size(); }
  unsigned getNumLocations() const {
    return getNumGlobals() + F.locals().size();
  }
  unsigned locate(const Slot &S) const { return locateSlot(S, F.getModule()); }
  const Slot &getSlot(unsigned Location) const {
    return Location < getNumGlobals() ? *F.getModule().globals()[Location]
                                      : *F.locals()[Location - getNumGlobals()];
  }
  bool hasCutPoints() const {
    return !Nest->loops().empty() || !IsReducible || !SyncPoints.empty();
  }

  Function &F;
  std::unique_ptr<CFG> Graph;
  std::unique_ptr<LoopNest> Nest;
  bool IsReducible = true;
  llvm::SmallPtrSet<const BasicBlock *, 2> SyncPoints;

  /// By block, the locations that can still affect what is observed.
  std::vector<llvm::BitVector> Live;
  /// The globals that matter after it returns.
  llvm::BitVector LiveAtExit;
  /// By id, the instructions that matter.
  llvm::BitVector Needed;
  /// The locations whose values feed a comparison.
  llvm::BitVector Compared;

  /// The globals that a call depends on, and those that it gives back.
  std::vector<const Slot *> Inputs, Outputs;
  bool IsCalled = false;
  /// Whether a call can make an event, or reach what is unsupported.
  bool IsNoisy = false;
};

class Subject {
public:
  /// \p Results are globals of \p Given.
  Subject(const Module &Given, ArrayRef<const Slot *> Results,
          const InliningPlan &Plan, Side Own);

  /// The program as it was given, but with each `havoc` asking the environment.
  const Module &getPlain() const { return *Plain; }
  /// The same, inlined. Globals have the same indices.
  const Module &getFlat() const { return *Flat; }
  /// The entry is the first.
  auto routines() const { return llvm::make_pointee_range(Routines); }
  const Routine &getEntry() const { return *Routines.front(); }
  const Routine &getRoutine(const Function &F) const { return *find(F); }
  ArrayRef<const Slot *> getResults() const { return Results; }
  /// Whether \p S is a global that always holds its initialiser.
  bool isConstant(const Slot &S) const {
    return S.Initializer && !S.isLocal() && !Written[S.getIndex()];
  }

  /// Makes a cut point just before \p I, which is in the entry.
  const BasicBlock *cutBefore(Instruction &I);

private:
  Routine *find(const Function &F) const;
  void analyse();
  bool updateLiveness(Routine &R);
  bool updateLiveness(Routine &R, const BasicBlock &Block);
  void findInterface(Routine &R);

  std::unique_ptr<Module> Plain, Flat;
  std::vector<std::unique_ptr<Routine>> Routines;
  std::vector<const Slot *> Results;
  llvm::BitVector Written;
};

/// What \p I does to the environment, if it calls an intrinsic.
inline std::optional<Effect> getEffect(const Instruction &I) {
  return I.is(Opcode::Call) ? ts::getEffect(*I.getCallee()) : std::nullopt;
}
inline bool asksEnvironment(Effect E) {
  return E.TheKind == Effect::Answer || E.TheKind == Effect::Opaque;
}
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PAIR_SUBJECT_H
