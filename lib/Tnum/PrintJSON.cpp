//===- PrintJSON.cpp - Results as JSON ------------------------------------===//

#include "ts/Support/Text.h"
#include "ts/Tnum/Printing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <cmath>

using namespace ts;
using namespace ts::tnum;
using JSON = llvm::json::OStream;

static constexpr size_t MaxMembersInJSON = 256;

static void printLine(raw_ostream &OS, function_ref<void(JSON &)> Fields) {
  JSON J(OS);
  J.object([&] { Fields(J); });
  OS << '\n';
}

static void printStep(JSON &J, const Step &S) {
  J.attribute("expression", S.Text);
  J.attribute("width", S.Result.getWidth());
  J.attribute("result", toString(S.Result));
  J.attribute(
      "member_count",
      (BigInt(!S.Result.isEmpty()) << countUnknownBits(S.Result)).toString());
  J.attributeArray("members", [&] {
    for (MachineWord X : listMembers(S.Result, MaxMembersInJSON))
      J.value(llvm::utostr(X.getUnsigned()));
  });
  using Value = llvm::json::Value;
  bool IsLossy = S.Best && *S.Best != S.Result;
  J.attribute("best", S.Best ? Value(toString(*S.Best)) : nullptr);
  J.attribute("optimal", S.Best ? Value(!IsLossy) : nullptr);
  J.attribute("exact", IsLossy  ? false
                       : S.Real ? Value(S.Real->isExact())
                                : nullptr);
  if (!S.Real)
    return;
  J.attribute("occurring_count", llvm::utostr(S.Real->Values.size()));
  J.attributeArray("occurring", [&] {
    for (uint64_t X : ArrayRef(S.Real->Values).take_front(MaxMembersInJSON))
      J.value(llvm::utostr(X));
  });
}

void tnum::printJSON(const Calculation &C, raw_ostream &OS) {
  printLine(OS, [&](JSON &J) {
    if (!C.Test) {
      printStep(J, C.Steps.back());
    } else {
      J.attribute("expression",
                  toString(C.Test->Part) + " <= " + toString(C.Test->Whole));
      J.attribute("width", C.Test->Part.getWidth());
      J.attribute("holds", !C.Test->Outsider);
      if (C.Test->Outsider)
        J.attribute("outsider", llvm::utostr(C.Test->Outsider->getUnsigned()));
    }
    J.attributeArray("steps", [&] {
      for (const Step &S : ArrayRef(C.Steps).drop_back(C.Test ? 0 : 1))
        J.object([&] { printStep(J, S); });
    });
  });
}

void tnum::printJSON(const Theory &T, const Lemma &L, const Outcome &Result,
                     raw_ostream &OS) {
  printLine(OS, [&](JSON &J) {
    J.attribute("operator", L.Subject);
    J.attribute("lemma", L.Name);
    J.attribute("statement", getRefuted(L, Result).Statement);
    J.attribute("width", T.Width);
    J.attribute("verdict", getName(Result.Answer));
    J.attributeBegin("seconds");
    J.rawValue(
        [&](raw_ostream &Raw) { Raw << llvm::format("%.3f", Result.Seconds); });
    J.attributeEnd();
    if (!Result.Reason.empty())
      J.attribute("reason", Result.Reason);
    if (!Result.Counterexample.empty())
      J.attributeObject("counterexample", [&] {
        for (auto [Exhibit, Value] :
             llvm::zip(getRefuted(L, Result).Exhibits, Result.Counterexample))
          J.attribute(Exhibit.Name, Value);
      });
  });
}

void tnum::printJSON(const CheckedFunction &F, raw_ostream &OS) {
  printLine(OS, [&](JSON &J) {
    J.attribute("operator", toUTF8(F.Name));
    J.attribute("verdict",
                F.Is == CheckedFunction::Skipped ? "skipped" : "unknown");
    J.attribute("reason", toUTF8(F.Reason));
  });
}

static void printMargin(JSON &J, const Margin &M) {
  J.attribute("margin", M.Excess);
  J.attribute("verdict", getName(M.Bound));
  J.attributeObject("witness", [&] {
    J.attribute("a", toString(M.A));
    J.attribute("b", toString(M.B));
    J.attribute("result", toString(M.Result));
  });
  J.attribute("pairs", M.countPairs().toString());
  J.attribute("pairs_without_excess", M.countPairs(0).toString());
  J.attribute("mean_excess", M.getMeanExcess());
  J.attributeObject("histogram", [&] {
    for (const auto &[Excess, Count] : M.Histogram)
      J.attribute(llvm::itostr(Excess), Count.toString());
  });
}

void tnum::printJSON(const MarginReport &Report, raw_ostream &OS) {
  printLine(OS, [&](JSON &J) {
    J.attribute("operator", getName(Report.Subject));
    J.attribute("width", Report.WithOverflow.A.getWidth());
    J.attributeObject("with_overflow",
                      [&] { printMargin(J, Report.WithOverflow); });
    J.attributeObject("without_overflow",
                      [&] { printMargin(J, Report.WithoutOverflow); });
  });
}

static void printScore(JSON &J, const PrecisionReport &Report, const Score &S) {
  J.attribute("name", S.Name);
  J.attribute("optimal", S.Optimal);
  J.attribute("lost_bits", S.LostBits);
  J.attribute("unsound", S.Unsound);
  if (Report.ComparesVariants) {
    J.attribute("tighter", S.Tighter);
    J.attribute("looser", S.Looser);
    J.attribute("incomparable", S.Incomparable);
    J.attribute("beaten", S.Beaten);
  }
  if (Report.Options.ChecksMonotonicity)
    J.attribute("not_monotone", S.NotMonotone);
  if (Report.Options.Samples)
    J.attribute("nanoseconds", std::lround(S.Nanoseconds));
}

void tnum::printJSON(const PrecisionReport &Report, raw_ostream &OS) {
  printLine(OS, [&](JSON &J) {
    J.attribute("operator", getName(Report.Options.Subject));
    J.attribute("width", Report.Options.Width);
    J.attribute("sampled", Report.Options.Samples != 0);
    J.attribute("inputs", Report.Inputs);
    if (Report.Options.Subject == Operator::Subset) {
      J.attribute("holds", Report.Inhabited);
    } else {
      J.attribute("exact", Report.Exact);
      J.attribute("not_empty", Report.Inhabited);
    }
    J.attributeArray("variants", [&] {
      for (const Score &S : Report.Scores)
        J.object([&] { printScore(J, Report, S); });
    });
  });
}
