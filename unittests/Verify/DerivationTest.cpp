//===- DerivationTest.cpp - A derived program hides no failure ------------===//

#include "ts/Frontend/SimpleC/SimpleC.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Verify/Verify.h"
#include "gtest/gtest.h"

using namespace ts;

/// Counts down from \p Most or less, and asserts \p Claim of the sum of the
/// steps.
static std::unique_ptr<Module> lowerCounter(int Most,
                                            const std::string &Claim) {
  std::string Text = R"(
    int count(int n) {
      int r; r = 0;
      if (n > 0) { r = count(n - 1); r = r + 2; }
      return r;
    }
    int main(int n) {
      int r;
      assume n >= 0 && n <= )" +
                     std::to_string(Most) + "; r = count(n); assert " + Claim +
                     "; return 0; }";
  std::unique_ptr<Module> M = llvm::cantFail(
      simplec::lower(llvm::cantFail(SourceFile::create("s.c", Text)), {}));
  M->setEntry(*M->findFunction("main"));
  return M;
}

static Verification verifyBy(const Module &M, EngineInfo Engine) {
  SolverContext Solvers;
  return verify(M, Solvers, {.Engines = Engine, .MaxRounds = 2});
}

static constexpr EngineInfo Inlining{"inlining", createInliningEngine},
    Summaries{"summaries", createSummariesEngine};

TEST(DerivationTest, UnfoldingFindsTheFailureAtEachDepthAndNoOther) {
  for (int Depth = 0; Depth <= 7; ++Depth)
    EXPECT_EQ(verifyBy(*lowerCounter(5, "r != " + std::to_string(2 * Depth)),
                       Inlining)
                  .Answer,
              Depth <= 5 ? Verification::Unsafe : Verification::Safe)
        << Depth;
}

TEST(DerivationTest, UnfoldingProvesNothingOfDeeperCalls) {
  EXPECT_EQ(verifyBy(*lowerCounter(1000000, "r != 1000000"), Inlining).Answer,
            Verification::Unknown);
}

TEST(DerivationTest, SummariesProveWhatHoldsAtAnyDepthAndNoMore) {
  EXPECT_EQ(verifyBy(*lowerCounter(1000000, "r == 2 * n"), Summaries).Answer,
            Verification::Safe);
  // Each sample run keeps this.
  EXPECT_EQ(verifyBy(*lowerCounter(1000000, "r != 1000000"), Summaries).Answer,
            Verification::Unknown);
}

namespace {
/// Offers what the `inlining` engine derives, after a change to it.
class TamperingEngine final : public Engine {
public:
  explicit TamperingEngine(Problem &P) : Honest(createInliningEngine(P)) {}
  Finding attempt(Budget B) override {
    Finding Found = Honest->attempt(B);
    for (Function *F : std::get<Strengthening>(Found).Program->functions())
      for (Instruction *I :
           F->collect([](const Instruction &) { return true; }))
        Tamper(*I);
    return Found;
  }
  static inline std::function<void(Instruction &)> Tamper;

private:
  std::unique_ptr<Engine> Honest;
};
} // namespace

static Verification verifyTampered(const Module &M,
                                   std::function<void(Instruction &)> Tamper) {
  TamperingEngine::Tamper = std::move(Tamper);
  return verifyBy(M, {"tampering", [](Problem &P) -> std::unique_ptr<Engine> {
                        return std::make_unique<TamperingEngine>(P);
                      }});
}

TEST(DerivationTest, AProgramThatIsSafeForOtherReasonsIsRefused) {
  EXPECT_EQ(
      verifyTampered(*lowerCounter(1, "r != 4"), [](Instruction &) {}).Answer,
      Verification::Safe);

  auto ExpectRefusal = [](const Verification &V) {
    EXPECT_EQ(V.Answer, Verification::Unknown);
    EXPECT_TRUE(StringRef(V.Reason).ends_with(
        "a derived program did not pass its check"))
        << V.Reason;
  };
  // Calls that nest too deeply are dropped in silence.
  ExpectRefusal(
      verifyTampered(*lowerCounter(100, "r != 200"), [](Instruction &I) {
        if (I.is(AssertKind::Depth))
          I.erase();
      }));
  ExpectRefusal(verifyTampered(*lowerCounter(1, "r != 2"), [](Instruction &I) {
    if (IRBuilder B = IRBuilder::before(I); I.is(Opcode::Call))
      B.createAssume(B.getBool(false));
  }));
  ExpectRefusal(verifyTampered(*lowerCounter(1, "r != 2"), [](Instruction &I) {
    if (I.is(Op::Add))
      I.operands()[1] = IRBuilder::before(I).getConstant(I.getType(), 3);
  }));
}
