//===- Abstract.cpp - Proofs from ranges alone ----------------------------===//

#include "ts/Verify/Engine.h"

using namespace ts;

namespace {
class AbstractEngine final : public Engine {
public:
  explicit AbstractEngine(Problem &P) : P(P) {}

  Finding attempt(Budget) override {
    for (const Instruction *Assert : P.getFunction().collect(Opcode::Assert))
      if (P.getRanges().canFail(*Assert))
        return Exhausted();
    return Proof{.Plans = std::vector(P.loops().size(), LoopPlan{0, 0}),
                 .IsSelfEvident = true};
  }

private:
  Problem &P;
};
} // namespace

std::unique_ptr<Engine> ts::createAbstractEngine(Problem &P) {
  return P.getObstacle().empty() ? std::make_unique<AbstractEngine>(P)
                                 : nullptr;
}
