//===- SourceQuestions.cpp - All that 'equivalent' takes, for source ------===//

// The main question starts both sides from one state, in one thread, and in a
// memory without bounds. A proof of that leaves ways in which a patch can still
// matter: it may change an initialiser or an atomic operation, or touch a byte
// that the caller never had to own. Each is a comparison of its own, so that
// none slows the search for a plain difference.

#include "SourcePair.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::equiv;

namespace {
class SourceInquiry {
public:
  SourceInquiry(const CompareOptions &Options,
                const PerSide<std::string> &Contents,
                const PerSide<std::string> &Entry,
                function_ref<void(ProgramPair &, bool)> Prepare)
      : Options(Options), Contents(Contents), Entry(Entry), Prepare(Prepare) {}
  Expected<Result> run();

private:
  /// It may take that \p Share of the time that is left.
  Expected<Result> ask(const CompareOptions &Under, SourceQuestion Asked,
                       double Share = 1);
  bool isProved(const Result &R) const;
  /// With all that follows from a proof, for one way to start.
  Expected<Result> decide(bool FromInitialisers);
  Error checkBounds(Result &Proved, bool FromInitialisers);
  void testBoundsUnderCondition(Result &Proved, bool FromInitialisers);

  const CompareOptions &Options;
  const PerSide<std::string> &Contents, &Entry;
  function_ref<void(ProgramPair &, bool)> Prepare;
  /// As the first SourcePair has them.
  std::vector<std::string> ChangedInitialisers;
  bool TakesPointers = false, HasAtomics = false;
  /// That of the last.
  std::string Doubt;
};
} // namespace

/// What is left of a conditional verdict is its run that differs.
static void withdraw(Result &Proved, std::string Reason, std::string Place) {
  if (Proved.Answer == equiv::Verdict::Conditional && Proved.Difference)
    Proved = {.Answer = equiv::Verdict::Different,
              .Method = "testing",
              .NoCondition = "even under one, " + Reason,
              .Difference = std::move(Proved.Difference),
              .Notes = std::move(Proved.Notes)};
  else
    Proved = {.Tentative = Proved.Answer,
              .Reason = std::move(Reason),
              .Place = std::move(Place),
              .Notes = std::move(Proved.Notes)};
}

/// Whether \p Next holds wherever \p Proved does.
static bool confirms(const Result &Next, const Result &Proved) {
  return Next.Answer == equiv::Verdict::Equivalent ||
         (Next.Answer == equiv::Verdict::Conditional &&
          std::ranges::equal(Next.Conditions, Proved.Conditions, {},
                             &StatedCondition::Text, &StatedCondition::Text));
}

/// Where the patched side touches the watched byte, if a run shows that.
static std::optional<std::string> findTouch(const Result &Watched) {
  if (!Watched.Difference || Watched.Difference->Traces[Patched].empty())
    return std::nullopt;
  const Observation &Last = Watched.Difference->Traces[Patched].back();
  if (Last.Message != SharedLayout::TouchesUnowned)
    return std::nullopt;
  return Last.Place.empty() ? "a call of the library" : "patched " + Last.Place;
}

/// The byte may lie within an object all the same, so this is no difference.
static void withdrawForBounds(Result &Proved,
                              const std::optional<std::string> &Touch) {
  withdraw(Proved,
           std::string("the results agree, but the patched side ") +
               (Touch ? "can touch a" : "was not proved to touch no") +
               " byte that the original does not, or has freed; if the caller "
               "owns it, say so with TS_BUFFER or -allow-extra-reads",
           Touch.value_or("the entry"));
}

/// What a person has assumed or excluded in a proof does not carry over to the
/// next.
bool SourceInquiry::isProved(const Result &R) const {
  return R.Assumptions.empty() &&
         (R.Answer == equiv::Verdict::Equivalent ||
          (R.Answer == equiv::Verdict::Conditional && Options.InfersCondition));
}

Expected<Result> SourceInquiry::ask(const CompareOptions &Under,
                                    SourceQuestion Asked, double Share) {
  Expected<SourcePair> Loaded = loadSourcePair(Under, Contents, Entry, Asked);
  if (!Loaded)
    return Loaded.takeError();
  bool IsFirst = Asked == SourceQuestion();
  if (IsFirst) {
    ChangedInitialisers = Loaded->ChangedInitialisers;
    TakesPointers = Loaded->TakesPointers;
    HasAtomics = Loaded->HasAtomics;
  }
  Doubt = Loaded->Doubt;
  Prepare(*Loaded, IsFirst);
  equiv::Options &Question = Loaded->Question;
  if (Share < 1)
    Question.Limit = shortenDeadline(Question.Limit, Share);
  if (Asked.Watch != BoundsWatch::None) {
    Question.InfersCondition = false;
    Question.MayBeOutOfBounds = nullptr;
    // No test is likely to pick the one byte that matters.
    Question.Scope = Asked.Watch == BoundsWatch::OfBoth
                         ? SearchScope::SameBranches
                         : SearchScope::Proofs;
  }
  return decidePair(Under, *Loaded, /*IsRestricted=*/true);
}

Error SourceInquiry::checkBounds(Result &Proved, bool FromInitialisers) {
  Result Watched;
  // Most patches touch just the same bytes, which is far easier to prove.
  if (Error E = ask(Options, {FromInitialisers, BoundsWatch::OfBoth}, 0.5)
                    .moveInto(Watched))
    return E;
  if (Watched.Answer != equiv::Verdict::Equivalent)
    if (Error E = ask(Options, {FromInitialisers, BoundsWatch::OfPatched})
                      .moveInto(Watched))
      return E;
  if (Watched.Answer != equiv::Verdict::Equivalent)
    withdrawForBounds(Proved, findTouch(Watched));
  else if (!Doubt.empty())
    withdraw(Proved, Doubt, "the entry");
  else
    Proved.Certificate = std::move(Watched.Certificate);
  return Error::success();
}

/// A condition reaches the next question only as a precondition, which not
/// every one can be. So this may refute the verdict, but proves nothing.
void SourceInquiry::testBoundsUnderCondition(Result &Proved,
                                             bool FromInitialisers) {
  CompareOptions Restricted = Options;
  for (const StatedCondition &Condition : Proved.Conditions)
    Restricted.Common.Preconditions.emplace_back(Condition.Text);
  std::optional<Result> Watched = llvm::expectedToOptional(
      ask(Restricted, {FromInitialisers, BoundsWatch::OfPatched}, 0.25));
  if (std::optional<std::string> Touch =
          Watched ? findTouch(*Watched) : std::nullopt)
    withdrawForBounds(Proved, Touch);
  else
    Proved.Notes.emplace_back("the condition also takes the caller to own each "
                              "byte that the patched side touches");
}

Expected<Result> SourceInquiry::decide(bool FromInitialisers) {
  Expected<Result> Found = ask(Options, {FromInitialisers});
  if (!Found)
    return Found;
  if (!Doubt.empty() && (Found->Answer == equiv::Verdict::Equivalent ||
                         Found->Answer == equiv::Verdict::Conditional))
    withdraw(*Found, Doubt, "the end");
  if (isProved(*Found) && TakesPointers && !Options.AllowsExtraReads) {
    if (Found->Answer == equiv::Verdict::Conditional)
      testBoundsUnderCondition(*Found, FromInitialisers);
    else if (Error E = checkBounds(*Found, FromInitialisers))
      return E;
  }
  if (isProved(*Found) && HasAtomics) {
    Expected<Result> Threaded =
        ask(Options, {.KeepsChangedInitialisers = FromInitialisers,
                      .ShowsAtomics = true});
    if (!Threaded)
      return Threaded;
    if (!confirms(*Threaded, *Found))
      withdraw(*Found,
               "the sides agree in one thread, but were not proved to make the "
               "same atomic operations in the same states",
               "the entry");
  }
  return Found;
}

Expected<Result> SourceInquiry::run() {
  Expected<Result> Found = decide(/*FromInitialisers=*/false);
  if (!Found || !isProved(*Found) || ChangedInitialisers.empty())
    return Found;
  Expected<Result> Started = decide(/*FromInitialisers=*/true);
  if (!Started)
    return Started;
  if (Started->Answer == equiv::Verdict::Conditional &&
      Found->Answer == equiv::Verdict::Conditional &&
      !confirms(*Started, *Found))
    withdraw(*Started, "the sides may differ by their initialisers", "");
  Result &Shown = confirms(*Started, *Found) ? *Found : *Started;
  for (std::string &Name : ChangedInitialisers)
    Name = quote(Name);
  Shown.Notes.push_back(
      "unless -init=arbitrary is given, these also start with each side's own "
      "initialiser, as those may differ: " +
      llvm::join(ChangedInitialisers, ", "));
  return std::move(Shown);
}

Expected<Result>
ts::decideSourcePair(const CompareOptions &Options,
                     const PerSide<std::string> &Contents,
                     const PerSide<std::string> &Entry,
                     function_ref<void(ProgramPair &, bool)> Prepare) {
  return SourceInquiry(Options, Contents, Entry, Prepare).run();
}
