//===- Program.cpp - From a file to a module ------------------------------===//

#include "ts/Driver/Check/Program.h"
#include "ts/Analysis/CallGraph.h"
#include "ts/Infer/Problem.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

/// Whether -pre would be assumed of the wrong thing. The globals from \p
/// FirstAdded on are those that only the tests name.
static Error checkPrecondition(const Program &P, size_t FirstAdded,
                               bool RunsBodies) {
  const Function &Entry = P.IR->getEntry();
  for (const Slot *Added : P.IR->globals().drop_front(FirstAdded))
    for (const Argument *A : Entry.arguments())
      if (A->getName() == Added->getName())
        return makeError(P.Source.getName(), {},
                         quote(A->getName()) +
                             " is a parameter, but a test can name only "
                             "globals; assume it in the source");
  if (RunsBodies && llvm::is_contained(findCallees(Entry), &Entry))
    return makeError(P.Source.getName(), {},
                     "-pre cannot be used where the entry is recursive");
  return Error::success();
}

Expected<Program> Program::load(Expected<SourceFile> Source,
                                const CheckOptions &Options) {
  if (!Source)
    return Source.takeError();
  const Language *Lang = findLanguage(Source->getName(), Options);
  if (!Lang)
    return makeError(Source->getName(), {},
                     "cannot tell the language from the file's extension; name "
                     "it with -x, as in -x tinyscript");
  if (Lang->HasFunctions && !Options.Arguments.empty())
    return makeError(Source->getName(), {}, "only Tinyscript takes -arg");
  Expected<std::unique_ptr<Module>> M = Lang->Lower(*Source, Options);
  if (M && (*M)->Memory)
    return makeError(Source->getName(), {}, "memory cannot be verified");
  size_t NumGlobals = M ? (*M)->globals().size() : 0;
  if (Error E = M ? addRules(**M, Options) : M.takeError())
    return E;
  Program P{std::move(*Source), Lang, std::move(*M)};
  if (Function *Entry = P.IR->findFunction(Options.Entry))
    P.IR->setEntry(*Entry);
  else if (!Options.Entry.empty() && Lang->HasFunctions)
    return makeError(P.Source.getName(), {},
                     "there is no function " + quote(Options.Entry));

  bool UsesContracts =
      (Options.Modular && Lang->HasFunctions) || Lang->Name == "simplec";
  if (UsesContracts || (Lang->Name == "c" && Options.Entry.empty() &&
                        P.IR->getEntry().getName() != "main"))
    P.Modular = P.IR->clone();
  if (Options.hasPrecondition()) {
    if (Error E =
            checkPrecondition(P, NumGlobals, !UsesContracts && !P.Modular))
      return E;
    assumePrecondition(*P.IR);
  }
  if (Lang->HasFunctions)
    lowerContracts(*P.IR, UsesContracts ? CallMeaning::UsesContract
                                        : CallMeaning::RunsBody);
  return P;
}

Diagnostic Program::describe(Severity Level, SourceLoc Loc,
                             const Twine &Message) const {
  // A .tsir file may name any source, which is not ours to open.
  StringRef File = Loc.isValid() ? IR->getFileName(Loc) : Source.getName();
  if (Loc.isValid() && File == Source.getName())
    return Diagnostic::at(Level, Source, Loc, Message);
  return {Level, File.str(), Loc, Message.str()};
}

std::unique_ptr<Module> Program::cloneForPolicy() const {
  std::unique_ptr<Module> M = IR->clone();
  if (!Lang->HasFunctions)
    return M;
  inlineCalls(M->getEntry(), KeepMonitors);
  for (Instruction *Assert : M->getEntry().collect(Opcode::Assert))
    Assert->erase();
  return M;
}

Expected<std::unique_ptr<Module>>
Program::instrumentFor(StringRef Property, const PolicyOptions &Options) const {
  if (Property == AssertionsProperty) {
    std::unique_ptr<Module> M = IR->clone();
    spillResults(*M);
    return M;
  }
  // With no outputs, undefined names or stored state, these would always hold.
  if (Lang->Extension == ".c" &&
      llvm::is_contained(
          {"defuse", "taint", "noninterference", "write", "read", "public"},
          Property))
    return makeError(Source.getName(), {},
                     "the " + quote(Property) +
                         " policy does not apply to C or SimpleC");
  std::unique_ptr<Module> M = cloneForPolicy();
  if (Error E = instrument(*M, *findPolicy(Property), Options))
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
