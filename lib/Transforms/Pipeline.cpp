//===- Pipeline.cpp - Passes in order, and what they did ------------------===//

#include "ts/Transforms/Pipeline.h"
#include "ts/IR/TextFormat.h"
#include "ts/IR/Verifier.h"
#include "ts/Support/Text.h"
#include "llvm/Support/Format.h"

using namespace ts;
using llvm::createStringError;

std::string PipelineStep::getSpelling() const {
  return Parameter ? Which->Name + "<" + std::to_string(*Parameter) + ">"
                   : Which->Name;
}

static Error rejectPass(StringRef Word) {
  StringRef Nearest;
  unsigned Least = std::max<size_t>(Word.size() / 3, 2) + 1;
  for (const Pass &P : getPasses()) {
    StringRef Written = P.Parameter ? Word.split('<').first : Word;
    // The name of a policy stands for its pass.
    unsigned Distance = P.Instruments && P.Instruments->Name == Written
                            ? 0
                            : Written.edit_distance(P.Name, true, Least);
    if (Distance < Least) {
      Least = Distance;
      Nearest = P.Name;
    }
  }
  return createStringError("unknown pass " + quote(Word) + "; " +
                           (Nearest.empty()
                                ? "-print-passes lists them"
                                : "did you mean " + quote(Nearest) + "?"));
}

static Expected<PipelineStep> parseStep(StringRef Word) {
  if (const Pass *Plain = findPass(Word))
    return PipelineStep{Plain};
  auto [Name, Number] = Word.split('<');
  const Pass *Which = findPass(Name);
  if (!Which || Name == "print")
    return rejectPass(Word);
  if (!Which->Parameter)
    return createStringError("the pass " + quote(Name) + " takes no parameter");
  uint64_t Parameter = 0;
  if (!Number.consume_back(">") || Number.getAsInteger(10, Parameter))
    return createStringError("the pass " + quote(Name) +
                             " takes a natural number, as in " + Name +
                             "<3>, not " + quote(Word));
  return PipelineStep{Which, Parameter};
}

Expected<std::vector<PipelineStep>>
ts::parsePipeline(ArrayRef<std::string> Words) {
  std::vector<PipelineStep> Steps;
  for (StringRef Word : Words) {
    Word = Word.trim();
    if (Word == VerifyPipeline)
      for (const Pass &Step : getVerifyPipeline())
        Steps.push_back({&Step});
    else if (Error E = Word.empty()
                           ? Error::success()
                           : parseStep(Word).moveInto(Steps.emplace_back()))
      return E;
  }
  return Steps;
}

namespace {
/// How many there are of each thing in a module, by its name in the plural.
using Census = std::map<std::string, int64_t>;

/// What passes have added and removed, in the manner of LLVM's statistics.
class Statistics {
public:
  void add(StringRef PassName, const Census &Before, Census After);
  void print(raw_ostream &OS) const;

private:
  std::map<std::pair<std::string, std::string>, int64_t> Counts;
};
} // namespace

static Census takeCensus(const Module &M) {
  static constexpr StringRef Mnemonics[] = {
      "",
      "",
#define TS_INSTRUCTION(Id, Mnemonic, Variants) Mnemonic,
#include "ts/IR/Instructions.def"
  };
  Census Counts;
  for (const Slot *S : M.globals())
    ++Counts[S->isShadow() ? "shadows" : "globals"];
  for (const Function *F : M.functions()) {
    ++Counts["functions"];
    Counts["locals"] += F->locals().size();
    Counts["blocks"] += F->blocks().size();
    for (const BasicBlock *Block : F->blocks())
      for (const Instruction &I : *Block) {
        StringRef Word = I.is(Opcode::Apply)
                             ? getName(I.getOp())
                             : Mnemonics[llvm::to_underlying(I.getOpcode())];
        if (!Word.empty())
          ++Counts[quote(Word) + " instructions"];
      }
  }
  return Counts;
}

void Statistics::add(StringRef PassName, const Census &Before, Census After) {
  for (const auto &[Things, Count] : Before)
    After[Things] -= Count;
  for (const auto &[Things, Growth] : After)
    if (Growth != 0)
      Counts[{PassName.str(), Things + (Growth > 0 ? " added" : " removed")}] +=
          std::abs(Growth);
}

void Statistics::print(raw_ostream &OS) const {
  std::string Rule = "===" + std::string(73, '-') + "===\n";
  OS << Rule << "                          ... Statistics Collected ...\n"
     << Rule << '\n';
  size_t CountWidth = 0, NameWidth = 0;
  for (const auto &[Key, Count] : Counts) {
    CountWidth = std::max(CountWidth, std::to_string(Count).size());
    NameWidth = std::max(NameWidth, Key.first.size());
  }
  for (const auto &[Key, Count] : Counts)
    OS << llvm::format_decimal(Count, CountWidth) << ' '
       << llvm::left_justify(Key.first, NameWidth) << " - Number of "
       << Key.second << '\n';
}

/// The name of the verify pipeline stands for \p End, its first step or its
/// last.
static bool isListed(const PipelineStep &Step, ArrayRef<std::string> Names,
                     const Pass &End) {
  return llvm::any_of(Names, [&](StringRef Name) {
    return Name == VerifyPipeline
               ? Step.Which == &End
               : Name == Step.Which->Name || Name == Step.getSpelling();
  });
}

Error ts::runPasses(Module &M, ArrayRef<PipelineStep> Steps,
                    const PassOptions &Options,
                    const PipelineReports &Reports) {
  for (ArrayRef<std::string> Names :
       {ArrayRef(Reports.PrintBefore), ArrayRef(Reports.PrintAfter)})
    if (Error E = parsePipeline(Names).takeError())
      return E;
  raw_ostream &Log = *Options.Log;
  Statistics Totals;
  std::string Text = Reports.PrintChanged ? toText(M) : "";
  if (Reports.PrintChanged)
    Log << "; *** IR at start ***\n" << Text;

  for (const PipelineStep &Step : Steps) {
    std::string Name = Step.getSpelling();
    if (Reports.PrintBeforeAll ||
        isListed(Step, Reports.PrintBefore, getVerifyPipeline().front()))
      Log << "; *** IR before " << Name << " ***\n" << toText(M);
    PassOptions Own = Options;
    if (Step.Parameter)
      Step.Which->Parameter(Own) = *Step.Parameter;
    Census Before = Reports.Statistics ? takeCensus(M) : Census();
    Stopwatch Clock;
    if (Error E = Step.Which->Run(M, Own))
      return E;

    if (Reports.TimePasses)
      Log << llvm::format("%10.3f ms  ", Clock.seconds() * 1000) << Name
          << '\n';
    if (Reports.Statistics)
      Totals.add(Step.Which->Name, Before, takeCensus(M));
    bool HasChanged = false;
    if (Reports.PrintChanged) {
      std::string Earlier = std::exchange(Text, toText(M));
      HasChanged = Earlier != Text;
    }
    if (HasChanged || Reports.PrintAfterAll ||
        isListed(Step, Reports.PrintAfter, getVerifyPipeline().back()))
      Log << "; *** IR after " << Name << " ***\n" << toText(M);
    else if (Reports.PrintChanged)
      Log << "; *** IR after " << Name << " omitted because no change ***\n";
    if (std::optional<IRFault> Fault =
            Reports.VerifyEach ? findFault(M) : std::nullopt)
      return createStringError("pass " + quote(Name) +
                               " broke the IR: " + Fault->Message);
  }
  if (Reports.Statistics)
    Totals.print(Log);
  return Error::success();
}
