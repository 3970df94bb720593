//===- Lockstep.cpp - Noninterference, loop by loop -----------------------===//

#include "ts/Equiv/Lockstep.h"
#include "Search.h"

using namespace ts;
using namespace ts::equiv;

namespace {
class LockstepEngine final : public Engine {
public:
  using Cloner = std::function<std::unique_ptr<Module>()>;
  LockstepEngine(Problem &Host, const Module &Composed, Cloner Clone,
                 const PolicyOptions &Policies, bool WantsCertificate)
      : Host(Host), Composed(Composed), Clone(std::move(Clone)),
        Policies(Policies),
        Question{.Limit = Host.Limit, .WantsCertificate = WantsCertificate} {}
  Finding attempt(Budget B) override;

private:
  bool prepare();
  Finding translate(const Example &Difference) const;

  Problem &Host;
  const Module &Composed;
  Cloner Clone;
  const PolicyOptions &Policies;
  Options Question;
  std::unique_ptr<Pair> Twins;
  std::optional<Replayer> Judge;
  std::optional<Search> Comparison;
};
} // namespace

bool LockstepEngine::prepare() {
  std::unique_ptr<Module> First = Clone();
  Twin Second = llvm::cantFail(createTwin(*First, Policies));
  Question.Results.emplace();
  for (const Leftover &Left : Second.Leftovers) {
    std::string Name = Left.Observed->getName().str();
    Question.Results->push_back({Name, Name});
  }
  // Loops that nest too deeply are left to the other engines.
  if (llvm::errorToBool(Pair::create({First.get(), Second.Program.get()},
                                     Host.Solvers, Question)
                            .moveInto(Twins)))
    return false;
  Comparison.emplace(*Twins, Judge.emplace(*Twins));
  return true;
}

/// The inputs on which the composed program fails, if there are any.
Finding LockstepEngine::translate(const Example &Difference) const {
  constexpr uint64_t Fuel = 1 << 25;
  Interpreter Machine(Composed);
  // Only the second run is asked for an output that the other lacks.
  for (bool Swaps : {false, true}) {
    RunInputs Inputs;
    for (const NamedValue &Input : Difference.Inputs) {
      StringRef Name = Input.Name, Plain = Name.rtrim(TwinSuffix);
      const Slot *Other = Composed.findGlobal(
          Name == Plain ? (Name + TwinSuffix).str() : Plain.str());
      if (const Slot *S = Swaps && Other ? Other : Composed.findGlobal(Name))
        Inputs.set(*S, Input.Value);
    }
    Inputs.set(*Composed.findGlobal(ComparedOutput),
               BigInt::fromUnsigned(Difference.NumSkipped +
                                    Difference.Mismatch.value_or(0)));
    if (Machine
            .run(Inputs, {.Fuel = Fuel, .Limit = Host.Limit, .IsReplay = true})
            .End == RunEnd::AssertionFailed)
      return Inputs;
  }
  return Exhausted();
}

Finding LockstepEngine::attempt(Budget B) {
  // Setting it up costs more than most programs need in all.
  if (B.Round == 0)
    return {};
  if (!Comparison && !prepare())
    return Exhausted();
  if (Comparison->takeTurn(B.Round))
    return Paused();
  const Result &Found = Comparison->Found;
  if (Found.Answer == Verdict::Equivalent)
    return CheckedProof{Found.Certificate};
  if (Found.Difference)
    return translate(*Found.Difference);
  return B.Round < Search::AllRounds ? Finding() : Exhausted();
}

NamedEngine
equiv::getLockstepEngine(const Module &Composed,
                         std::function<std::unique_ptr<Module>()> Clone,
                         const PolicyOptions &Policies, bool WantsCertificate) {
  return {"lockstep", [=, &Composed, &Policies](Problem &Host) {
            return std::make_unique<LockstepEngine>(Host, Composed, Clone,
                                                    Policies, WantsCertificate);
          }};
}
