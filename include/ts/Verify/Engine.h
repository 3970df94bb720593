//===- Engine.h - One way to find a proof or a run --------------*- C++ -*-===//
#ifndef TS_VERIFY_ENGINE_H
#define TS_VERIFY_ENGINE_H

#include "ts/Verify/Problem.h"
#include <variant>

namespace ts {
/// An argument that no assertion fails.
struct Proof {
  /// For each loop, by index.
  std::vector<LoopPlan> Plans;
  std::vector<Invariant> Invariants;
  /// Set by an engine that guesses nothing, so that its own work is the check.
  /// The invariants that follow from the ranges are then left out.
  bool IsSelfEvident = false;
  /// The problem whose loops are meant, if the engine has derived its own.
  Problem *About = nullptr;
};

/// The program is safe because this one has been proved so. With none, it is
/// safe because every run has been tried.
struct Reduction {
  std::unique_ptr<Module> Safe;
};

/// The engine has nothing more to try.
struct Exhausted {};
/// The engine has stopped in the middle of a round, and will go on from there.
struct Paused {};
/// Nothing in this round, inputs that seem to fail, or a proof. The schedule
/// checks them.
using Finding = std::variant<std::monostate, Exhausted, Paused, RunInputs,
                             Proof, Reduction>;

/// What one round may spend. It is never time, so that verdicts repeat.
struct Budget {
  /// How many rounds the engine has finished.
  unsigned Round = 0;

  /// \p Base in the first round, and three times more in each after it.
  uint64_t scale(uint64_t Base) const {
    for (unsigned I = 0; I < std::min(Round, 20U); ++I)
      Base *= 3;
    return Base;
  }
  /// For one query, in units of Z3's resource count.
  uint64_t forSolver() const { return scale(20000); }
};

/// The schedule sees the work of solvers and of the problem's terms. An engine
/// reports any other through Problem::charge or Problem::chargeFuel.
class Engine {
public:
  virtual ~Engine() = default;
  virtual Finding attempt(Budget B) = 0;
  /// The least that the next attempt will cost, if that is known.
  virtual Work estimate(Budget) const { return 0; }
};

struct EngineInfo {
  StringRef Name;
  /// Gives null if the engine does not apply to the problem.
  std::unique_ptr<Engine> (*Create)(Problem &);
};

ArrayRef<EngineInfo> getEngines();

#define TS_ENGINE(Name, Create) std::unique_ptr<Engine> Create(Problem &P);
#include "ts/Verify/Engines.def"
} // namespace ts

#endif // TS_VERIFY_ENGINE_H
