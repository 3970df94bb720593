//===- Result.cpp - The outcome of one check ------------------------------===//

#include "ts/Report/Result.h"

using namespace ts;

StringRef ts::getName(Verdict V) {
  static constexpr StringRef Names[] = {"satisfies", "violates", "unknown",
                                        "error"};
  return Names[static_cast<int>(V)];
}

ExitStatus ts::getExitStatus(Verdict V, bool IsBounded) {
  if (V == Verdict::Error || V == Verdict::Violates)
    return V == Verdict::Error ? ExitStatus::BadInput : ExitStatus::Violation;
  return V == Verdict::Unknown || IsBounded ? ExitStatus::Unknown
                                            : ExitStatus::Holds;
}

void CheckResult::addProof(const CheckResult &Part) {
  assert(Answer == Verdict::Satisfies && Part.Answer == Answer &&
         "only proofs add up");
  if (Part.IsBounded && !std::exchange(IsBounded, true))
    Reason = Part.Reason;
  llvm::append_range(Loops, Part.Loops);
  llvm::append_range(Statistics, Part.Statistics);
  for (const std::string &Name : Part.Externals)
    if (!llvm::is_contained(Externals, Name))
      Externals.push_back(Name);
  for (const Diagnostic &D : Part.Problems)
    if (!std::ranges::count(Problems, D.getSummary(), &Diagnostic::getSummary))
      Problems.push_back(D);
}

CheckResult ts::makeErrorResult(StringRef File, StringRef Property,
                                std::vector<Diagnostic> Problems) {
  CheckResult R{File.str(), Property.str(), Verdict::Error};
  R.Reason = Problems.front().getSummary();
  R.Problems = std::move(Problems);
  return R;
}

Verdict ts::combineVerdicts(ArrayRef<CheckResult> Results) {
  ExitStatus Worst = ExitStatus::Holds;
  for (const CheckResult &R : Results)
    Worst = worstOf(Worst, R.getExitStatus());
  return Worst == ExitStatus::Holds       ? Verdict::Satisfies
         : Worst == ExitStatus::Violation ? Verdict::Violates
         : Worst == ExitStatus::Unknown   ? Verdict::Unknown
                                          : Verdict::Error;
}

StringRef ts::findReason(ArrayRef<CheckResult> Results) {
  for (const CheckResult &R : Results)
    if (!R.Reason.empty())
      return R.Reason;
  return "";
}

void Tally::add(Verdict V, bool IsBounded) {
  ++(V == Verdict::Error      ? Errors
     : V == Verdict::Violates ? Violated
     : V == Verdict::Unknown  ? Unknown
     : IsBounded              ? Bounded
                              : Satisfied);
}

ExitStatus Tally::getExitStatus() const {
  return ts::getExitStatus(Errors     ? Verdict::Error
                           : Violated ? Verdict::Violates
                           : Unknown  ? Verdict::Unknown
                                      : Verdict::Satisfies,
                           Bounded > 0);
}
