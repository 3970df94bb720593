//===- Binary.cpp - From executables to modules ---------------------------===//

#include "Lowering.h"
#include "Stubs.h"
#include "ts/Binary/Places.h"
#include "ts/IR/TextFormat.h"
#include "ts/Support/Text.h"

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

static void noteMemoryModel(Program &P) {
  for (const Routine &R : P.Routines)
    for (const Site &S : R.Sites)
      if (S.isAccess() && S.isVariable() && !S.Reached.Memory.empty())
        P.Assumptions.insert(
            "a pointer that comes from the input points outside the stack, new "
            "heap blocks and read-only memory");
}

/// The bytes of the function \p Name, if the file defines it and gives its
/// size.
static ArrayRef<uint8_t> getBody(const elf::Image &File, StringRef Name) {
  const elf::Symbol *S = File.findSymbol(Name);
  return S ? File.getCode(S->Address).take_front(S->Size) : ArrayRef<uint8_t>();
}

Lifted binary::lift(ArrayRef<Input> Inputs, const Options &Opts) {
  std::deque<Program> Programs;
  Footprint Joint;
  for (const Input &Source : Inputs) {
    Program &P = Programs.emplace_back(Source, Opts);
    explore(P);
    noteMemoryModel(P);
    notePointersToUnknownFunctions(P);
    Joint.add(P);
  }

  Lifted Result;
  std::set<std::string> Assumptions, Unsound, Warnings;
  for (Program &P : Programs) {
    Result.Modules.push_back(lower(P, Joint, Inputs[0].File, nullptr));
    Assumptions.merge(P.Assumptions);
    Unsound.merge(P.Unsound);
    for (const std::string &Warning : P.Warnings)
      Warnings.insert(P.File.Name + ": " + Warning);
    for (const std::string &Name : P.Replaced)
      if (getBody(P.File, Name) != getBody(Inputs[0].File, Name) ||
          getBody(P.File, Name) != getBody(Inputs.back().File, Name))
        Warnings.insert("the bodies of " + quote(Name) +
                        " differ, but a stub replaces both; -no-stub=" + Name +
                        " compares them");
  }
  Result.Assumptions = {
      "the stack, heap blocks and all other memory are disjoint"};
  llvm::append_range(Result.Assumptions, Assumptions);
  llvm::append_range(Result.Unsound, Unsound);
  llvm::append_range(Result.Warnings, Warnings);
  return Result;
}

Expected<std::string> binary::liftToText(StringRef Name, std::string Contents,
                                         StringRef Entry) {
  Expected<elf::Image> File = elf::Image::load(Name, std::move(Contents));
  if (!File)
    return File.takeError();
  Expected<uint32_t> Start = findCode(*File, Entry, /*DefaultsToThumb=*/false);
  if (!Start)
    return Start.takeError();
  Lifted Result = lift(Input{*File, *Start},
                       {.ObservesFinalMemory = true, .ObservesReturn = true});
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printModule(*Result.Modules[0], OS);
  return Text;
}
