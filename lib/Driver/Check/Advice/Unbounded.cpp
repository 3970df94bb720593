//===- Unbounded.cpp - Proving that no bound holds ------------------------===//

// Take a ray of inputs, `start + k * direction` for each natural k. If every
// one of them passes -pre, and no run ends before its steps have reached k,
// then no bound holds. That is an ordinary question of safety. With no
// direction it says that the run from the start never ends.

#include "Advice.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

namespace {
struct Ray {
  /// What a direction leaves out is 0.
  const RunInputs &Start;
  RunInputs Direction;
};

/// What stands in for the steps, and must reach k.
enum class Measure { Steps, PowerOfSteps };
} // namespace

static BigInt getValue(const RunInputs &Inputs, const Slot &S) {
  return Inputs.find(S) ? *Inputs.find(S) : BigInt();
}

static std::unique_ptr<Module> claimGrowth(const Module &Program, const Ray &R,
                                           Measure How) {
  // Enough for a loop that multiplies by ten.
  constexpr int Base = 16;
  std::unique_ptr<Module> M = Program.clone();
  Function &F = M->getEntry();
  inlineCalls(F);
  for (Instruction *Assume : F.collect(Opcode::Assume)) {
    IRBuilder::before(*Assume).createAssert(Assume->getOperand(0), "");
    Assume->erase();
  }

  SmallVector<Slot *> Globals(M->globals());
  IRBuilder B = IRBuilder::atStart(F.getEntryBlock());
  Value *K = B.createLoad(M->createGlobal(Type::getInt(), "ray.index"));
  B.createAssume(B.createOp(Op::Ge, {K, B.getInt(0)}));
  for (Slot *S : Globals) {
    if (!S->isInput())
      continue;
    Value *V = B.getInt(getValue(R.Start, *S));
    if (const BigInt *Slope = R.Direction.find(*S))
      V = B.createOp(Op::Add, {V, B.createOp(Op::Mul, {K, B.getInt(*Slope)})});
    B.createStore(S, V);
  }

  Slot *Reach = M->createShadow(Type::getInt(), "ray.reach", 1);
  for (Instruction *Step : F.collect(Opcode::Step)) {
    B = IRBuilder::before(*Step);
    Value *Before = B.createLoad(Reach);
    B.createStore(Reach, How == Measure::Steps
                             ? B.createOp(Op::Add, {Before, B.getInt(1)})
                             : B.createOp(Op::Mul, {Before, B.getInt(Base)}));
  }
  for (Instruction *Exit : F.collect(std::mem_fn(&Instruction::isExit))) {
    B = IRBuilder::before(*Exit);
    B.createAssert(B.createOp(Op::Ge, {B.createLoad(Reach), K}), "");
  }
  return M;
}

/// Whether a few runs along \p R get ever longer, or too long to follow.
static bool seemsToGrow(const Module &M, Interpreter &Machine, const Ray &R) {
  constexpr uint64_t MaxSteps = 20000;
  uint64_t Before = 0;
  for (int K : {0, 15, 255, 4095}) {
    RunInputs Inputs;
    for (const Slot *S : M.globals())
      Inputs.set(*S, getValue(R.Start, *S) + getValue(R.Direction, *S) * K);
    RunResult Run =
        Machine.run(Inputs, {.MaxSteps = MaxSteps, .IsReplay = true});
    if (Run.End == RunEnd::AssumptionFailed ||
        (Run.End <= RunEnd::Aborted && Run.Steps <= Before))
      return false;
    Before = Run.Steps;
  }
  return true;
}

/// No direction; each input alone, in either sense; and all of them, outwards.
static std::vector<Ray> listRays(const Module &M, const RunInputs &Start) {
  constexpr size_t MaxRays = 64;
  std::vector<Ray> Rays{{Start}};
  Ray Outwards{Start};
  for (const Slot *S : M.globals()) {
    if (!S->isInput() || !Start.find(*S) || Rays.size() > MaxRays)
      continue;
    BigInt Size = std::max(Start.find(*S)->abs(), BigInt(1000));
    for (const BigInt &Slope : {Size, -Size})
      Rays.emplace_back(Ray{Start}).Direction.set(*S, Slope);
    Outwards.Direction.set(*S, *Start.find(*S));
  }
  Rays.push_back(std::move(Outwards));
  return Rays;
}

bool ts::proveUnbounded(const Inquiry &Q, const RunInputs &Long,
                        unsigned Rounds) {
  unsigned ProofsLeft = 4;
  const Module &M = *Q.P.IR;
  Interpreter Machine(M);
  for (const Ray &R : listRays(M, Long)) {
    if (!seemsToGrow(M, Machine, R))
      continue;
    for (Measure How : {Measure::Steps, Measure::PowerOfSteps})
      if (Q.verify(*claimGrowth(M, R, How), Rounds).Answer ==
          Verification::Safe)
        return true;
    if (--ProofsLeft == 0)
      break;
  }
  return false;
}
