//===- OptCommand.cpp - What ts-opt does ----------------------------------===//

#include "ts/Driver/Opt/OptCommand.h"
#include "ts/Analysis/Printers.h"
#include "ts/Driver/Check/Program.h"
#include "ts/Driver/Check/Properties.h"
#include "ts/Driver/Check/Rules.h"
#include "ts/Emit/Tinyscript.h"
#include "ts/IR/IRBuilder.h"
#include "ts/IR/TextFormat.h"
#include "ts/Reduce/Reduce.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Scalar.h"
#include "ts/Verify/Export.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace ts;

static std::vector<PipelineStep> addPolicies(ArrayRef<PipelineStep> Given,
                                             const CheckConfig &Config) {
  static const Pass CompleteTraces{"complete-traces", "",
                                   [](Module &M, const PassOptions &) {
                                     deferAssertions(M.getEntry());
                                     return Error::success();
                                   }};
  auto GetPolicy = [](const PipelineStep &Step) {
    return Step.Which->Instruments;
  };
  std::vector<PipelineStep> Steps;
  for (const Policy *P : Config.Chosen)
    if (P->Instrument && !std::ranges::count(Given, P, GetPolicy))
      Steps.push_back({llvm::find_if(getPasses(), [&](const Pass &Known) {
        return Known.Instruments == P;
      })});
  llvm::append_range(Steps, Given);
  if (Config.getOptions().CompleteTraces)
    Steps.insert(llvm::find_if(llvm::reverse(Steps), GetPolicy).base(),
                 {&CompleteTraces});
  return Steps;
}

/// Gives \p M an entry that calls any one of \p Procedures, on any arguments.
static void enterAnyOf(Module &M, ArrayRef<Function *> Procedures) {
  Function &Any = *M.createFunction("any", {}, FunctionKind::Helper);
  IRBuilder B = IRBuilder::atEnd(*Any.createBlock("entry"));
  for (Function *F : Procedures) {
    BasicBlock *Chosen = Any.createBlock(F->getName()),
               *Next = Any.createBlock("next");
    Instruction *Choice = B.createHavoc(Type::getBool());
    Choice->setName(M.save("enters." + F->getName()));
    B.createCondBr(Choice, Chosen, Next);
    B.moveToEnd(*Chosen);
    SmallVector<Value *> Arguments;
    for (const Argument *A : F->arguments())
      Arguments.emplace_back(B.createHavoc(A->getType()))
          ->setName(A->getName());
    B.createCall(F, Arguments);
    B.createRet();
    B.moveToEnd(*Next);
  }
  B.createRet();
  M.setEntry(Any);
}

/// Where ts-verify judges each function alone, what is printed for another
/// check must cover them all.
static Error joinProcedures(Program &P, const CheckConfig &Config) {
  P.IR = std::move(P.Modular);
  lowerContracts(*P.IR, CallMeaning::UsesContract);
  SmallVector<Function *> Procedures(llvm::make_filter_range(
      P.IR->functions(), [](const Function *F) { return isProcedure(*F); }));
  if (Procedures.size() > 1)
    enterAnyOf(*P.IR, Procedures);
  return assumePrecondition(*P.IR, Config.Preconditions,
                            P.IR->getEntry().arguments());
}

static Error emitFormulas(const Program &P, const CheckConfig &Config,
                          const OptCommand &Command, raw_ostream &Out,
                          raw_ostream &Log) {
  if (Error E = findPass("check-pointers")->Run(*P.IR, {}))
    return E;
  if (!P.OnlyProperty.empty())
    if (Error E = keepOnlyProperty(*P.IR, P.OnlyProperty))
      return E;
  for (StringRef Name : {"lower-memory", "spill-results"})
    if (Error E = findPass(Name)->Run(*P.IR, {}))
      return E;
  if (llvm::all_of(P.IR->functions(), [](const Function *F) {
        return F->collect(Opcode::Assert).empty();
      }))
    P.describe(Severity::Warning, {},
               Twine("nothing is asserted, so the formula is trivial") +
                   (P.IR->IsOptimized || !Config.Chosen.empty()
                        ? ""
                        : "; is a policy missing, such as -policy=taint?"))
        .print(Log);
  if (Config.IsStrict == true)
    P.describe(Severity::Warning, {},
               "-depth-exceed=strict is ignored: a formula always assumes cut "
               "runs away")
        .print(Log);

  std::optional<uint64_t> MaxDepth = Config.getOptions().MaxDepth;
  ExportOptions How{.Folds = Command.Folds,
                    .Source = P.IR->getSourceName() == P.Source.getName()
                                  ? &P.Source
                                  : nullptr};
  How.MaxDepth = MaxDepth.value_or(How.MaxDepth);
  if (Command.Output != Emit::HornClauses)
    return (Command.Output == Emit::SMTLib ? exportBoundedVC
                                           : exportBoxFormula)(*P.IR, How, Out);
  inlineCalls(P.IR->getEntry());
  if (Error E =
          MaxDepth ? boundLoops(P.IR->getEntry(), *MaxDepth, CutAction::Discard)
                   : Error::success())
    return E;
  if (MaxDepth)
    Out << "; Each entry of a loop is cut after "
        << countOf(*MaxDepth, "iteration")
        << ", so 'sat' says nothing of the source's longer runs.\n";
  return exportHornClauses(*P.IR, How, Out);
}

/// A script stays a script, unless something has been done to its IR.
static Error printReduced(const Program &P, bool IsUntouched,
                          StringRef CommandLine, raw_ostream &Out,
                          raw_ostream &Log) {
  bool IsScript = IsUntouched && !P.Lang->HasFunctions;
  const Language *Result =
      IsScript ? P.Lang
               : llvm::find_if(getLanguages(),
                               std::mem_fn(&Language::IsIntermediate));
  StringRef Name = P.Source.getName();
  std::string Text = IsScript ? P.Source.getText().str() : toText(*P.IR);
  reduce::FailingCommand Command(CommandLine);
  if (Error E =
          Command.start(((Name == "-" ? "stdin" : llvm::sys::path::stem(Name)) +
                         Result->Extension)
                            .str(),
                        Text))
    return E;
  auto Fails = [&](StringRef Candidate) {
    return Command.failsAlike(Candidate);
  };
  if (Fails(IsScript ? "skip\n" : "tsir 2\nfunc @main() {\n  ret\n}\n"))
    P.describe(
         Severity::Warning, {},
         quote(CommandLine) +
             " fails alike on a program that does nothing; is it mistyped?")
        .print(Log);
  Out << (IsScript ? reduce::reduceScript(Text, Fails)
                   : reduce::reduceModule(*P.IR, Fails));
  return Error::success();
}

static Error runOnFile(const OptCommand &Command, Expected<InputFile> Input,
                       const CheckConfig &Config, raw_ostream &Out,
                       raw_ostream &Log) {
  Expected<Program> P = Program::load(std::move(Input), Config);
  if (!P)
    return P.takeError();
  std::vector<PipelineStep> Steps = addPolicies(Command.Passes, Config);
  auto Instrumentation = llvm::find_if(
      Steps, [](const PipelineStep &Step) { return Step.Which->Instruments; });
  bool IsOnlyViewed =
      Command.Output == Emit::Dot || Command.Output == Emit::KnownBits;
  if (Instrumentation != Steps.end()) {
    if (Error E = P->requireEntry(*Instrumentation->Which->Instruments))
      return E;
  } else if (P->Modular && Config.Compilation.Entry.empty() && !IsOnlyViewed) {
    if (Error E = joinProcedures(*P, Config))
      return E;
  }
  Module &M = *P->IR;
  PassOptions Options{.Policies = Config.Policies, .Log = &Log};
  Options.MaxDepth = Config.getOptions().MaxDepth.value_or(Options.MaxDepth);
  if (Error E = runPasses(M, Steps, Options, Command.Reports))
    return E;
  if (!Command.FailingCommand.empty())
    return printReduced(*P, Steps.empty() && Config.Preconditions.empty(),
                        Command.FailingCommand, Out, Log);

  switch (Command.Output) {
  case Emit::SMTLib:
  case Emit::HornClauses:
  case Emit::Formula:
    return emitFormulas(*P, Config, Command, Out, Log);
  case Emit::Tinyscript:
    return emit::printTinyscript(M, Out);
  case Emit::KnownBits:
    for (Function *F : M.functions())
      promoteSlots(*F);
    printKnownBits(M, Out);
    break;
  case Emit::Dot:
    printDot(M, Out);
    break;
  case Emit::IR:
    printModule(M, Out);
    break;
  case Emit::Nothing:
    break;
  }
  return Error::success();
}

/// Each part keeps its lines, by empty ones before it.
static std::vector<std::string> splitAtMarkers(const SourceFile &Source) {
  std::vector<std::string> Parts(1);
  for (unsigned Line = 1; Source.getLine(Line).data(); ++Line) {
    StringRef Text = Source.getLine(Line);
    if (Text.trim() == "// -----" || Text.trim() == "; -----")
      Parts.emplace_back(Line, '\n');
    else
      Parts.back().append(Text).push_back('\n');
  }
  return Parts;
}

Error OptCommand::run(InputFile Input, const CheckConfig &Config,
                      raw_ostream &Out, raw_ostream &Log) const {
  if (!FailingCommand.empty() && (SplitsInput || Output != Emit::IR))
    return llvm::createStringError(
        "-reduce prints one script or module, so it takes neither "
        "-split-input-file nor another kind of output");
  if (!SplitsInput || Input.Lang->IsMachineCode)
    return runOnFile(*this, std::move(Input), Config, Out, Log);

  CheckConfig OfParts = Config;
  OfParts.Lang = Input.Lang;
  bool HasSlashComments = Output == Emit::Dot || Output == Emit::Formula ||
                          Output == Emit::Tinyscript;
  llvm::ListSeparator Marker(Output == Emit::Nothing ? ""
                             : HasSlashComments      ? "// -----\n"
                                                     : "; -----\n");
  StringRef Name = Input.Source.getName();
  Error Faults = Error::success();
  for (std::string &Part : splitAtMarkers(Input.Source))
    Faults = llvm::joinErrors(
        std::move(Faults),
        runOnFile(*this, InputFile::create(Name, std::move(Part), OfParts),
                  OfParts, Out << Marker, Log));
  return Faults;
}
