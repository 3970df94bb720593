//===- Program.cpp - From a file to a module ------------------------------===//

#include "ts/Driver/Program.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

Error ts::addTests(Module &M, const CheckOptions &Options) {
  for (auto [Name, Text] : {std::pair(PreTest, &Options.Pre),
                            {InvariantTest, &Options.Invariant},
                            {PostTest, &Options.Post}}) {
    if (!*Text)
      continue;
    std::string Flag = "-" + Name.rsplit('.').second.str();
    if (M.findFunction(Name))
      return llvm::createStringError("the module already holds a test from " +
                                     Flag);
    Expected<SourceFile> Source = SourceFile::create("<" + Flag + ">", **Text);
    if (Error E = Source ? tinyscript::lowerTest(*Source, M, Name)
                         : Source.takeError())
      return E;
  }
  return Error::success();
}

Expected<PolicyOptions> ts::makePolicyOptions(const CheckOptions &Options) {
  PolicyOptions Result{.StepBound = Options.StepBound,
                       .SourcePrefix = Options.SourcePrefix};
  for (const std::string &Pattern : Options.Inputs)
    if (Error E = llvm::GlobPattern::create(StringRef(Pattern).trim())
                      .moveInto(Result.Inputs.emplace_back()))
      return llvm::createStringError(
          "bad pattern " + quote(Pattern) +
          " in -inputs: " + llvm::toString(std::move(E)));
  return Result;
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
  Expected<std::unique_ptr<Module>> M = Lang->Lower(*Source, Options);
  if (Error E = M ? addTests(**M, Options) : M.takeError())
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
  if (Options.Pre)
    assumePrecondition(*P.IR);
  if (Lang->HasFunctions)
    lowerContracts(*P.IR, UsesContracts ? CallMeaning::UsesContract
                                        : CallMeaning::RunsBody);
  return P;
}

Diagnostic Program::describe(Severity Level, SourceLoc Loc,
                             const Twine &Message) const {
  // A .tsir file may name any source, which is not ours to open.
  if (Loc.isValid() && IR->getSourceName() == Source.getName())
    return Diagnostic::at(Level, Source, Loc, Message);
  return {Level, (Loc.isValid() ? IR->getSourceName() : Source.getName()).str(),
          Loc, Message.str()};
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
  if (Property == AssertionsProperty)
    return IR->clone();
  std::unique_ptr<Module> M = cloneForPolicy();
  if (Error E = instrument(*M, *findPolicy(Property), Options))
    return E;
  return M;
}

std::string Program::getInputName(const Argument &A) const {
  return ((IR->findGlobal(A.getName()) ? "%" : "") + A.getName()).str();
}
