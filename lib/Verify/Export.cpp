//===- Export.cpp - The problem, for people and other solvers -------------===//

// The conditions come from the engines' own executor. Its terms are kept as the
// source has them, and named after the variables that hold them.

#include "ts/Verify/Export.h"
#include "ts/Analysis/Liveness.h"
#include "ts/Infer/Problem.h"
#include "ts/SMT/Infix.h"
#include "ts/SMT/Printer.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Loops.h"
#include "ts/Transforms/Passes.h"
#include "ts/Transforms/Scalar.h"
#include "ts/VCGen/HornClauses.h"

using namespace ts;

static constexpr uint64_t MaxExportedInstructions = 1 << 22;

namespace {
/// Unrolls each loop until no run is left in it, and notes where each term
/// comes from.
class NamingExecutor final : SymbolicExecutor {
public:
  /// \p IsCounting accepts the instructions that count iterations.
  NamingExecutor(const LoopNest &Nest, TermBuilder &Terms, Encoding &Result,
                 TermOrigins &Origins,
                 function_ref<bool(const Instruction &)> IsCounting)
      : SymbolicExecutor(Nest, Terms, {MaxExportedInstructions}, Result),
        Origins(Origins), IsCounting(IsCounting) {}
  using SymbolicExecutor::executeFunction;

private:
  void executeLoop(const Loop &L, Arrival State) override {
    while (State.Way && Result.IsComplete)
      State = iterate(L, std::move(State));
  }
  void execute(const Instruction &I, Arrival &Now) override;
  void executeBlock(const BasicBlock &Block, Arrival Start) override;

  TermOrigins &Origins;
  function_ref<bool(const Instruction &)> IsCounting;
};

/// The ways in which a program can fail within a depth.
struct BoundedCondition {
  explicit BoundedCondition(const ExportOptions &Options)
      : Terms(Options.Folds) {}
  Error encode(const Module &Program, const ExportOptions &Options);

  ReadableTerms Terms;
  TermOrigins Origins;
  std::vector<Term> Failures;
  /// For each failure, its place and its message.
  std::vector<std::string> Comments;
  /// It owns the names in Origins.
  std::unique_ptr<Module> Bounded;
};
} // namespace

static unsigned getMainLine(SourceLoc Loc) {
  return Loc.File == 0 ? Loc.Line : 0;
}

void NamingExecutor::execute(const Instruction &I, Arrival &Now) {
  // After a loop, a value is what it was on whichever way led out.
  for (const Value *V : I.operands())
    if (const auto *Definition = dyn_cast<Instruction>(V);
        Definition &&
        !Nest.contains(Nest.getLoopFor(Definition->getParent()), I.getParent()))
      Origins.add(termOf(V),
                  {V->getName(),
                   getMainLine(Nest.getLoopFor(Definition->getParent()).Loc)});
  SymbolicExecutor::execute(I, Now);
  if (!I.is(Opcode::Apply))
    return;
  Term T = termOf(&I);
  // The bound is no part of the program, so it is folded in any case.
  if (IsCounting(I) && T->isApplication() &&
      llvm::all_of(T->operands(), std::mem_fn(&TermNode::isConstant)))
    return bind(
        &I, Terms.getConstant(I.getType(),
                              evaluate(I.getOp(), I.getType(), Sort::getInt(),
                                       T->getOperand(0)->getValue(),
                                       T->getOperand(1)->getValue())));
  Origins.add(T, {I.getName(), getMainLine(I.getLoc())});
}

void NamingExecutor::executeBlock(const BasicBlock &Block, Arrival Start) {
  for (auto [Phi, T] : llvm::zip(Block.phis(), Start.Phis))
    if (T && T->isApplication())
      Origins.add(T, {Phi.getName(), getMainLine(Nest.getCFG()
                                                     .predecessors(&Block)
                                                     .back()
                                                     ->getTerminator()
                                                     .getLoc())});
  SymbolicExecutor::executeBlock(Block, std::move(Start));
}

static std::string describeLine(const SourceFile *Source, unsigned Line) {
  constexpr size_t Longest = 100;
  StringRef Text = Source ? Source->getLine(Line).trim() : "";
  return "line " + std::to_string(Line) + (Text.empty() ? "" : ": ") +
         Text.take_front(Longest).str() + (Text.size() > Longest ? "..." : "");
}

Error BoundedCondition::encode(const Module &Program,
                               const ExportOptions &Options) {
  Bounded = Program.clone();
  // A rule's locations are in its flag, not in the file.
  for (Function *F : Bounded->functions())
    if (F->is(FunctionKind::Monitor))
      stripLocations(*F);
  Function &F = Bounded->getEntry();
  if (inlineCalls(F))
    return llvm::createStringError(
        "a call is recursive, or too large to inline");
  makeReducible(F);
  unsigned FirstCounting = F.getNumIds();
  if (Error E = boundLoops(F, Options.MaxDepth, CutAction::Discard))
    return E;
  unsigned LastCounting = F.getNumIds();
  llvm::cantFail(findPass(VerifyPipeline)->Run(*Bounded, {}));

  CFG Graph(F);
  LoopNest Nest(Graph);
  Encoding Found;
  NamingExecutor(Nest, Terms, Found, Origins, [&](const Instruction &I) {
    return I.getId() >= FirstCounting && I.getId() < LastCounting;
  }).executeFunction();
  if (!Found.IsComplete)
    return llvm::createStringError("unrolling passes the limit of " +
                                   Twine(MaxExportedInstructions) +
                                   " instructions; lower -max-depth");
  for (auto [Assert, Condition] : Found.Failures) {
    SourceLoc Loc = Assert->getLoc();
    Failures.push_back(Condition);
    Comments.push_back((Loc.isValid() ? Loc.toString() + ": " : "") +
                       Assert->getMessage().str());
  }
  Origins.DescribeLine = std::bind_front(describeLine, Options.Source);
  return Error::success();
}

Error ts::exportBoundedVC(const Module &Program, const ExportOptions &Options,
                          raw_ostream &OS) {
  BoundedCondition VC(Options);
  if (Error E = VC.encode(Program, Options))
    return E;
  SMTLibPrinter Printer(OS, VC.Origins);
  Printer.comment("Verification condition of " + Program.getSourceName() +
                  ".\nEach entry of a loop is unrolled to " +
                  Twine(Options.MaxDepth) +
                  " iterations, and longer runs are assumed away.\n  sat:   an "
                  "assertion fails, on the inputs that a model gives.\n"
                  "  unsat: no assertion fails on a run within that depth; "
                  "nothing is said of longer runs.");
  OS << "(set-option :produce-models true)\n";
  Printer.setLogic(VC.Failures);
  Printer.assertOneOf(VC.Failures, VC.Comments);
  OS << "(check-sat)\n";
  return Error::success();
}

/// A guard and a claim, such that \p Failure is the guard without the claim.
static std::array<Term, 2> splitFailure(TermBuilder &Terms, Term Failure) {
  ArrayRef<Term> Conjuncts =
      Failure->is(Op::And) ? Failure->operands() : ArrayRef(Failure);
  Term Last = Conjuncts.back();
  return {Terms.conjoin(Conjuncts.drop_back()),
          Last->is(Op::Not) ? Last->getOperand(0)
          : Last->isTrue()  ? Terms.getBool(false)
                            : Terms.negate(Last)};
}

Error ts::exportBoxFormula(const Module &Program, const ExportOptions &Options,
                           raw_ostream &OS) {
  BoundedCondition VC(Options);
  if (Error E = VC.encode(Program, Options))
    return E;
  std::vector<Term> Parts;
  for (Term Failure : VC.Failures)
    llvm::append_range(Parts, splitFailure(VC.Terms, Failure));

  StableNames Namer(VC.Origins);
  llvm::DenseMap<Term, std::string> Names;
  std::vector<Term> Named =
      findTermsToName(Parts, &VC.Origins, [](Term) { return false; });
  std::ranges::stable_partition(Named, &TermNode::isVariable);
  auto Format = [&](Term T) {
    return formatAsWritten(VC.Terms, T,
                           [&](Term Part) { return Names.lookup(Part); });
  };
  std::string Definitions;
  for (Term T : Named) {
    std::string Name = Namer.take(T);
    if (std::string Comment = Namer.getComment(T); !Comment.empty())
      Definitions += "  // " + printable(Comment) + "\n";
    if (!T->isVariable())
      Definitions += "  " + Name + " = " + Format(T) + "\n";
    Names[T] = std::move(Name);
  }

  OS << "// Box formula of " << printable(Program.getSourceName())
     << ".\n// It is valid exactly if no assertion fails within "
     << countOf(Options.MaxDepth, "iteration") << " of each entry of a loop.\n";
  for (auto [Index, Comment] : llvm::enumerate(VC.Comments)) {
    Term Guard = Parts[2 * Index], Claim = Parts[2 * Index + 1];
    std::string Text =
        (Guard->isTrue() ? "" : Format(Guard) + " -> ") + Format(Claim);
    OS << "// " << printable(Comment) << '\n'
       << (VC.Comments.size() > 1 ? "(" + Text + ")" : Text)
       << (Index + 1 < VC.Comments.size() ? " &&\n" : "\n");
  }
  OS << (Parts.empty() ? "true\n" : "")
     << (Definitions.empty() ? "" : "where\n") << Definitions;
  return Error::success();
}

Error ts::exportHornClauses(const Module &Program, const ExportOptions &Options,
                            raw_ostream &OS) {
  SolverContext Unused;
  Problem P(Program, Unused, {});
  if (!P.getObstacle().empty())
    return llvm::createStringError(P.getObstacle());
  ReadableTerms Terms(Options.Folds);
  TermOrigins None;
  SMTLibPrinter Printer(OS, None);
  Printer.comment("Horn clauses of " + Program.getSourceName() +
                  ", with one predicate a loop.\n  sat:   no assertion fails, "
                  "on a run of any length.\n  unsat: one does.");
  // Left to itself, z3 makes a table of every value of a bit-vector, and these
  // transformations give wrong answers in version 4.8.12.
  OS << "(set-option :fp.engine spacer)\n";
  for (StringRef Name : {"slice", "inline_linear", "inline_eager"})
    OS << "(set-option :fp.xform." << Name << " false)\n";
  Printer.printHorn(
      encodeHornClauses(P.getNest(), Terms, findLoopStates(P.getNest())),
      Terms);
  return Error::success();
}
