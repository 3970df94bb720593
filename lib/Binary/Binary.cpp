//===- Binary.cpp - From executables to modules ---------------------------===//

#include "Exposure.h"
#include "HiddenChanges.h"
#include "Lowering.h"
#include "ObjectSizes.h"
#include "Stubs/Stubs.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::binary;

/// \returns false if the time is up.
static bool explore(Program &P) {
  do {
    P.HasGrown = false;
    unsigned Revision = P.Memory.Revision;
    // The analysis adds routines.
    for (size_t Next = 0; Next < P.Routines.size(); ++Next)
      analyseFlow(P.Routines[Next]);
    if (P.Opts.Limit.hasPassed())
      return false;
    if (!P.HasGrown)
      refine(P);
    P.HasGrown |= P.Memory.Revision != Revision;
  } while (P.HasGrown);
  return true;
}

/// A loop that waits for a variable seems endless, which hides what follows it.
static void warnOfPolls(Program &P) {
  for (const Routine &R : P.Routines)
    for (auto [I, S] : R.SiteOf) {
      uint64_t Place = I->getLoc().getAddress();
      if (S->TheKind != Site::Load || !S->Operand || !P.Polls.contains(Place))
        continue;
      std::optional<uint64_t> Address = P.getWord(*S->Operand);
      if (Address ? P.Memory.Writable.contains(*Address) &&
                        !P.Memory.Volatile.contains(*Address)
                  : !origin::isAllocated(S->Operand->From) &&
                        P.Memory.Volatile.empty())
        P.Warnings.insert(
            "the loop at " + P.File.describe(Place, /*IsCode=*/true) +
            " waits for " +
            (Address ? quote(P.Memory.Plan.nameData(*Address)) : "memory") +
            ", which is taken not to change, so the code after it may go "
            "unseen; -volatile lets it change");
    }
}

/// Variables start equal in a proof, which may pass over a change.
static void reviewFirstContents(Program &P, const Footprint &Joint) {
  auto Ignore = [&](const Twine &What) {
    P.Unsound.insert(
        ("ignoring that " + What + " starts with other data in each file")
            .str());
  };
  const Layout &Plan = P.Memory.Plan;
  if (P.UsesThreadLocals && !P.Opts.Matched->haveSameThreadLocals() &&
      (P.Opts.HeedsFirstContents || P.Opts.StartsFromImage))
    Ignore("the thread-local block");
  if (P.UsesThreadLocals &&
      Plan.Files[Old]->ThreadLocals.Size != Plan.Files[New]->ThreadLocals.Size)
    P.Memory.Doubt = "the thread-local variables may have moved";
  if (!P.Opts.HeedsFirstContents)
    return;
  AddressRanges Changed = P.Memory.Changed;
  for (AddressRange Part : P.Memory.ChangedBefore)
    if (P.SharesAddresses || overlaps(Joint.Viewed, Part) ||
        overlaps(Joint.Indexed, Part))
      Changed.insert(Part);
  if (!Changed.empty())
    Ignore(quote(Plan.nameData(Changed[0].start())));
}

/// What a proof would miss of the variables, if they are matched by address.
static void reviewVariables(Program &P, const Program &Other,
                            const Footprint &Joint) {
  if (P.Memory.isRelinked())
    return reviewFirstContents(P, Joint);
  for (const elf::CopiedVariable &Copy : P.File.Copies)
    if (overlaps(Joint.Viewed, Copy.Range) &&
        llvm::any_of(Other.File.Copies, [&](const elf::CopiedVariable &There) {
          return There.Range.intersects(Copy.Range) && There.Name != Copy.Name;
        }))
      P.Unsound.insert("taking " + Copy.Name +
                       " for what the other file has at its address");
}

static bool computesWithFloats(const Module &M) {
  return llvm::any_of(M.functions(), [](const Function *F) {
    return !F->collect([](const Instruction &I) {
               return I.is(Opcode::Apply) && isOnFloats(I.getOp());
             }).empty();
  });
}

static std::map<unsigned, InputStore> listInputStores(const Program &P) {
  std::map<unsigned, InputStore> Stores;
  for (const Site &S : P.Routines.front().Sites) {
    std::optional<uint64_t> Address =
        S.InputNumber && S.Operand ? P.getWord(*S.Operand) : std::nullopt;
    if (!Address)
      continue;
    InputStore &Store = Stores[S.InputNumber] = {*Address};
    for (const Context *Call = S.In; Call->Caller; Call = Call->Caller)
      Store.Frames.push_back({Call->Path.back(),
                              Call->Caller->EntryStackPointer,
                              Call->EntryPointers});
  }
  return Stores;
}

static void collect(std::deque<Program> &Programs, const Footprint &Joint,
                    Lifted &Result) {
  std::set<std::string> Assumptions, Unsound, Warnings;
  for (Program &P : Programs) {
    Result.Modules.push_back(P.Opts.LastStage == Stage::Explored
                                 ? P.completeDraft()
                                 : lower(P, Joint, nullptr));
    if (P.followsPointers())
      Assumptions.insert(
          "a pointer that comes from the input points outside the stack, new "
          "heap blocks and read-only memory, and to no device");
    if (computesWithFloats(*Result.Modules.back()))
      Assumptions.insert(
          "floating-point arithmetic rounds to nearest, and has one NaN");
    warnOfPolls(P);
    const Program &Other =
        &P == &Programs.front() ? Programs.back() : Programs.front();
    reviewVariables(P, Other, Joint);
    reviewVariableSizes(P);
    reviewBufferSizes(P, Other);
    Result.Guesses.push_back(reviewOutsideCalls(P, Joint.Written));
    Result.Pointees.push_back(P.Memory.Pointees);
    Result.HasSummaries |= P.HasSummaries;
    Result.FreesBlocks |= P.FreesBlocks;
    if (Result.Doubt.empty())
      Result.Doubt = P.Memory.Doubt;
    Assumptions.merge(P.Assumptions);
    Unsound.merge(P.Unsound);
    Unsound.merge(P.Memory.Unsound);
    for (const std::string &Warning : P.Warnings)
      Warnings.insert(P.File.Name + ": " + Warning);
  }
  Result.InputStores = listInputStores(Programs.front());
  for (auto &[Pointer, Target] : Result.Pointees.front())
    Target.IsShared = Result.Pointees.back().contains(Pointer);
  Warnings.merge(findHiddenChanges(Programs.front(), Programs.back(), Joint));
  Result.Assumptions = {
      "the stack, heap blocks and all other memory are disjoint"};
  llvm::append_range(Result.Assumptions, Assumptions);
  llvm::append_range(Result.Unsound, Unsound);
  llvm::append_range(Result.Warnings, Warnings);
}

Lifted binary::lift(ArrayRef<Input> Inputs, const Options &Opts) {
  assert((!Opts.Matched || Inputs.size() == 2) && "relinking takes two files");
  Lifted Result{.Addresses =
                    Opts.Matched
                        ? *Layout::apart({&Inputs[Old].File, &Inputs[New].File})
                        : Layout::byAddress(Inputs.front().File)};
  std::deque<AddressSpace> Spaces;
  std::deque<Program> Programs;
  for (const Input &Source : Inputs) {
    AddressSpace &Memory = Spaces.emplace_back(
        Source, Opts, Result.Addresses, Spaces.empty() ? nullptr : &Spaces[0]);
    if (!explore(Programs.emplace_back(Source, Opts, Memory)))
      return Result;
    if (int64_t Shift = findStackShift(Programs.front(), Programs.back())) {
      Programs.pop_back();
      if (!explore(Programs.emplace_back(Source, Opts, Memory, Shift)))
        return Result;
    }
  }
  Footprint Joint;
  for (const Program &P : Programs)
    Joint.add(P);
  collect(Programs, Joint, Result);
  return Result;
}

Expected<std::unique_ptr<Module>> binary::liftFile(StringRef Name,
                                                   std::string Contents,
                                                   StringRef Entry,
                                                   Stage LastStage) {
  Expected<elf::Image> File = elf::Image::load(Name, std::move(Contents));
  if (!File)
    return File.takeError();
  Expected<uint64_t> Start = findCode(*File, Entry, /*DefaultsToThumb=*/false);
  if (!Start)
    return Start.takeError();
  Lifted Result =
      lift(Input{*File, *Start}, {.LastStage = LastStage,
                                  .ObservesFinalMemory = true,
                                  .ObservesReturn = true,
                                  .Result = File->getTarget().getWordType()});
  return std::move(Result.Modules.front());
}
