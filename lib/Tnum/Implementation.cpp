//===- Implementation.cpp - Which functions to prove, and as what ---------===//

#include "ts/Tnum/Implementation.h"
#include "FunctionLemmas.h"
#include "KernelSource.h"
#include "ts/IR/Contracts.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace ts;
using namespace ts::tnum;

using Loaded = Expected<std::unique_ptr<KernelFunction>>;

/// \returns null if \p File does not define \p Name.
static Loaded loadIfDefined(const KernelSource &File, StringRef Name) {
  Expected<std::unique_ptr<Module>> IR = File.lower(Name);
  if (!IR)
    return IR.takeError();
  if (!*IR)
    return nullptr;
  if (Error E = File.checkIsStateless(**IR))
    return E;
  return KernelFunction::create(std::move(*IR));
}

static Loaded loadNamed(const KernelSource &File, StringRef Name) {
  Loaded F = loadIfDefined(File, Name);
  if (F && !*F)
    return makeError(File.getName(), {}, "there is no function " + quote(Name));
  return F;
}

/// The first of \p Names that exists, or else the file's only operator.
static Loaded loadOperator(const KernelSource &File,
                           ArrayRef<std::string> Names) {
  for (StringRef Name : Names)
    if (Loaded F = loadIfDefined(File, Name); !F || *F)
      return F;
  std::unique_ptr<Module> IR =
      llvm::expectedToOptional(File.lower("")).value_or(nullptr);
  Function *Only = IR ? KernelFunction::findOutermostOperator(*IR) : nullptr;
  // One that is named as another operator is not this one.
  if (Only && !(Only->getName().starts_with("tnum_") && !Names.empty() &&
                findKernelOperator(Only->getName())))
    return loadNamed(File, Only->getName());
  return makeError(File.getName(), {},
                   (Names.empty() ? "cannot tell which function is meant"
                                  : "there is no function " + quote(Names[0])) +
                       "; name the operator with -entry");
}

static Error stateOne(Theory &T, const KernelSource &File, StringRef Operator,
                      const ImplementationOptions &Options,
                      CheckedFunction &Result) {
  StringRef Entry = Options.Compile.Entry,
            Asked = Operator.empty() ? Entry : Operator;
  const KernelOperator *Meaning = findKernelOperator(Asked);
  if (!Meaning && Options.Specification.empty()) {
    auto Names = llvm::map_range(
        getKernelOperators(), [](const KernelOperator &O) { return O.Name; });
    return llvm::createStringError(
        "unknown operator " + quote(Asked) +
        "; give its meaning with -spec, or choose -op from " +
        llvm::join(Names, ", "));
  }
  std::vector<std::string> Names;
  if (Meaning)
    Names.push_back("tnum_" + Meaning->Name.str());
  if (Meaning && !Meaning->Alias.empty())
    Names.push_back("tnum_" + Meaning->Alias.str());
  if (!Meaning && !Operator.empty())
    Names = {Operator.starts_with("tnum_") ? Operator.str()
                                           : "tnum_" + Operator.str()};
  // Of a file of operators, a specification is for the one that is new.
  if (Asked.empty()) {
    for (StringRef Name : File.getDeclaredNames())
      if (Name.starts_with("tnum_") && Name != Options.Specification &&
          Name != "tnum_unknown" && !findKernelOperator(Name) &&
          !File.takesText(Name))
        Names.push_back(Name.str());
    if (Names.size() > 1)
      Names.clear();
  }

  Loaded F = Entry.empty() ? loadOperator(File, Names) : loadNamed(File, Entry);
  if (!F)
    return F.takeError();
  Result.Name = (*F)->getName();
  if (Options.Specification.empty())
    return stateFunction(T, **F, *Meaning);
  Loaded Specification = loadNamed(File, Options.Specification);
  return Specification ? stateFunction(T, **F, **Specification)
                       : Specification.takeError();
}

static Expected<std::vector<CheckedFunction>>
stateWholeFile(Theory &T, const KernelSource &File) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Names;
  for (StringRef Name : File.getDeclaredNames())
    if (Name.starts_with("tnum_"))
      Names.insert(Name.str());
  // A macro or an included file may define these.
  if (std::optional<std::unique_ptr<Module>> Whole =
          llvm::expectedToOptional(File.lower(""));
      Whole && *Whole)
    for (const Function *F : (*Whole)->functions())
      if (isProcedure(*F) && F->getLabel().starts_with("tnum_"))
        Names.insert(F->getLabel().str());
  for (const KernelOperator &O : getKernelOperators())
    Names.insert("tnum_" + O.Name.str());

  std::vector<CheckedFunction> All;
  std::vector<std::unique_ptr<KernelFunction>> Judged;
  for (const std::string &Name : Names) {
    Loaded F = loadIfDefined(File, Name);
    if (F && !*F)
      continue;
    CheckedFunction &Result = All.emplace_back(
        CheckedFunction{Name, CheckedFunction::Unjudged, "", T.Lemmas.size()});
    const KernelOperator *Meaning = findKernelOperator(Name);
    Error E = F && Meaning ? stateFunction(T, **F, *Meaning) : F.takeError();
    Result.NumLemmas = T.Lemmas.size() - Result.FirstLemma;
    if (E) {
      Diagnostic Cause = takeDiagnostics(std::move(E), File.getName()).front();
      Result.Reason = Cause.Loc.isValid() ? Cause.getSummary() : Cause.Message;
    } else if (Meaning) {
      Result.Is = CheckedFunction::Stated;
      Judged.push_back(std::move(*F));
    } else {
      Result.Reason = "its meaning is not known; give one with -op or -spec";
    }
  }

  for (CheckedFunction &Result : All) {
    if (findKernelOperator(Result.Name))
      continue;
    if (File.takesText(Result.Name))
      Result = {Result.Name, CheckedFunction::Skipped, "it handles text",
                Result.FirstLemma};
    else if (File.isStatic(Result.Name) &&
             llvm::any_of(Judged, [&](const auto &Caller) {
               return Caller->calls(Result.Name);
             }))
      Result = {Result.Name, CheckedFunction::Skipped,
                "it is checked only as a part of its callers",
                Result.FirstLemma};
  }
  if (llvm::all_of(All, [](const CheckedFunction &F) {
        return F.Is == CheckedFunction::Skipped;
      }))
    return makeError(File.getName(), {},
                     "no operator is named like the kernel's, as in tnum_add; "
                     "name one with -op");
  return All;
}

Expected<std::vector<CheckedFunction>>
tnum::stateImplementation(Theory &T, const SourceFile &Source,
                          const ImplementationOptions &Options) {
  Expected<std::unique_ptr<KernelSource>> File =
      KernelSource::open(Source, Options.Compile);
  if (!File)
    return File.takeError();
  if (Options.coversWholeFile())
    return stateWholeFile(T, **File);

  std::vector<std::string> Operators = Options.Operators;
  Operators.resize(std::max<size_t>(Operators.size(), 1));
  std::vector<CheckedFunction> All;
  for (StringRef Operator : Operators) {
    CheckedFunction &Result =
        All.emplace_back(CheckedFunction{.FirstLemma = T.Lemmas.size()});
    if (Error E = stateOne(T, **File, Operator, Options, Result))
      return E;
    Result.NumLemmas = T.Lemmas.size() - Result.FirstLemma;
  }
  return All;
}
