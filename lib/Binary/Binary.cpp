//===- Binary.cpp - From executables to modules ---------------------------===//

#include "HiddenChanges.h"
#include "Lowering.h"
#include "Stubs.h"
#include "ts/Binary/Places.h"

using namespace ts;
using namespace ts::binary;

static void explore(Program &P) {
  do {
    P.HasGrown = false;
    // The analysis adds routines.
    for (size_t Next = 0; Next < P.Routines.size(); ++Next)
      analyseFlow(P.Routines[Next]);
    if (!P.HasGrown)
      refine(P);
  } while (P.HasGrown);
}

Lifted binary::lift(ArrayRef<Input> Inputs, const Options &Opts) {
  std::deque<Program> Programs;
  Footprint Joint;
  Lifted Result;
  for (const Input &Source : Inputs) {
    Program &P = Programs.emplace_back(Source, Opts);
    explore(P);
    if (P.followsPointers())
      P.Assumptions.insert(
          "a pointer that comes from the input points outside the stack, new "
          "heap blocks and read-only memory");
    Result.Guesses.push_back(reviewUndeclaredCalls(P));
    Joint.add(P);
  }
  std::set<std::string> Assumptions, Unsound, Warnings;
  for (Program &P : Programs) {
    Result.Modules.push_back(Opts.LastStage == Stage::Explored
                                 ? P.completeDraft()
                                 : lower(P, Joint, Inputs[0].File, nullptr));
    Assumptions.merge(P.Assumptions);
    Unsound.merge(P.Unsound);
    for (const std::string &Warning : P.Warnings)
      Warnings.insert(P.File.Name + ": " + Warning);
  }
  Warnings.merge(findHiddenChanges(Programs.front(), Programs.back(), Joint));
  Result.Assumptions = {
      "the stack, heap blocks and all other memory are disjoint"};
  llvm::append_range(Result.Assumptions, Assumptions);
  llvm::append_range(Result.Unsound, Unsound);
  llvm::append_range(Result.Warnings, Warnings);
  return Result;
}

Expected<std::unique_ptr<Module>> binary::liftFile(StringRef Name,
                                                   std::string Contents,
                                                   StringRef Entry,
                                                   Stage LastStage) {
  Expected<elf::Image> File = elf::Image::load(Name, std::move(Contents));
  if (!File)
    return File.takeError();
  Expected<uint32_t> Start = findCode(*File, Entry, /*DefaultsToThumb=*/false);
  if (!Start)
    return Start.takeError();
  Lifted Result = lift(Input{*File, *Start}, {.LastStage = LastStage,
                                              .ObservesFinalMemory = true,
                                              .ObservesReturn = true});
  return std::move(Result.Modules.front());
}
