//===- SatSolver.cpp - Formulas on bits, by CaDiCaL -----------------------===//

// The gates that the formulas depend on become clauses, by Tseitin's encoding.
// The costs below are in units of Work, and were fitted to processor time.

#include "SatSolver.h"
#include <cadical.hpp>

using namespace ts;

/// Keeps to the deadline, and counts conflicts, which CaDiCaL does not tell.
struct SatSolver::Search final : CaDiCaL::Terminator, CaDiCaL::Learner {
  explicit Search(Deadline Limit) : Limit(Limit) {
    Solver.set("quiet", true);
    // Zeros make small numbers, and so witnesses that are easy to read.
    Solver.set("phase", false);
    Solver.connect_terminator(this);
    Solver.connect_learner(this);
  }
  bool terminate() override { return Limit.hasPassed(); }
  bool learning(int) override {
    ++NumConflicts;
    return false;
  }
  void learn(int) override {}
  void addClause(std::initializer_list<int> Literals) {
    for (int Literal : Literals)
      Solver.add(Literal);
    Solver.add(0);
  }

  Deadline Limit;
  uint64_t NumConflicts = 0;
  CaDiCaL::Solver Solver;
};

SatSolver::SatSolver(ArrayRef<Term> Formulas, SolverContext &Owner,
                     Deadline Limit)
    : Formulas(Formulas), Subterms(collectSubterms(Formulas)), Owner(Owner),
      Limit(Limit), IsSuited(llvm::all_of(Subterms, BitBlaster::supports)) {}

SatSolver::~SatSolver() = default;

/// \returns false if the circuit is too large to solve within \p Allowance.
bool SatSolver::build(Work Allowance) {
  constexpr size_t MaxGates = 2000000, GatesPerUnit = 8;
  size_t Before = Circuit.size(),
         Most = std::min<size_t>(MaxGates, GatesPerUnit * Allowance);
  while (NumBuilt < Subterms.size() && Circuit.size() <= Most)
    Blaster.add(Subterms[NumBuilt++]);
  Owner.charge((Circuit.size() - Before) / GatesPerUnit);
  return NumBuilt == Subterms.size();
}

void SatSolver::addClauses(const Gates::Gate &G, int Output) {
  int A = toLiteral(G.Inputs[0]), B = toLiteral(G.Inputs[1]),
      C = toLiteral(G.Inputs[2]);
  if (G.What == Gates::And) {
    Backend->addClause({-Output, A});
    Backend->addClause({-Output, B});
    Backend->addClause({Output, -A, -B});
  }
  for (int Sign : {1, -1})
    if (G.What == Gates::Xor) {
      Backend->addClause({-Output, Sign * A, Sign * B});
      Backend->addClause({Output, Sign * A, -Sign * B});
    } else if (G.What == Gates::Choice) {
      Backend->addClause({-Sign * Output, -A, Sign * B});
      Backend->addClause({-Sign * Output, A, Sign * C});
    } else if (G.What == Gates::Majority) {
      Backend->addClause({-Sign * Output, Sign * A, Sign * B});
      Backend->addClause({-Sign * Output, Sign * A, Sign * C});
      Backend->addClause({-Sign * Output, Sign * B, Sign * C});
    }
}

void SatSolver::load() {
  std::vector<bool> IsNeeded(Circuit.size());
  IsNeeded[High] = true;
  for (Term Formula : Formulas)
    IsNeeded[std::abs(Blaster.getWires(Formula).front())] = true;
  for (size_t Number = Circuit.size(); --Number > High;)
    for (Wire Input : Circuit[Number].Inputs)
      if (IsNeeded[Number])
        IsNeeded[std::abs(Input)] = true;

  Numbers.resize(Circuit.size());
  for (size_t Number = High; Number < Circuit.size(); ++Number)
    Numbers[Number] = IsNeeded[Number] ? ++NumVariables : 0;
  Backend = std::make_unique<Search>(Limit);
  Backend->Solver.reserve(NumVariables);
  for (size_t Number = High; Number < Circuit.size(); ++Number)
    if (IsNeeded[Number])
      addClauses(Circuit[Number], Numbers[Number]);
  Backend->addClause({toLiteral(High)});
  for (Term Formula : Formulas)
    Backend->addClause({toLiteral(Blaster.getWires(Formula).front())});
  Owner.charge(100 + 2 * Work(NumVariables));
}

Satisfiability SatSolver::check(Work Allowance) {
  constexpr int Satisfiable = 10, Unsatisfiable = 20;
  constexpr Work LeastConflicts = 100;
  if (!IsSuited || !build(Allowance))
    return Satisfiability::Unknown;
  if (!Backend)
    load();
  Work PerConflict = 20 + std::min(NumVariables / 150, 700);
  Backend->Solver.limit(
      "conflicts", static_cast<int>(std::clamp<Work>(Allowance / PerConflict,
                                                     LeastConflicts, INT_MAX)));
  int Answer = Backend->Solver.solve();
  Owner.charge(PerConflict * std::exchange(Backend->NumConflicts, 0));
  if (Answer != Satisfiable)
    return Answer == Unsatisfiable ? Satisfiability::Unsat
                                   : Satisfiability::Unknown;
  assert(llvm::all_of(Formulas, [&](Term T) { return Model.holds(T); }) &&
         "the circuit does not mean what the formulas do");
  return Satisfiability::Sat;
}

BigInt SatSolver::readVariable(Term Variable) {
  BigInt Value;
  for (Wire Bit : llvm::reverse(Blaster.getWires(Variable)))
    Value = Value * 2 + (Numbers[Bit] && Backend->Solver.val(Numbers[Bit]) > 0);
  Sort S = Variable->getSort();
  return S.isBits() ? Value.wrapSigned(S.getWidth()) : Value;
}
