//===- SourcePair.cpp - Two source files as a pair ------------------------===//

#include "SourcePair.h"
#include "Initialisers.h"
#include "OutsideCalls.h"
#include "ResultTypes.h"
#include "SharedPointers.h"
#include "UnseenChanges.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/Contracts.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Memory.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::equiv;

static Error chooseEntry(Module &M, const Language &Lang, StringRef Path,
                         StringRef Name) {
  if (Function *F = M.findFunction(Name); F && !Name.empty())
    return M.setEntry(*F), Error::success();
  if (!Name.empty())
    return makeError(Path, {},
                     Lang.HasFunctions ? "there is no function " + quote(Name)
                                       : "a script has no function for -entry");
  SmallVector<StringRef> Names;
  for (const Function *F : M.functions())
    if (isProcedure(*F) && !llvm::is_contained(Names, F->getLabel()))
      Names.push_back(F->getLabel());
  if (!Lang.IsCFamily || Names.size() < 2 || M.getEntry().getName() == "main")
    return Error::success();
  return makeError(Path, {},
                   "there is no 'main'; name one of these with -entry: " +
                       printable(llvm::join(Names, ", ")));
}

static Expected<std::vector<Stub>> getStubs(const CompareOptions &Options) {
  std::vector<Stub> Stubs;
  if (!Options.StubFile.empty()) {
    Expected<SourceFile> Source = SourceFile::read(Options.StubFile);
    if (Error E =
            Source ? parseStubs(*Source).moveInto(Stubs) : Source.takeError())
      return E;
  }
  for (const std::string &Name : Options.IgnoredFunctions)
    Stubs.insert(Stubs.begin(), Stub::ignore(Name));
  return Stubs;
}

static Error chooseResults(ProgramPair &Programs,
                           const CompareOptions &Options) {
  auto &Results = Programs.Question.Results.emplace();
  auto Find = [&](Side S, const Twine &Name) -> const Slot * {
    const Slot *Global = Programs.Modules[S]->findGlobal(Name.str());
    return Global && !Global->isShadow() ? Global : nullptr;
  };
  std::set<StringRef> Unmatched(Options.Observed.begin(),
                                Options.Observed.end());
  for (Side S : BothSides) {
    Module &M = *Programs.Modules[S], &Twin = *Programs.Modules[other(S)];
    std::erase_if(Unmatched,
                  [&](StringRef Name) { return namesMemory(M, Name); });
    std::vector<Slot *> Written = getModifiedGlobals(M.getEntry());
    for (const Slot *Global : M.globals()) {
      StringRef Name = Global->getName();
      // A structure stands for its members.
      auto Wanted = llvm::find_if(Options.Observed, [&](const std::string &O) {
        return Name == O || Name.starts_with(O + ".");
      });
      bool IsWanted = Wanted != Options.Observed.end();
      // A script's last output has been compared as an event.
      if (Global->isShadow() ||
          (!IsWanted &&
           (!Options.Observed.empty() || Name == tinyscript::OutputVariable)))
        continue;
      if (IsWanted)
        Unmatched.erase(*Wanted);
      // A side that never mentions a variable leaves it as it was.
      if (IsWanted && !Twin.findGlobal(Name)) {
        Twin.createGlobal(Global->getType(), Name)->Initializer =
            Global->Initializer;
        if (S == Patched)
          Results.push_back({Name.str(), Name.str()});
      }
      if (S == Original && Find(Patched, Name))
        Results.push_back({Name.str(), Name.str()});
      else if (!Find(other(S), Name) && llvm::is_contained(Written, Global))
        Programs.Notes.push_back(
            quote(Name) + " is not compared, as only the " + getName(S).str() +
            " side has it; see -observe");
    }
  }
  if (Unmatched.empty())
    return Error::success();
  return makeError(Options.Paths[Original], {},
                   "there is no global " + quote(*Unmatched.begin()) +
                       " to observe");
}

/// Members are matched by name, so a structure that shares none with its
/// namesake would not be compared at all.
static Error checkShapes(const Module &A, const Module &B) {
  auto GetVariable = [](const Slot *Global) {
    return Global->getName().split('.').first;
  };
  auto GetName = [](const Function *F) {
    return F->getLabel().split(' ').first;
  };
  std::set<StringRef> Declared, Shared;
  for (const Slot *Global : B.globals()) {
    Declared.insert(GetVariable(Global));
    if (A.findGlobal(Global->getName()))
      Shared.insert(GetVariable(Global));
  }
  for (const Slot *Global : A.globals())
    // What a function keeps to itself bears its name.
    if (StringRef Name = GetVariable(Global);
        !Global->isShadow() &&
        !llvm::is_contained(llvm::map_range(A.functions(), GetName), Name) &&
        Declared.contains(Name) && !Shared.contains(Name))
      return makeError(B.getSourceName(), {},
                       "the global " + quote(Name) +
                           " has no member in common with the original's");
  return Error::success();
}

/// A failed assertion is an ending like any other, but these say that the run
/// is not modelled.
static void stopAtDoubts(Function &F) {
  for (Instruction *Doubt : F.collect([](const Instruction &I) {
         return I.is(AssertKind::Unsupported);
       })) {
    IRBuilder B = IRBuilder::before(*Doubt);
    BasicBlock &Rest = B.split("sure"), *Stop = F.createBlock("doubt");
    B.createCondBr(Doubt->getOperand(0), &Rest, Stop);
    B.moveToEnd(*Stop);
    createUnsupported(B, Doubt->getMessage() + " is not modelled");
    Doubt->erase();
  }
}

/// -pre is about numbers, and what lies in memory has no type any more.
static Error checkPreconditions(const Module &M,
                                const CompareOptions &Options) {
  for (StringRef Conjunct : Options.Common.Preconditions)
    for (StringRef Name : tinyscript::findNames(Conjunct))
      if (namesMemory(M, Name) &&
          !namesParameter(Name, M.getEntry().arguments()))
        return makeError("<-pre>", {},
                         quote(Name) + " lies in memory, where pointers reach "
                                       "it; state this with TS_REQUIRES");
  return Error::success();
}

static Expected<PerSide<SourceLoc>> parseSyncPoint(StringRef Text) {
  PerSide<SourceLoc> Places;
  auto [First, Second] = Text.split(',');
  for (Side S : BothSides) {
    auto [Line, Column] = (S == Original ? First : Second).split(':');
    if (Line.getAsInteger(10, Places[S].Line) || Places[S].Line == 0 ||
        (!Column.empty() && Column.getAsInteger(10, Places[S].Column)))
      return llvm::createStringError(
          "-sync takes LINE[:COLUMN],LINE[:COLUMN], not " + quote(Text));
  }
  return Places;
}

/// -x names the source that the IR is paired with, so it leaves the IR alone.
static Expected<InputFile> readSide(StringRef Path, StringRef Contents,
                                    const CheckConfig &Config) {
  CheckConfig Plain;
  const Language *Own = Plain.findLanguage(Path, Contents);
  return InputFile::create(Path, Contents.str(),
                           Own && Own->IsIntermediate ? Plain : Config);
}

/// Lowers the two files alike: without memory if neither needs any. \p Called
/// gets the names of their functions.
static Error lowerSides(const PerSide<std::optional<InputFile>> &Files,
                        const CompareOptions &Options,
                        const PerSide<std::string> &Entry,
                        ProgramPair &Programs, std::set<std::string> &Called,
                        OutsideGlobals &Outside) {
  CheckConfig Lowering = Options.Common;
  c::CompileOptions &Request = Lowering.Compilation;
  Request.KeepsEffects = true;
  auto LowerBoth = [&]() -> Error {
    Called.clear();
    Outside = {};
    for (Side S : BothSides) {
      const Language &Lang = *Files[S]->Lang;
      std::unique_ptr<Module> &M = Programs.Modules[S];
      Request.Entry = Entry[S];
      if (Error E = Lang.Lower(*Files[S], Lowering).moveInto(M))
        return E;
      if (Error E = chooseEntry(*M, Lang, Options.Paths[S], Entry[S]))
        return E;
      for (const Function *F : M->functions())
        Called.insert(F->getLabel().split(' ').first.str());
      Outside.read(*M);
      if (!Request.UsesMemory && !(M = bindMessages(std::move(M))))
        return llvm::createStringError("memory is needed");
    }
    return Error::success();
  };
  // Any other error will come again.
  if (!llvm::errorToBool(LowerBoth()))
    return Error::success();
  Request.UsesMemory = true;
  do
    if (Error E = LowerBoth())
      return E;
  while (widenRequest(Programs, Request));
  return Error::success();
}

Expected<SourcePair> ts::loadSourcePair(const CompareOptions &Options,
                                        const PerSide<std::string> &Contents,
                                        const PerSide<std::string> &Entry,
                                        SourceQuestion Asked) {
  PerSide<std::optional<InputFile>> Files;
  for (Side S : BothSides)
    if (Error E = readSide(Options.Paths[S], Contents[S], Options.Common)
                      .moveInto(Files[S]))
      return E;
  PerSide<const Language *> Languages{Files[Original]->Lang,
                                      Files[Patched]->Lang};
  if (!llvm::all_equal(Languages) &&
      llvm::none_of(Languages, std::mem_fn(&Language::IsIntermediate)))
    return makeError(Options.Paths[Patched], {},
                     "cannot compare " + Languages[Original]->Name + " with " +
                         Languages[Patched]->Name +
                         "; give two files of one language, or one in .tsir");
  std::vector<Stub> Stubs;
  if (Error E = getStubs(Options).moveInto(Stubs))
    return E;
  bool IsC = llvm::any_of(Languages, std::mem_fn(&Language::IsCFamily));

  SourcePair Programs;
  std::set<std::string> StubNotes, LostInitialisers, Called;
  OutsideGlobals Outside;
  if (Error E = lowerSides(Files, Options, Entry, Programs, Called, Outside))
    return E;
  bool DropsInitialisers = IsC && !Options.StartsFromImage;
  ChangedInitialisers Kept;
  if (DropsInitialisers && !Options.IgnoresInitialisers)
    Kept = ChangedInitialisers::find(Programs);
  Programs.ChangedInitialisers.assign(Kept.Names.begin(), Kept.Names.end());
  if (!Asked.KeepsChangedInitialisers)
    Kept = {};
  Programs.TakesPointers = Programs.Modules[Patched]->Memory &&
                           mayTakePointers(*Programs.Modules[Patched]);
  for (Side S : BothSides) {
    Module &M = *Programs.Modules[S];
    if (Error E = checkPreconditions(M, Options))
      return E;
    if (!Asked.ShowsAtomics)
      Programs.HasAtomics |= dropAtomicEvents(M);
    if (Error E = applyStubs(M, Stubs, StubNotes))
      return E;
    lowerContracts(M, CallMeaning::RunsBody);
    if (DropsInitialisers)
      dropInitialisers(M, Kept.Names, LostInitialisers);
  }
  Programs.Notes.assign(StubNotes.begin(), StubNotes.end());
  for (const std::string &Name : Options.IgnoredFunctions)
    if (!Name.ends_with('*') && !Called.contains(Name))
      return makeError(Options.Paths[Original], {},
                       "there is no function " + quote(Name) + " to ignore");
  if (!LostInitialisers.empty())
    Programs.Notes.push_back("without -init=image, these start with any value "
                             "and not their initialiser: " +
                             llvm::join(LostInitialisers, ", "));
  if (IsC)
    if (Error E = checkShapes(*Programs.Modules[Original],
                              *Programs.Modules[Patched]))
      return E;
  if (Languages[Original]->HasFunctions && Languages[Patched]->HasFunctions)
    Programs.Entry =
        Programs.Modules[Original]->getEntry().getLabel().split(' ').first;

  Outside.match(Programs);
  if (Asked.Watch != BoundsWatch::None)
    Programs.Doubt = suspectWritingBack(Programs);
  else if (IsC && Options.Observed.empty())
    Programs.Doubt = suspectGlobals(Programs);
  if (Error E = chooseResults(Programs, Options))
    return E;
  if (Programs.Modules[Original]->Memory || Programs.Modules[Patched]->Memory)
    if (Error E = sharePointers(Programs, Options, Stubs,
                                {.KeepsInitialBytes =
                                     [&](StringRef Name) {
                                       return !DropsInitialisers ||
                                              Kept.Names.contains(Name);
                                     },
                                 .KeptApart = Kept.LeadToCode,
                                 .Watch = Asked.Watch}))
      return E;
  Outside.exposeToEvents(Programs, Stubs);
  for (Side S : BothSides)
    for (Function *F : Programs.Modules[S]->functions().vec())
      if (!getEffect(*F))
        stopAtDoubts(*F);
  if (IsC && llvm::all_equal(Languages))
    if (Error E = matchResultTypes(Programs))
      return E;
  if (Error E = pairReturnedMembers(Programs))
    return E;
  for (const std::string &Text : Options.SyncPoints)
    if (Error E = parseSyncPoint(Text).moveInto(
            Programs.Question.SyncPoints.emplace_back()))
      return E;
  return Programs;
}
