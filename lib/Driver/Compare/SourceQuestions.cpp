//===- SourceQuestions.cpp - All that 'equivalent' takes, for source ------===//

// The main question starts both sides from one state, in a memory without
// bounds. A proof of that leaves two ways in which a patch can still matter: it
// may change an initialiser, or touch a byte that the caller never had to own.
// Each is a comparison of its own, so that neither slows the search for a
// plain difference.

#include "SourcePair.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/SharedMemory.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::equiv;

static void withdraw(Result &Proved, std::string Reason, std::string Place) {
  Proved = {.Tentative = equiv::Verdict::Equivalent,
            .Reason = std::move(Reason),
            .Place = std::move(Place),
            .Notes = std::move(Proved.Notes)};
}

/// Makes of \p Proved, which holds but for bounds, what \p Watched leaves of
/// it.
static void applyBounds(Result &Proved, Result Watched) {
  if (Watched.Answer == equiv::Verdict::Equivalent) {
    Proved.Certificate = std::move(Watched.Certificate);
    return;
  }
  // The byte may lie within an object all the same, so this is no difference.
  const Observation *Last =
      Watched.Difference && !Watched.Difference->Traces[Patched].empty()
          ? &Watched.Difference->Traces[Patched].back()
          : nullptr;
  bool IsFound = Last && Last->Message == SharedLayout::TouchesUnowned;
  std::string Place = "the entry";
  if (IsFound)
    Place = Last->Place.empty() ? "a call of the library"
                                : "patched " + Last->Place;
  withdraw(Proved,
           std::string("the results agree, but the patched side ") +
               (IsFound ? "can touch a" : "was not proved to touch no") +
               " byte that the original does not; if the caller owns it, say "
               "so with TS_BUFFER or -allow-extra-reads",
           Place);
}

Expected<Result>
ts::decideSourcePair(const CompareOptions &Options,
                     const PerSide<std::string> &Contents,
                     const PerSide<std::string> &Entry,
                     function_ref<void(ProgramPair &, bool)> Prepare) {
  std::vector<std::string> Changed;
  bool TakesPointers = false;
  auto Decide = [&](SourceQuestion Asked) -> Expected<Result> {
    Expected<SourcePair> Loaded =
        loadSourcePair(Options, Contents, Entry, Asked);
    if (!Loaded)
      return Loaded.takeError();
    Changed = Loaded->ChangedInitialisers;
    TakesPointers = Loaded->TakesPointers;
    Prepare(*Loaded, !Asked.KeepsChangedInitialisers && !Asked.WatchesBounds);
    if (Asked.WatchesBounds) {
      Loaded->Question.InfersCondition = false;
      Loaded->Question.MayBeOutOfBounds = nullptr;
    }
    Expected<Result> Found =
        decidePair(Options, *Loaded, /*IsRestricted=*/true);
    if (Found && Found->Answer == equiv::Verdict::Equivalent &&
        !Loaded->Doubt.empty())
      withdraw(*Found, Loaded->Doubt, "the end");
    return Found;
  };
  // What a person has assumed in a proof does not carry over to the next.
  auto IsProved = [](const Result &R) {
    return R.Answer == equiv::Verdict::Equivalent && R.Assumptions.empty();
  };
  auto DecideWithBounds = [&](bool FromInitialisers) -> Expected<Result> {
    Expected<Result> Found = Decide({FromInitialisers});
    if (!Found || !IsProved(*Found) || !TakesPointers ||
        Options.AllowsExtraReads || Found->Method == "identity")
      return Found;
    Expected<Result> Watched =
        Decide({FromInitialisers, /*WatchesBounds=*/true});
    if (!Watched)
      return Watched;
    applyBounds(*Found, std::move(*Watched));
    return Found;
  };

  Expected<Result> Found = DecideWithBounds(/*FromInitialisers=*/false);
  if (!Found || !IsProved(*Found) || Changed.empty())
    return Found;
  Expected<Result> Started = DecideWithBounds(/*FromInitialisers=*/true);
  if (!Started)
    return Started;
  Result &Shown =
      Started->Answer == equiv::Verdict::Equivalent ? *Found : *Started;
  for (std::string &Name : Changed)
    Name = quote(Name);
  Shown.Notes.push_back(
      "unless -init=arbitrary is given, these also start with each side's own "
      "initialiser, as those may differ: " +
      llvm::join(Changed, ", "));
  return std::move(Shown);
}
