//===- NaiveSemantics.cpp - The rules, followed to the letter -------------===//

#include "NaiveSemantics.h"
#include <map>

using namespace ts;
using namespace ts::trace;

namespace {
struct Tree;
using Ref = std::shared_ptr<const Tree>;
struct Tree {
  Operator Kind = Operator::Empty;
  Ref X, Y;
  const Action *Leaf = nullptr;
  std::vector<Term> Sent;
  /// The variables that a scope binds, or the instances that a leaf uses.
  std::vector<unsigned> Bound;
  std::map<unsigned, unsigned> Instances;
};

/// A frontier leaf, and the term that is left once it is replaced.
struct Redex {
  Ref Leaf;
  unsigned Rounds;
  std::function<Ref(Ref)> Replace;
};

struct Configuration {
  Ref Rest;
  std::map<std::tuple<unsigned, unsigned, unsigned>, Term> Cells;
  std::vector<Term> Path;
  Term Now;
  std::vector<Log> Unread;
  unsigned Depth = 0, Rounds = 0;
};

Ref make(Tree T) { return std::make_shared<const Tree>(std::move(T)); }

Ref build(const Fragment &F, size_t From = 0) {
  if (!isBinary(F.Kind))
    return make({F.Kind,
                 F.Operands.empty() ? nullptr : build(F.Operands[0]),
                 nullptr,
                 F.Leaf,
                 {},
                 F.Variables});
  Ref First = build(F.Operands[From]);
  return From + 1 == F.Operands.size()
             ? First
             : make({F.Kind, First, build(F, From + 1)});
}

/// With no lifeline, whether \p T may stop now.
bool avoids(const Ref &T, std::optional<unsigned> L) {
  if (T->Leaf)
    return L && T->Leaf->Lifeline != L &&
           llvm::none_of(T->Leaf->Deliveries,
                         [&](const Action *D) { return D->Lifeline == L; });
  if (T->Kind == Operator::Alt)
    return avoids(T->X, L) || avoids(T->Y, L);
  if (T->Kind == Operator::Empty || isLoop(T->Kind))
    return true;
  return avoids(T->X, L) && (!T->Y || avoids(T->Y, L));
}

Ref prune(const Ref &T, unsigned L) {
  if (!T->X)
    return T;
  if (isLoop(T->Kind) && !avoids(T->X, L))
    return make({});
  if (T->Kind == Operator::Alt && avoids(T->X, L) != avoids(T->Y, L))
    return prune(avoids(T->X, L) ? T->X : T->Y, L);
  return make({T->Kind,
               prune(T->X, L),
               T->Y ? prune(T->Y, L) : nullptr,
               nullptr,
               {},
               T->Bound});
}

Ref rename(const Ref &T, unsigned Variable, unsigned Instance) {
  if (!T || llvm::is_contained(T->Bound, Variable))
    return T;
  Tree Copy = *T;
  Copy.X = rename(T->X, Variable, Instance);
  Copy.Y = rename(T->Y, Variable, Instance);
  Copy.Instances[Variable] = Instance;
  return make(Copy);
}

class Enumerator {
public:
  Enumerator(const Model &M, const SearchOptions &Options,
             const MultiTrace *Trace, SolverContext &Z3)
      : M(M), Options(Options), Trace(Trace), Z3(Z3, {}) {}

  void run() {
    Configuration C{.Rest = build(M.Root),
                    .Now = Terms.getConstant(Sort::getReal(), 0)};
    if (Trace)
      C.Unread = Trace->Logs;
    for (const auto &[Owner, Entry] : M.Init)
      execute({C, Owner, Tree(), {}}, Entry);
    visitIfSatisfiable(C, 0);
  }

  bool isTooLarge() const {
    return Trace && Counts.NumStates + Counts.NumUnsat > 1000;
  }

  Verdict Best = Verdict::Fail;
  Exploration Counts;

private:
  struct Place {
    Configuration &C;
    unsigned Lifeline;
    const Tree &Leaf;
    ArrayRef<Term> Arguments;
  };

  std::vector<Redex> getFrontier(const Ref &T) {
    if (T->Leaf)
      return {{T, 0, [](Ref New) { return New; }}};
    if (T->Kind == Operator::Empty)
      return {};
    if (T->Kind == Operator::Scope) {
      Ref Body = T->X;
      for (unsigned Variable : T->Bound)
        Body = rename(Body, Variable, ++NumInstances);
      return getFrontier(Body);
    }
    Operator K = T->Kind;
    Operator Joiner = K == Operator::LoopX   ? Operator::Strict
                      : K == Operator::LoopH ? Operator::Seq
                      : K == Operator::LoopP ? Operator::Par
                                             : K;
    std::vector<Redex> All;
    for (const Redex &R : getFrontier(T->X))
      All.push_back({R.Leaf, R.Rounds + isLoop(K), [=](const Ref &New) {
                       return K == Operator::Alt ? R.Replace(New)
                                                 : make({Joiner, R.Replace(New),
                                                         isLoop(K) ? T : T->Y});
                     }});
    if (isLoop(K) || (K == Operator::Strict && !avoids(T->X, std::nullopt)))
      return All;
    for (const Redex &R : getFrontier(T->Y))
      if (unsigned L = R.Leaf->Leaf->Lifeline;
          K != Operator::Seq || avoids(T->X, L))
        All.push_back({R.Leaf, R.Rounds, [=](const Ref &New) {
                         if (K == Operator::Alt || K == Operator::Strict)
                           return R.Replace(New);
                         return make(
                             {K, K == Operator::Seq ? prune(T->X, L) : T->X,
                              R.Replace(New)});
                       }});
    return All;
  }

  static Sort getSort(Type Ty) {
    return Ty == Type::Bool                            ? Sort::getBool()
           : Ty == Type::Integer || Ty == Type::String ? Sort::getInt()
                                                       : Sort::getReal();
  }
  Term widen(Term T, Sort S) {
    return S.isReal() && !T->getSort().isReal() ? Terms.apply(Op::SExt, T, S)
                                                : T;
  }
  Term apply(Op O, Term A, Term B) {
    return Terms.apply(O, {widen(A, B->getSort()), widen(B, A->getSort())});
  }
  Term getConstant(const Literal &L) {
    if (L.Ty == Type::String)
      return Terms.getInt(
          Strings.try_emplace(L.String, Strings.size()).first->second);
    Term Top = Terms.getConstant(getSort(L.Ty), L.Number.getNumerator());
    return L.Number.isInteger()
               ? Top
               : apply(Op::Div, Top, Terms.getInt(L.Number.getDenominator()));
  }
  Term invent(Configuration &C, Type Ty) {
    Term Symbol = Terms.createVariable(getSort(Ty), "");
    if (Ty == Type::Clock)
      C.Path.push_back(apply(Op::Ge, Symbol, Terms.getInt(0)));
    return Symbol;
  }
  static Term &getCell(const Place &P, unsigned Variable) {
    auto Found = P.Leaf.Instances.find(Variable);
    return P.C.Cells[{P.Lifeline, Variable,
                      Found == P.Leaf.Instances.end() ? 0 : Found->second}];
  }

  Term evaluate(const Place &P, const Expr &E, Type Ty) {
    if (E.isArbitrary())
      return invent(P.C, Ty);
    SmallVector<Term> Stack;
    for (auto [Is, Index, O] : E.Code) {
      if (Is == Expr::Instruction::Constant) {
        Stack.push_back(getConstant(M.Constants[Index]));
      } else if (Is == Expr::Instruction::Parameter) {
        Stack.push_back(P.Arguments[Index]);
      } else if (Is == Expr::Instruction::Variable) {
        Term &Cell = getCell(P, Index);
        Stack.push_back(Cell =
                            Cell ? Cell : invent(P.C, M.Variables[Index].Ty));
      } else if (getArity(O) == 1) {
        Stack.back() = Terms.apply(O, Stack.back());
      } else {
        Term Right = Stack.pop_back_val();
        if (O == Op::Div)
          P.C.Path.push_back(apply(Op::Ne, Right, Terms.getInt(0)));
        Stack.back() = apply(O, Stack.back(), Right);
      }
    }
    return widen(Stack.back(), getSort(Ty));
  }

  void execute(const Place &P, ArrayRef<Statement> Statements) {
    for (const Statement &S : Statements) {
      Term Value = evaluate(
          P, S.Value, S.Assigned ? M.Variables[*S.Assigned].Ty : Type::Bool);
      (S.Assigned ? getCell(P, *S.Assigned) : P.C.Path.emplace_back()) = Value;
    }
  }

  void letTimePass(Configuration &C, const Event *E) {
    Term Delay = E ? Terms.sub(getConstant({Type::Float, E->Instant}), C.Now)
                   : invent(C, Type::Float);
    C.Path.push_back(apply(Op::Ge, Delay, Terms.getInt(0)));
    C.Now = Terms.add(C.Now, Delay);
    for (auto &[Key, Value] : C.Cells)
      if (M.Variables[std::get<1>(Key)].Ty == Type::Clock)
        Value = Terms.add(Value, Delay);
  }

  void fire(Configuration C, const Redex &R, const Event *E) {
    C.Depth += 1;
    C.Rounds += R.Rounds;
    if (C.Depth > Options.MaxDepth.value_or(UINT64_MAX) ||
        C.Rounds > Options.MaxRounds.value_or(UINT64_MAX)) {
      ++Counts.NumCut;
      Best = std::max(Best, Verdict::Inconc);
      return;
    }
    const Action &A = *R.Leaf->Leaf;
    size_t Checked = C.Path.size();
    if (Options.IsTimed)
      letTimePass(C, E);
    Place P{C, A.Lifeline, *R.Leaf, {}};
    execute(P, A.Preamble);
    std::vector<Term> Arguments = R.Leaf->Sent;
    for (auto [Index, Argument] : llvm::enumerate(A.Arguments)) {
      Type Ty = M.Messages[A.Message].Parameters[Index].Ty;
      Arguments.push_back(E && Argument.isArbitrary()
                              ? getConstant(E->Arguments[Index])
                              : evaluate(P, Argument, Ty));
    }
    P.Arguments = Arguments;
    execute(P, A.Postamble);
    for (size_t I = 0; E && I < Arguments.size(); ++I)
      C.Path.push_back(Terms.eq(Arguments[I], getConstant(E->Arguments[I])));

    Ref Left = make({});
    for (const Action *D : llvm::reverse(A.Deliveries))
      Left = make({Operator::Par,
                   make({Operator::Leaf,
                         nullptr,
                         nullptr,
                         D,
                         Arguments,
                         {},
                         R.Leaf->Instances}),
                   Left});
    C.Rest = R.Replace(Left);
    visitIfSatisfiable(C, Checked);
  }

  /// The first \p Checked conditions of the path are in the solver.
  void visitIfSatisfiable(const Configuration &C, size_t Checked) {
    Term Added = Terms.conjoin(ArrayRef(C.Path).drop_front(Checked));
    Z3.push();
    Z3.add(Added);
    if (Added->isTrue() ||
        (!Added->isFalse() && Z3.check(0) == Satisfiability::Sat))
      visit(C);
    else
      ++Counts.NumUnsat;
    Z3.pop();
  }

  void visit(const Configuration &C) {
    ++Counts.NumStates;
    if (isTooLarge())
      return;
    bool HasCandidate = false;
    for (const Redex &R : getFrontier(C.Rest)) {
      if (!Trace)
        fire(C, R, nullptr);
      for (auto [Index, Rest] : llvm::enumerate(C.Unread)) {
        if (Rest.Begin == Rest.End || Best >= Options.Goal ||
            M.spell(Trace->Events[Rest.Begin]) != M.spell(*R.Leaf->Leaf))
          continue;
        HasCandidate = true;
        Configuration Next = C;
        ++Next.Unread[Index].Begin;
        fire(Next, R, &Trace->Events[Rest.Begin]);
      }
    }
    if (!Trace || HasCandidate || Best >= Options.Goal)
      return;
    auto IsExhausted = [](Log L) { return L.Begin == L.End; };
    if (llvm::all_of(C.Unread, IsExhausted))
      Best = std::max(Best, avoids(C.Rest, std::nullopt) ? Verdict::Pass
                                                         : Verdict::WeakPass);
    else if (Trace->HasEmptyLog || llvm::any_of(C.Unread, IsExhausted))
      Best = std::max(Best, Verdict::Inconc);
  }

  const Model &M;
  const SearchOptions &Options;
  const MultiTrace *Trace;
  TermBuilder Terms;
  Solver Z3;
  llvm::StringMap<unsigned> Strings;
  unsigned NumInstances = 0;
};
} // namespace

std::optional<Verdict> trace::analyzeNaively(const Model &M,
                                             const MultiTrace &Trace,
                                             SolverContext &Z3) {
  Enumerator All(M, M.Analyze, &Trace, Z3);
  All.run();
  return All.isTooLarge() ? std::nullopt : std::optional(All.Best);
}

Exploration trace::exploreNaively(const Model &M, SolverContext &Z3) {
  Enumerator All(M, M.Explore, nullptr, Z3);
  All.run();
  return All.Counts;
}
