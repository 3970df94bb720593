//===- Equiv.cpp - Can an observer tell two programs apart? ---------------===//

#include "Conditions/Conditions.h"
#include "Conditions/Threshold.h"
#include "Interactive/Guidance.h"
#include "Testing/Footprint.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;
using namespace ts::equiv;

StringRef equiv::getName(Verdict V) {
  static constexpr const char *Names[] = {"equivalent", "conditional",
                                          "different", "unknown"};
  return Names[static_cast<int>(V)];
}

std::string NamedValue::spell() const {
  if (!Text.empty())
    return Text;
  std::string Plain = describeValue(Ty, Value);
  return Ty.isArray() && Value.isNumber() ? "[else: " + Plain + "]" : Plain;
}

static Result decide(Pair &P, Replayer &Judge,
                     std::optional<Strategy> &Winner) {
  Search Attempt(P, Judge);
  Result Found = Attempt.run(Search::AllRounds);
  Winner = Attempt.Winner;
  if (Found.Answer != Verdict::Different || !P.Opts.InfersCondition)
    return Found;
  inferCondition(P, Judge, Attempt.Witness, Found);
  // Such a condition may only say how far the loops were unrolled.
  if (Found.Conditions.empty() ||
      (Found.Method == "unrolling" && !Found.Conditions.front().IsExact))
    inferThreshold(P, Judge, Attempt.Witness, Found);
  if (!Found.Conditions.empty())
    Found.NoCondition.clear();
  else if (Found.NoCondition.empty())
    Found.NoCondition =
        P.Logic.Limit.hasPassed()
            ? "the time ran out"
            : "none that is short enough to read could be proved";
  return Found;
}

static void reviewExamples(Result &Found, const Options &Opts) {
  if (Found.Agreement)
    Opts.ReviewExample(*Found.Agreement);
  if (std::string Doubt =
          Found.Difference ? Opts.ReviewExample(*Found.Difference) : "";
      !Doubt.empty())
    Found = {.Unsound = Found.Unsound, .Reason = Doubt, .Notes = Found.Notes};
}

Expected<Result> equiv::compare(const Module &OriginalProgram,
                                const Module &PatchedProgram,
                                SolverContext &Solvers, const Options &Opts) {
  Expected<std::unique_ptr<Pair>> Created =
      Pair::create({&OriginalProgram, &PatchedProgram}, Solvers, Opts);
  if (!Created)
    return Created.takeError();
  Pair &P = **Created;
  Replayer Judge(P);
  std::optional<Strategy> Winner;
  // The supervised run needs time of its own.
  if (Opts.Guide)
    P.Logic.Limit = shortenDeadline(Opts.Limit, 0.5);
  Result Found = decide(P, Judge, Winner);
  P.Logic.Limit = Opts.Limit;
  if (Opts.Guide)
    Found = Guidance(P, Judge, Winner).run(std::move(Found));

  if (Opts.MayBeOutOfBounds && Found.Answer == Verdict::Equivalent)
    llvm::append_range(Found.Notes, noteLoneReads(P));
  if (P.HasAssumptions && (Found.Answer == Verdict::Equivalent ||
                           Found.Answer == Verdict::Conditional))
    Found.Notes.emplace_back("runs that break a precondition or an 'assume' of "
                             "either side are left out");
  llvm::append_range(Found.Notes, P.Notes);
  llvm::append_range(Found.Unsound, Opts.Unsound);
  if (!Found.Unsound.empty() && (Found.Answer == Verdict::Equivalent ||
                                 Found.Answer == Verdict::Conditional)) {
    Found.Tentative = std::exchange(Found.Answer, Verdict::Unknown);
    Found.Reason = "an unsound option took effect";
    Found.Certificate.clear();
  }
  if (Opts.ReviewExample)
    reviewExamples(Found, Opts);
  return Found;
}
