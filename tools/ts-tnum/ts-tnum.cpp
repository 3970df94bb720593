//===- ts-tnum.cpp - Calculate with, prove and measure tnums --------------===//

#include "common/Tool.h"
#include "ts/Support/Output.h"
#include "ts/Support/Text.h"
#include "ts/Tnum/Implementation.h"
#include "ts/Tnum/Plot.h"
#include "ts/Tnum/Printing.h"
#include "ts/Tnum/Theorems.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace ts;
using namespace ts::tnum;

namespace {
enum class Format { Text, JSON };

cl::SubCommand Eval("eval", "Evaluate an expression such as '01 + 0?'");
cl::SubCommand Prove("prove", "Prove operators sound and optimal");
cl::SubCommand FindMargin("margin",
                          "Count how many unknown bits an operator can add");
cl::SubCommand Precision("precision",
                         "Compare an operator with its real results");

cl::list<std::string> Words(cl::Positional, cl::OneOrMore,
                            cl::desc("<expression>"), cl::sub(Eval),
                            cl::cat(toolCategory()));
cl::opt<Format> OutputFormat(
    "format", cl::desc("How to print results"),
    cl::values(clEnumValN(Format::Text, "text", "For people (default)"),
               clEnumValN(Format::JSON, "json", "JSON Lines")),
    cl::sub(cl::SubCommand::getAll()), cl::cat(toolCategory()));
cl::opt<std::string> WidthText(
    "width", cl::value_desc("1..64"),
    cl::desc(
        "Bits in a word (default: 64; for precision 6; for eval, as written)"),
    cl::sub(cl::SubCommand::getAll()), cl::cat(toolCategory()));
cl::list<std::string>
    OperatorNames("op", cl::CommaSeparated, cl::value_desc("name"),
                  cl::desc("The operator (default: all for prove, add for "
                           "margin, mul for precision)"),
                  cl::sub(Prove), cl::sub(FindMargin), cl::sub(Precision),
                  cl::cat(toolCategory()));
cl::list<std::string>
    VariantNames("variant", cl::CommaSeparated, cl::value_desc("name"),
                 cl::desc("The multiplication: long, linux17, cgo22, linux25, "
                          "both, split or max (default: all; for eval, split)"),
                 cl::sub(Eval), cl::sub(Prove), cl::sub(Precision),
                 cl::cat(toolCategory()));
cl::opt<unsigned> Jobs("j", cl::Prefix, cl::value_desc("N"),
                       cl::desc("Work on so many cores (default: all)"),
                       cl::sub(Prove), cl::sub(Precision),
                       cl::cat(toolCategory()));
cl::opt<double> Timeout("timeout", cl::init(ProverOptions().TimeoutSeconds),
                        cl::value_desc("seconds"),
                        cl::desc("The limit for each lemma (default: 60)"),
                        cl::sub(Prove), cl::sub(FindMargin),
                        cl::cat(toolCategory()));
cl::opt<std::string> EmitSMTLib(
    "emit-smtlib", cl::ValueOptional, cl::value_desc("directory"),
    cl::desc(
        "Print the queries instead of solving them, or write a file for each"),
    cl::sub(Prove), cl::cat(toolCategory()));

cl::opt<std::string> ImplementationPath(
    "impl", cl::value_desc("file.c"),
    cl::desc("Prove the operators in this C file, not the built-in ones"),
    cl::sub(Prove), cl::cat(toolCategory()));
cl::opt<std::string> EntryName(
    "entry", cl::value_desc("name"),
    cl::desc("Its function (default: the kernel's name, such as tnum_add)"),
    cl::sub(Prove), cl::cat(toolCategory()));
cl::opt<std::string> SpecificationName(
    "spec", cl::value_desc("function"),
    cl::desc("A C function on plain words that is the operator's meaning"),
    cl::sub(Prove), cl::cat(toolCategory()));
cl::list<std::string> Includes("I", cl::Prefix, cl::value_desc("folder"),
                               cl::desc("Look for C headers here"),
                               cl::sub(Prove), cl::cat(toolCategory()));
cl::list<std::string> Defines("D", cl::Prefix, cl::value_desc("name[=value]"),
                              cl::desc("Define a C macro"), cl::sub(Prove),
                              cl::cat(toolCategory()));

cl::opt<std::string> PlotPath("plot", cl::value_desc("file.svg"),
                              cl::desc("Draw a map of all pairs"),
                              cl::sub(Precision), cl::cat(toolCategory()));
cl::opt<bool> Monotonicity(
    "monotonicity",
    cl::desc("Also check that smaller operands give smaller results"),
    cl::sub(Precision), cl::cat(toolCategory()));
cl::opt<cl::boolOrDefault> Progress(
    "progress",
    cl::desc("Report progress on standard error (default: on a terminal)"),
    cl::sub(Precision), cl::cat(toolCategory()));
cl::opt<unsigned> Samples("samples", cl::value_desc("N"),
                          cl::desc("Try so many random pairs instead of all"),
                          cl::sub(Precision), cl::cat(toolCategory()));
cl::opt<unsigned>
    Unknowns("unknowns", cl::init(PrecisionOptions().Unknowns),
             cl::value_desc("N"),
             cl::desc("The most unknown bits in a random operand (default: 4)"),
             cl::sub(Precision), cl::cat(toolCategory()));
cl::opt<unsigned>
    OperandBits("operand-bits", cl::value_desc("N"),
                cl::desc("Keep random operands to so many low bits"),
                cl::sub(Precision), cl::cat(toolCategory()));
cl::opt<unsigned> Seed("seed", cl::init(1), cl::value_desc("N"),
                       cl::desc("The seed of the random pairs"),
                       cl::sub(Precision), cl::cat(toolCategory()));
} // namespace

[[noreturn]] static void exitWith(Error E) {
  std::exit(reportError(std::move(E)));
}

template <typename T> static T orExit(Expected<T> Value) {
  if (!Value)
    exitWith(Value.takeError());
  return std::move(*Value);
}

static void require(bool Condition, const Twine &Complaint) {
  if (!Condition)
    exitWith(createStringError(Complaint));
}

static unsigned getWidth(unsigned Default) {
  unsigned Width = Default;
  require(!WidthText.getNumOccurrences() ||
              (to_integer(WidthText, Width, 10) && Width >= 1 &&
               Width <= MachineWord::MaxWidth),
          "the width must be a number from 1 to 64, not " + quote(WidthText));
  return Width;
}

static Operator getOnlyOperator(Operator Default) {
  require(OperatorNames.size() <= 1, "only 'prove' takes several operators");
  return OperatorNames.empty() ? Default
                               : orExit(parseOperator(OperatorNames[0]));
}

static unsigned getJobs() {
  constexpr unsigned MaxJobs = 256;
  return Jobs ? std::min<unsigned>(Jobs, MaxJobs)
              : hardware_concurrency().compute_thread_count();
}

static ProverOptions getProverOptions() {
  checkTimeout(Timeout);
  return {Timeout, getJobs()};
}

template <typename Result> static void print(const Result &R) {
  if (OutputFormat == Format::JSON)
    printJSON(R, outs());
  else
    printText(R, outs());
}

static ExitStatus runEval() {
  CalculatorOptions Options{getWidth(0)};
  require(VariantNames.size() <= 1, "'eval' takes one variant");
  if (!VariantNames.empty())
    Options.Variant = orExit(parseMulVariant(VariantNames[0]));
  Calculation Result =
      orExit(calculate(StringRef(join(Words, " ")).ltrim(), Options));
  print(Result);
  return Result.Test && Result.Test->Outsider ? ExitStatus::Violation
                                              : ExitStatus::Holds;
}

static void stateBuiltInOperators(Theory &T) {
  std::vector<Operator> Operators;
  for (const std::string &Name : OperatorNames)
    if (Operator O = orExit(parseOperator(Name)); !is_contained(Operators, O))
      Operators.push_back(O);
  if (Operators.empty())
    Operators = getSoundOperators();
  std::vector<MulVariant> Variants;
  for (const std::string &Name : VariantNames)
    Variants.push_back(orExit(parseMulVariant(Name)));
  require(Variants.empty() || is_contained(Operators, Operator::Mul),
          "only 'mul' has variants");
  for (Operator O : Operators)
    stateOperator(T, O, Variants.empty() ? getMulVariants() : Variants);
}

static ImplementationOptions getImplementationOptions() {
  bool NamesOne = !EntryName.empty() || !SpecificationName.empty();
  require(ImplementationPath.getNumOccurrences() ||
              (!NamesOne && Includes.empty() && Defines.empty()),
          "-entry, -spec, -I and -D need -impl");
  require(!NamesOne || OperatorNames.size() <= 1,
          "-entry and -spec go with one operator");
  return {
      {.Entry = EntryName, .IncludeDirectories = Includes, .Defines = Defines},
      OperatorNames,
      SpecificationName};
}

static ExitStatus runProve() {
  Theory T(getWidth(MachineWord::MaxWidth));
  ImplementationOptions Own = getImplementationOptions();
  std::vector<CheckedFunction> Functions;
  if (ImplementationPath.getNumOccurrences()) {
    require(VariantNames.empty(), "-impl takes no variant");
    Functions = orExit(stateImplementation(
        T, orExit(SourceFile::read(ImplementationPath)), Own));
  } else {
    stateBuiltInOperators(T);
  }
  ExitStatus Status = std::ranges::count(Functions, CheckedFunction::Unjudged,
                                         &CheckedFunction::Is)
                          ? ExitStatus::Unknown
                          : ExitStatus::Holds;
  if (EmitSMTLib.getNumOccurrences()) {
    if (EmitSMTLib.empty())
      printSMTLib(T, outs());
    else if (Error E = writeSMTLibFiles(T, EmitSMTLib))
      exitWith(std::move(E));
    return Status;
  }

  bool AsJSON = OutputFormat == Format::JSON;
  bool AsTable = !AsJSON && !Functions.empty() && Own.coversWholeFile();
  std::vector<Outcome> Outcomes =
      prove(T, getProverOptions(), [&](const Lemma &L, const Outcome &Result) {
        if (AsJSON)
          printJSON(T, L, Result, outs());
        else if (!AsTable)
          printText(L, Result, outs());
        outs().flush();
        Status = worstOf(Status, getExitStatus(Result.Answer));
      });
  for (const CheckedFunction &F : Functions)
    if (AsJSON && F.Is != CheckedFunction::Stated)
      printJSON(F, outs());
  if (AsTable)
    printFunctionTable(T, Functions, Outcomes, outs());
  if (!AsJSON && !Outcomes.empty())
    printSummary(T, Outcomes, outs());
  return Status;
}

static ExitStatus runMargin() {
  MarginReport Report =
      orExit(findMargins(getOnlyOperator(Operator::Add),
                         getWidth(MachineWord::MaxWidth), getProverOptions()));
  print(Report);
  return worstOf(getExitStatus(Report.WithOverflow.Bound),
                 getExitStatus(Report.WithoutOverflow.Bound));
}

/// A terminal's line is rewritten for each percent; a log gets every tenth.
static void showProgress(double Share) {
  static int Shown = 0;
  bool Rewrites = errs().is_displayed();
  int Percent = static_cast<int>(100 * Share);
  if (Percent < Shown + (Rewrites ? 1 : 10) && Percent < 100)
    return;
  Shown = Percent;
  if (!Rewrites)
    errs() << Percent << "% done\n";
  else if (Percent < 100)
    errs() << '\r' << Percent << "% done";
  else
    errs() << "\r        \r";
}

static ExitStatus runPrecision() {
  PrecisionOptions Options{
      .Subject = getOnlyOperator(Operator::Mul),
      .Width = getWidth(PrecisionOptions().Width),
      .Variants = {VariantNames.begin(), VariantNames.end()},
      .ChecksMonotonicity = Monotonicity,
      .KeepsMap = PlotPath.getNumOccurrences() != 0,
      .Threads = getJobs(),
      .Samples = Samples,
      .Unknowns = Unknowns,
      .OperandBits = OperandBits,
      .Seed = Seed};
  require(VariantNames.empty() || Options.Subject == Operator::Mul,
          "only 'mul' has variants");
  for (const cl::Option *Sampling : {&Unknowns, &OperandBits, &Seed})
    require(Samples || !Sampling->getNumOccurrences(),
            "-" + Sampling->ArgStr + " needs -samples");
  if (Progress == cl::BOU_UNSET ? errs().is_displayed()
                                : Progress == cl::BOU_TRUE)
    Options.OnProgress = showProgress;

  PrecisionReport Report = orExit(measurePrecision(Options));
  if (PlotPath != "-")
    print(Report);
  if (Options.KeepsMap)
    if (Error E = writeFile(PlotPath, [&](raw_ostream &OS) {
          printPlot(Report, OS);
          return Error::success();
        }))
      exitWith(std::move(E));
  return any_of(Report.Scores, std::mem_fn(&Score::Unsound))
             ? ExitStatus::Violation
             : ExitStatus::Holds;
}

int main(int Argc, char **Argv) {
  // A space keeps a negation such as '-0?' from being taken for an option.
  std::vector<std::string> Arguments(Argv, Argv + Argc);
  for (auto [Argument, Pointer] : zip(Arguments, MutableArrayRef(Argv, Argc)))
    if (Argc > 1 && Arguments[1] == "eval" && Argument.size() > 1 &&
        Argument[0] == '-' && StringRef("01?({~ ").contains(Argument[1]))
      Pointer = Argument.insert(0, " ").data();
  parseCommandLine(Argc, Argv,
                   "Calculates with tristate numbers, and proves and measures "
                   "their operators\n");

  require(Eval || Prove || FindMargin || Precision,
          "expected a command: eval, prove, margin or precision");
  return finish(Eval         ? runEval()
                : Prove      ? runProve()
                : FindMargin ? runMargin()
                             : runPrecision());
}
