//===- Engine.h - One way to find a proof or a run --------------*- C++ -*-===//
#ifndef TS_VERIFY_ENGINE_H
#define TS_VERIFY_ENGINE_H

#include "ts/Infer/Obligations.h"
#include <variant>

namespace ts {
struct Verification;

/// The problem's program with more checks, such as guessed contracts. The
/// evidence check confirms that it is no more than that, cuts any recursion at
/// the contracts, and proves the result safe; or else tells Engine::learn.
struct Strengthening {
  std::unique_ptr<Module> Program;
};

/// The program is safe because this one has been proved so. With none, it is
/// safe because every run has been tried.
struct Reduction {
  std::unique_ptr<Module> Safe;
};

/// A proof of another kind, which the evidence check for that kind has passed.
struct CheckedProof {
  std::string Certificate;
};

/// The engine has nothing more to try.
struct Exhausted {};
/// The engine has stopped in the middle of a round, and will go on from there.
struct Paused {};
/// Nothing in this round, inputs that seem to fail, or a proof. The schedule
/// checks them.
using Finding = std::variant<std::monostate, Exhausted, Paused, RunInputs,
                             Proof, Strengthening, Reduction, CheckedProof>;

/// The schedule sees the work of solvers and of the problem's terms. An engine
/// reports any other through Problem::charge or Problem::chargeFuel.
class Engine {
public:
  virtual ~Engine() = default;
  virtual Finding attempt(Budget B) = 0;
  /// Called if a Strengthening, in the form \p Checked, was not proved safe.
  virtual Finding learn(Verification & /*Outcome*/, Module & /*Checked*/,
                        Budget) {
    return {};
  }
  /// The least that the next attempt will cost, if that is known.
  virtual Work estimate(Budget) const { return 0; }
};

struct EngineInfo {
  StringRef Name;
  /// Gives null if the engine does not apply to the problem.
  std::unique_ptr<Engine> (*Create)(Problem &);
};

/// An engine that needs to know more than the problem.
struct NamedEngine {
  StringRef Name;
  std::function<std::unique_ptr<Engine>(Problem &)> Create;
};

ArrayRef<EngineInfo> getEngines();

#define TS_ENGINE(Name, Create) std::unique_ptr<Engine> Create(Problem &P);
#include "ts/Verify/Engines.def"
} // namespace ts

#endif // TS_VERIFY_ENGINE_H
