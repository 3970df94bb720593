//===- Comparison.cpp - One function of two files -------------------------===//

// What is the same needs no proof. The rest gets up to five attempts, one for
// each binary::Purpose: three for a proof, whose differences may be unreal, and
// two for a witness, whose proofs would not be safe.

#include "Comparison.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::equiv;
using binary::Purpose;

void BinaryComparison::match(ArrayRef<binary::Places> Roots, Deadline Limit,
                             bool NeedsData) {
  if (IsOneImage &&
      llvm::all_of(
          Roots,
          [](binary::Places At) { return At[Original] == At[Patched]; }) &&
      !Options.wantsWholeProof())
    return;
  if (isByAddress() && !NeedsData &&
      Both.Files[Original].Constructors.empty() &&
      Both.Files[Patched].Constructors.empty())
    return;
  Matched = std::make_unique<binary::Correspondence>(
      Both.getFiles(), Roots, Limit, [this](StringRef Name) {
        return binary::replacesDefinition(Name, Both.Model);
      });
}

bool BinaryComparison::hasWideResult(binary::Places Functions) {
  std::optional<Type> Declared =
      Both.Model.Result ? Both.Model.Result : Both.findResultType(Functions);
  return Declared &&
         (Declared->isShownAsFloat() ||
          Declared->getWidth() > Both.Files[Original].getTarget().WordBits);
}

binary::Options BinaryComparison::chooseModel(const Request &Asked) {
  binary::Options Model = Both.Model;
  bool IsDefault = Asked.Is == Request::Callee ||
                   (Model.Observed.empty() && !Model.ObservesFinalMemory &&
                    !Model.ObservesReturn);
  Model.Matched = isByAddress() ? nullptr : Matched.get();
  Model.IsFunction = Asked.Is >= Request::Function;
  if (Asked.Is == Request::Callee) {
    Model.StartsFromImage = false;
    Model.Result.reset();
  }
  Model.HeedsFirstContents = IsDefault && !Model.StartsFromImage;
  if (IsDefault && Asked.Is != Request::Program)
    Model.ObservesFinalMemory = Model.ObservesReturn = true;
  Model.ObservesReturn |= Model.Result.has_value();
  if (Model.ObservesReturn && !Model.Result && Model.IsFunction)
    Model.Result = Both.findResultType(Asked.Entry);
  if (Model.IsFunction)
    Model.PlainPointers = Both.findPlainPointers(Asked.Entry);
  if (Asked.Is == Request::Callee && !Model.Result)
    Model.WantedResults = Matched->findWantedResults(
        Asked.Entry, [&](binary::Places At) { return hasWideResult(At); });
  return Model;
}

static std::string describeObserved(const binary::Options &Model) {
  SmallVector<std::string> Parts{"calls of observable stubs", "system calls"};
  if (Model.Matched)
    Parts.push_back("devices");
  if (Model.ObservesFinalMemory && Model.Observed.empty())
    Parts.push_back("final memory outside the stack");
  if (Model.IsFunction)
    Parts.push_back("preserved registers");
  for (AddressRange Range : Model.Observed)
    Parts.push_back((Model.ObservesFinalMemory ? "the final contents of "
                                               : "accesses to ") +
                    elf::formatAddress(Range.start()) + ":" +
                    std::to_string(Range.size()));
  if (Model.ObservesReturn && !Model.Result)
    Parts.push_back("the first result register, as no prototype or -result "
                    "tells the result");
  else if (Model.ObservesReturn && !Model.Result->isVoid())
    Parts.push_back("the result, of type " + Model.Result->getName());
  return "only these are observed: " + llvm::join(Parts, ", ");
}

std::optional<Result> BinaryComparison::decideAtOnce(const Request &Asked) {
  if (Options.wantsWholeProof() && Asked.Is != Request::Callee)
    return std::nullopt;
  Result Same{.Answer = equiv::Verdict::Equivalent,
              .Method = "identity",
              .TerminatesMutually = true};
  if (IsOneImage && Asked.Entry[Original] == Asked.Entry[Patched]) {
    Same.Notes = {"the files load the same bytes at the same addresses"};
    return Same;
  }
  if (isByAddress() || !Matched->isSame(Asked.Entry))
    return std::nullopt;
  Same.Notes = {"the code is the same but for addresses, and so is all that "
                "it refers to"};
  if (Matched->restsOnProofs(Asked.Entry)) {
    Same.Method = "callees";
    Same.TerminatesMutually = Options.ChecksTermination;
    Same.Notes.front() += ", or that was proved equivalent";
  }
  return Same;
}

Expected<BinaryComparison::Attempt>
BinaryComparison::attempt(const Request &Asked, Purpose For, double Share,
                          const Example *Hint) {
  // If it is the only attempt at a proof, it gets the time for both.
  constexpr double WholeShare = 0.75;
  bool IsUsers = Asked.Is != Request::Callee;
  binary::Options Model = chooseModel(Asked);
  Model.For = For;
  Model.WatchesBlocks = For == Purpose::Proof;
  Model.Limit = shortenDeadline(Asked.Limit, Share);
  std::vector<binary::Input> Inputs;
  for (Side S : BothSides) {
    Inputs.push_back({Both.Files[S], Asked.Entry[S], {}, Both.Volatile[S]});
    for (PerSide<SourceLoc> Places : Both.SyncPoints)
      Inputs.back().Marked.insert(Places[S].getAddress());
  }
  binary::Lifted Made = binary::lift(Inputs, Model);
  if (Made.Modules.empty())
    return Attempt{
        {.Reason = "timeout", .Place = "the lifting of the code"}, {}, true};
  for (const std::string &Warning : Made.Warnings)
    if (IsUsers && Warned.insert(Warning).second)
      OnWarning(Warning);

  ProgramPair Programs;
  llvm::move(Made.Modules, Programs.Modules.begin());
  Programs.Notes = {describeObserved(Model)};
  if (!Model.StartsFromImage)
    Programs.Notes.push_back(
        Model.Matched
            ? "writable memory starts arbitrary, and equal variable by variable"
            : "writable memory starts arbitrary, and equal address by address");
  llvm::append_range(Programs.Notes, Made.Assumptions);
  equiv::Options &Question = Programs.Question;
  WitnessReader Reader(Both, Model, Made);
  Reader.prepare(Programs);
  Question.Limit = For == Purpose::ProofByCalls && !Made.HasSummaries
                       ? shortenDeadline(Asked.Limit, WholeShare)
                       : Model.Limit;
  Question.Results.emplace();
  Question.Unsound = Made.Unsound;
  Question.Guide = Asked.Guide;
  Question.Hint = Hint;
  Question.OnProgress = OnProgress;
  Question.SeeksOnlyProof = Made.HasSummaries;
  Question.InfersCondition = IsUsers && Options.InfersCondition &&
                             !Model.seeksWitness() && !Made.HasSummaries;
  if (IsUsers)
    Question.SyncPoints = Both.SyncPoints;
  Expected<Result> Found =
      decidePair(Options, Programs, /*IsRestricted=*/IsUsers);
  if (!Found)
    return Found.takeError();

  Attempt Done{std::move(*Found), {}, Made.HasSummaries};
  if (Done.Found.Agreement)
    Reader.describe(*Done.Found.Agreement);
  if (Done.Found.Difference) {
    Reader.describe(*Done.Found.Difference);
    Done.Doubted = Reader.review(*Done.Found.Difference);
  }
  return Done;
}

Expected<BinaryComparison::Attempt>
BinaryComparison::proveInlined(const Request &Asked, double Share) {
  if (!Both.Model.ChecksPointers && !Asked.Guide) {
    Expected<Attempt> BySizes = attempt(Asked, Purpose::ProofBySizes, Share);
    if (!BySizes || !BySizes->Doubted.IsOfAllocation)
      return BySizes;
  }
  return attempt(Asked, Purpose::Proof, Share);
}

Expected<BinaryComparison::Attempt>
BinaryComparison::tryToProve(const Request &Asked) {
  // A callee that is an event hides what these flags are about.
  const binary::Options &Flags = Both.Model;
  if (Flags.Declared.empty() && Flags.Ignored.empty() &&
      !Flags.ChecksPointers && !Flags.ChecksLeaks &&
      Options.Binary.Volatile.empty() && Options.SyncPoints.empty() &&
      Options.Common.Preconditions.empty()) {
    // By induction on the depth of calls, it may take itself to be equivalent.
    bool IsOwnHypothesis = chooseModel(Asked).HeedsFirstContents &&
                           Asked.Is >= Request::Function && !Flags.Result &&
                           !Matched->isSame(Asked.Entry);
    if (IsOwnHypothesis)
      Matched->setProved(Asked.Entry);
    Expected<Attempt> ByCalls = attempt(Asked, Purpose::ProofByCalls, 0.35);
    if (IsOwnHypothesis)
      Matched->setProved(Asked.Entry, false);
    if (!ByCalls || ByCalls->is(equiv::Verdict::Equivalent) ||
        !ByCalls->HasSummaries)
      return ByCalls;
  }
  return proveInlined(Asked, 0.65);
}

Expected<BinaryComparison::Attempt>
BinaryComparison::tryEverything(const Request &Asked) {
  if (isByAddress() || Asked.Guide)
    return proveInlined(Asked, 1);
  Expected<Attempt> Proof = tryToProve(Asked);
  if (!Proof || Proof->is(equiv::Verdict::Equivalent))
    return Proof;

  Doubt Doubted = Proof->Doubted;
  std::optional<Attempt> Suspect;
  for (Purpose For : {Purpose::Witness, Purpose::WiderWitness}) {
    bool IsLast = For == Purpose::WiderWitness || !Proof->Found.Difference;
    Expected<Attempt> Search =
        attempt(Asked, For, IsLast ? 1 : 0.7,
                Proof->Found.Difference ? &*Proof->Found.Difference : nullptr);
    if (!Search)
      return Search;
    if (Search->showsDifference() && Proof->is(equiv::Verdict::Conditional)) {
      Proof->Found.Difference = std::move(Search->Found.Difference);
      Proof->Doubted = {};
      return Proof;
    }
    if (Search->Found.Difference)
      Search->Found.NoCondition = Proof->Found.NoCondition;
    if (Search->showsDifference())
      return Search;
    if (Search->Found.Difference && !(Suspect && Suspect->Doubted.Functions))
      Suspect = std::move(*Search);
    if (IsLast)
      break;
  }
  if (Suspect)
    return std::move(*Suspect);
  if (Proof->Found.Difference && Doubted.Reason.empty())
    Doubted.Reason = "the sides differ on a run that may not be real, and no "
                     "other was found";
  Proof->Doubted = {Doubted.Reason};
  return Proof;
}

/// Does nothing if \p Reason is empty.
static void doubtProof(Result &Found, StringRef Reason) {
  if (Reason.empty() || (Found.Answer != equiv::Verdict::Equivalent &&
                         Found.Answer != equiv::Verdict::Conditional))
    return;
  Found.Tentative = std::exchange(Found.Answer, equiv::Verdict::Unknown);
  Found.Reason = Reason;
  Found.Certificate.clear();
}

/// What remains of a difference that is in doubt.
static Result withdraw(const Result &Found, std::string Reason) {
  const Example &Run = *Found.Difference;
  ArrayRef<Observation> Trace = Run.Traces[Original];
  size_t Position = Run.Mismatch.value_or(Trace.size());
  return {.Unsound = Found.Unsound,
          .Reason = std::move(Reason),
          .Place = Position < Trace.size() ? "original " + Trace[Position].Place
                                           : "",
          .Notes = Found.Notes};
}

equiv::Verdict BinaryComparison::decideCallee(binary::Places Functions,
                                              Deadline Limit) {
  auto [Entry, IsNew] = Callees.try_emplace(Functions, equiv::Verdict::Unknown);
  if (!IsNew)
    return Entry->second;
  Expected<Result> Found = decide({Functions, Request::Callee, Limit});
  if (!Found) {
    llvm::consumeError(Found.takeError());
    return equiv::Verdict::Unknown;
  }
  if (Found->Answer == equiv::Verdict::Equivalent &&
      !Matched->isSame(Functions))
    Matched->setProved(Functions);
  return Entry->second = Found->Answer;
}

Expected<Result> BinaryComparison::decide(const Request &Asked) {
  for (std::set<binary::Places> Tried;;) {
    if (std::optional<Result> Same = decideAtOnce(Asked))
      return *Same;
    Expected<Attempt> Done = tryEverything(Asked);
    if (!Done)
      return Done.takeError();
    if (Matched && !isByAddress())
      doubtProof(Done->Found, Matched->findDoubt(Asked.Entry));
    if (Done->Doubted.Reason.empty())
      return std::move(Done->Found);
    std::optional<binary::Places> Functions = Done->Doubted.Functions;
    equiv::Verdict Inner =
        Functions && Tried.insert(*Functions).second
            ? decideCallee(*Functions, shortenDeadline(Asked.Limit, 0.6))
            : equiv::Verdict::Unknown;
    if (Inner == equiv::Verdict::Unknown)
      return withdraw(Done->Found, Done->Doubted.Reason);
    if (Inner != equiv::Verdict::Equivalent) {
      Done->Found.Notes.insert(
          Done->Found.Notes.begin(),
          Matched->describe({binary::Change::Code, *Functions}) +
              ", which the pointer leads to, is different");
      return std::move(Done->Found);
    }
  }
}

std::optional<std::vector<binary::Change>>
BinaryComparison::findConstructorChanges() {
  if (!Matched)
    return std::nullopt;
  std::optional<std::vector<binary::Places>> Pairs =
      binary::pairConstructors(Both.getFiles());
  std::vector<binary::Change> Changes;
  for (binary::Places Functions : Pairs.value_or(std::vector<binary::Places>()))
    llvm::append_range(Changes, Matched->findChanges(Functions));
  if (Pairs && Changes.empty())
    return std::nullopt;
  return Changes;
}

void BinaryComparison::doubtConstructors(Result &Found) {
  doubtProof(Found,
             "a constructor or destructor has changed, and they are not run");
}

Expected<Result> BinaryComparison::decideFromTheBottom(Request Asked) {
  match(Asked.Entry, shortenDeadline(Asked.Limit, 0.5));
  if (Matched && !isByAddress()) {
    std::vector<binary::Change> Changes =
        findConstructorChanges().value_or(std::vector<binary::Change>());
    if (!Options.wantsWholeProof())
      llvm::append_range(Changes, Matched->findChanges(Asked.Entry));
    // One that still uses another change is left to be inlined.
    Deadline ForCallees = shortenDeadline(Asked.Limit, 0.4);
    for (const binary::Change &Next : Changes)
      if (Next.isOfFunction() && Next.At != Asked.Entry &&
          !ForCallees.hasPassed() && Matched->findChanges(Next.At).size() == 1)
        decideCallee(Next.At, shortenDeadline(ForCallees, 0.6));
  }
  Expected<Result> Found = decide(Asked);
  if (Found && findConstructorChanges())
    doubtConstructors(*Found);
  return Found;
}
