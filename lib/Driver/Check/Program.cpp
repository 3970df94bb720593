//===- Program.cpp - From a file to a module ------------------------------===//

#include "ts/Driver/Check/Program.h"
#include "ts/Analysis/CallGraph.h"
#include "ts/Driver/Check/Properties.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Infer/Problem.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Memory.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;

static bool hasSeveralProcedures(const Module &M) {
  return llvm::count_if(M.functions(),
                        [](const Function *F) { return isProcedure(*F); }) > 1;
}

/// The first version of the IR cannot say that its source had no entry.
static void warnOfUncalledProcedure(Program &P) {
  const Function &Entry = P.IR->getEntry();
  std::vector<Function *> Called = findCallees(Entry);
  llvm::SmallPtrSet<const Function *, 16> Reached(Called.begin(), Called.end());
  for (const Function *F : P.IR->functions())
    if (isProcedure(*F) && F != &Entry && !Reached.contains(F))
      return P.IR->Warnings.push_back(P.describe(
          Severity::Warning, {},
          "runs start at " + quote(Entry.getName()) + ", which never calls " +
              quote(F->getName()) + "; -modular checks each function"));
}

/// A procedure that is proved only for some arguments must not stand in, by its
/// contract, for calls with others.
static Error checkModularPrecondition(const Module &M,
                                      const CheckConfig &Config) {
  const Function &Entry = M.getEntry();
  bool IsOneOfMany =
      Config.Compilation.Entry.empty() && hasSeveralProcedures(M);
  for (StringRef Conjunct : Config.Preconditions)
    if (namesParameter(Conjunct, Entry.arguments()) &&
        (IsOneOfMany || llvm::is_contained(findCallees(Entry), &Entry)))
      return makeError(M.getSourceName(), {},
                       "-pre " + quoteRule(Conjunct) +
                           " names a parameter of " + quote(Entry.getName()) +
                           (IsOneOfMany
                                ? "; name that function with -entry"
                                : ", which is recursive; under contracts, "
                                  "state it with 'requires'"));
  return Error::success();
}

Expected<Program> Program::load(Expected<InputFile> Input,
                                const CheckConfig &Config) {
  if (!Input)
    return Input.takeError();
  const Language &Lang = *Input->Lang;
  if (Lang.HasFunctions && !Config.Policies.Arguments.empty())
    return makeError(Input->Source.getName(), {}, "only Tinyscript takes -arg");
  Expected<std::unique_ptr<Module>> Lowered = Lang.Lower(*Input, Config);
  if (!Lowered)
    return Lowered.takeError();
  Program P{std::move(Input->Source), &Lang, std::move(*Lowered)};
  StringRef File = P.Source.getName(), Entry = Config.Compilation.Entry;
  Module &M = *P.IR;
  // The competition promises that its other tasks use memory by the rules.
  if (Lang.IsCFamily && !Config.CRules.Checks.Pointer)
    P.OnBrokenRule = Config.Compilation.Competition.empty()
                         ? BrokenRule::IsUnsupported
                         : BrokenRule::IsUndefined;
  P.OnlyProperty = Config.getOptions().Property;
  if (Lang.HasFunctions && !Entry.empty() && !Lang.IsMachineCode) {
    if (!M.findFunction(Entry))
      return makeError(File, {}, "there is no function " + quote(Entry));
    M.setEntry(*M.findFunction(Entry));
  }

  if (Lang.HasFunctions) {
    P.EntryName = Lang.IsMachineCode ? Entry : M.getEntry().getName();
    bool UsesContracts = !Lang.IsMachineCode &&
                         (Config.Compilation.Modular || Lang.IsAlwaysModular);
    // From here on, P.IR stands for the runs from its entry.
    bool IsModular = std::exchange(M.IsModular, false);
    bool HasNoEntry = Entry.empty() && P.EntryName != "main";
    if (UsesContracts || (IsModular && Entry.empty())) {
      if (M.Memory)
        return makeError(
            File, {},
            !HasNoEntry || UsesContracts
                ? "a contract cannot say what a call does to memory; "
                  "leave out -modular"
                : "this file has no main, and its functions use "
                  "pointers; name the one to start at with -entry");
      if (Error E = checkModularPrecondition(M, Config))
        return E;
      P.Modular = M.clone();
      P.LacksEntry = HasNoEntry && hasSeveralProcedures(M);
    } else if (HasNoEntry && Lang.IsIntermediate && !M.IsOptimized &&
               !M.Memory && isProcedure(M.getEntry())) {
      warnOfUncalledProcedure(P);
    }
    lowerContracts(M, UsesContracts ? CallMeaning::UsesContract
                                    : CallMeaning::RunsBody);
  }
  if (P.Modular && !P.OnlyProperty.empty())
    return makeError(File, {}, "-property needs an entry, and no -modular");
  if (Error E =
          assumePrecondition(M, Config.Preconditions, M.getEntry().arguments()))
    return E;
  if (Error E = addRules(M, Config))
    return E;
  // A test that names an object would get a new variable of that name instead.
  for (const Slot *Named : M.globals())
    if (const Object *O = M.findObject(Named->getName());
        O && !O->Code && Lang.IsCFamily)
      return makeError(
          File, {},
          "a test cannot name " + quote(O->getName()) +
              ", which lies in memory; assert or assume it in the source");
  return P;
}

Diagnostic Program::describe(Severity Level, SourceLoc Loc,
                             const Twine &Message) const {
  // A .tsir file may name any source, which is not ours to open.
  StringRef File = Loc.isValid() ? IR->getFileName(Loc) : Source.getName();
  if (Loc.isValid() && File == Source.getName())
    return Diagnostic::at(Level, Source, Loc, Message);
  if (std::optional<SourceFile> Other =
          Loc.isValid() && Lang->IsCFamily
              ? llvm::expectedToStdOptional(SourceFile::read(File))
              : std::nullopt)
    return Diagnostic::at(Level, *Other, Loc, Message);
  return {Level, File.str(), Loc, Message.str()};
}

std::unique_ptr<Module> Program::cloneForPolicy() const {
  std::unique_ptr<Module> M = IR->clone();
  if (!Lang->HasFunctions)
    return M;
  inlineCalls(M->getEntry(), KeepMonitors);
  for (Instruction *Assert : M->getEntry().collect(Opcode::Assert))
    if (!Assert->is(AssertKind::Unsupported))
      Assert->erase();
  return M;
}

Error Program::requireEntry(const Policy &Property) const {
  if (!LacksEntry)
    return Error::success();
  return makeError(Source.getName(), {},
                   "this file has no main; name the function that " +
                       quote(Property.Name) + " is about with -entry");
}

Expected<std::unique_ptr<Module>>
Program::instrumentFor(const Policy &Property,
                       const PolicyOptions &Options) const {
  if (!Property.Instrument) {
    std::unique_ptr<Module> M = IR->clone();
    if (!M->Memory)
      spillResults(*M);
    else
      for (Function *F : M->functions())
        statePointerRules(*F, OnBrokenRule);
    if (Error E = OnlyProperty.empty() ? Error::success()
                                       : keepOnlyProperty(*M, OnlyProperty))
      return E;
    return M;
  }
  // Executables have no steps or named state either.
  if (Lang->IsMachineCode || (Lang->IsCFamily && Property.NeedsScript))
    return makeError(
        Source.getName(), {},
        "the " + quote(Property.Name) + " policy does not apply to " +
            (Lang->IsMachineCode ? "executables" : "C or SimpleC"));
  if (Error E = requireEntry(Property))
    return E;
  std::unique_ptr<Module> M = cloneForPolicy();
  if (Error E = instrument(*M, Property, Options))
    return E;
  return M;
}

std::string Program::getInputName(const Argument &A) const {
  return ((IR->findGlobal(A.getName()) ? "%" : "") + A.getName()).str();
}

RunInputs ts::bindInputs(const Program &P, const Module &M,
                         const NamedValues &Values) {
  RunInputs Inputs;
  for (const auto &[Name, Value] : Values) {
    if (const Slot *S = M.findGlobal(Name))
      Inputs.set(*S, Value);
    for (const Argument *A : M.getEntry().arguments())
      if (P.getInputName(*A) == Name)
        setInput(Inputs, A, Value);
  }
  return Inputs;
}
