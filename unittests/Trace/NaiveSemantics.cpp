//===- NaiveSemantics.cpp - The rules, followed to the letter -------------===//

#include "NaiveSemantics.h"
#include <map>
#include <set>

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
  std::vector<unsigned> Members;
};

using Lifelines = std::set<unsigned>;

/// A step, and the term that is left once it has sent the given values.
struct Redex {
  Ref Leaf;
  std::set<unsigned> Labels;
  unsigned Rounds;
  std::function<Ref(const std::vector<Term> &)> Replace;
};

struct Configuration {
  Ref Rest;
  std::map<std::tuple<unsigned, unsigned, unsigned>, Term> Cells;
  std::vector<Term> Path;
  Term Now;
  std::vector<Log> Unread;
  unsigned Depth = 0, Rounds = 0;
  /// The time of each lifeline's last step.
  std::map<unsigned, Term> Last;
};

Ref make(Tree T) { return std::make_shared<const Tree>(std::move(T)); }

Ref join(Operator Kind, const Ref &X, const Ref &Y,
         const std::vector<unsigned> &Members = {}) {
  if (Kind != Operator::Alt && Kind != Operator::Sync) {
    if (X->Kind == Operator::Empty)
      return Y;
    if (Y->Kind == Operator::Empty)
      return X;
  }
  return make({.Kind = Kind, .X = X, .Y = Y, .Members = Members});
}

Ref build(const Fragment &F, size_t From = 0) {
  if (!isBinary(F.Kind))
    return make({.Kind = F.Kind,
                 .X = F.Operands.empty() ? nullptr : build(F.Operands[0]),
                 .Leaf = F.Leaf,
                 .Bound = F.Variables});
  Ref First = build(F.Operands[From]);
  return From + 1 == F.Operands.size()
             ? First
             : join(F.Kind, First, build(F, From + 1), F.Members);
}

/// Equal for equal terms, if they have no data.
std::string spell(const Ref &T) {
  if (!T)
    return "";
  std::string Text =
      std::to_string(T->Leaf ? uintptr_t(T->Leaf) : uintptr_t(T->Kind));
  for (unsigned Member : T->Members)
    Text += " " + std::to_string(Member);
  return Text + "(" + spell(T->X) + spell(T->Y) + ")";
}

/// With no set, whether \p T may stop now.
bool avoids(const Ref &T, const std::optional<Lifelines> &L) {
  if (T->Leaf)
    return L && !L->contains(T->Leaf->Lifeline) &&
           llvm::none_of(T->Leaf->Deliveries, [&](const Action *D) {
             return L->contains(D->Lifeline);
           });
  if (T->Kind == Operator::Alt)
    return avoids(T->X, L) || avoids(T->Y, L);
  if (T->Kind == Operator::Empty || isLoop(T->Kind))
    return true;
  return avoids(T->X, L) && (!T->Y || avoids(T->Y, L));
}

Ref prune(const Ref &T, const Lifelines &L) {
  if (!T->X)
    return T;
  if (isLoop(T->Kind) && !avoids(T->X, L))
    return make({});
  if (T->Kind == Operator::Alt && avoids(T->X, L) != avoids(T->Y, L))
    return prune(avoids(T->X, L) ? T->X : T->Y, L);
  if (T->Y)
    return join(T->Kind, prune(T->X, L), prune(T->Y, L), T->Members);
  return make({.Kind = T->Kind, .X = prune(T->X, L), .Bound = T->Bound});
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

/// The rules of control.
class Stepper {
public:
  explicit Stepper(const Model &M) : M(M) {}

  Lifelines getLifelines(const Redex &R) const {
    Lifelines L;
    for (unsigned Id : R.Labels)
      L.insert(M.Labels[Id].Lifeline);
    return L;
  }

  std::vector<Redex> getFrontier(const Ref &T) {
    if (T->Leaf)
      return {getLeafStep(T)};
    if (T->Kind == Operator::Empty)
      return {};
    if (T->Kind == Operator::Scope) {
      Ref Body = T->X;
      for (unsigned Variable : T->Bound)
        Body = rename(Body, Variable, ++NumInstances);
      return getFrontier(Body);
    }
    if (isLoop(T->Kind))
      return getLoopSteps(T);
    return T->Kind == Operator::Sync ? getSyncSteps(T) : getBinarySteps(T);
  }

private:
  static Redex wrap(Redex R, std::function<Ref(const Ref &)> Around) {
    R.Replace = [Inner = R.Replace, Around](const std::vector<Term> &Sent) {
      return Around(Inner(Sent));
    };
    return R;
  }

  static Redex getLeafStep(const Ref &T) {
    Redex R{T, {T->Leaf->LabelId}, 0, [=](const std::vector<Term> &Sent) {
              Ref Left = make({});
              if (!T->Leaf->IsSynchronous)
                for (const Action *D : llvm::reverse(T->Leaf->Deliveries))
                  Left = join(Operator::Par,
                              make({.Kind = Operator::Leaf,
                                    .Leaf = D,
                                    .Sent = Sent,
                                    .Instances = T->Instances}),
                              Left);
              return Left;
            }};
    if (T->Leaf->IsSynchronous)
      for (const Action *D : T->Leaf->Deliveries)
        R.Labels.insert(D->LabelId);
    return R;
  }

  std::vector<Redex> getLoopSteps(const Ref &T) {
    std::vector<Redex> All;
    for (Redex &R : getFrontier(T->X)) {
      ++R.Rounds;
      All.push_back(wrap(R, [T, L = getLifelines(R)](const Ref &Round) {
        if (T->Kind == Operator::LoopX)
          return join(Operator::Strict, Round, T);
        if (T->Kind == Operator::LoopP)
          return join(Operator::Par, Round, T);
        if (T->Kind == Operator::LoopH || Round->Kind == Operator::Empty)
          return join(Operator::Seq, Round, T);
        return join(Operator::Seq, prune(T, L), join(Operator::Seq, Round, T));
      }));
    }
    return All;
  }

  std::vector<Redex> getSyncSteps(const Ref &T) {
    auto Shared = [&](Redex R) {
      std::erase_if(R.Labels, [&](unsigned Id) {
        return !llvm::is_contained(T->Members, Id);
      });
      return R.Labels;
    };
    std::vector<Redex> All, Rights = getFrontier(T->Y);
    for (const Redex &R : Rights)
      if (Shared(R).empty())
        All.push_back(wrap(R, [=](const Ref &Y) {
          return join(T->Kind, T->X, Y, T->Members);
        }));
    for (const Redex &R : getFrontier(T->X)) {
      if (Shared(R).empty())
        All.push_back(wrap(R, [=](const Ref &X) {
          return join(T->Kind, X, T->Y, T->Members);
        }));
      for (const Redex &Other : Rights) {
        if (Shared(R).empty() || Shared(R) != Shared(Other))
          continue;
        All.push_back(wrap(R, [=](const Ref &X) {
          return join(T->Kind, X, Other.Replace({}), T->Members);
        }));
        All.back().Labels.insert(Other.Labels.begin(), Other.Labels.end());
        All.back().Rounds += Other.Rounds;
      }
    }
    return All;
  }

  std::vector<Redex> getBinarySteps(const Ref &T) {
    Operator K = T->Kind;
    std::vector<Redex> All;
    for (const Redex &R : getFrontier(T->X))
      All.push_back(wrap(R, [=](const Ref &X) {
        return K == Operator::Alt ? X : join(K, X, T->Y, T->Members);
      }));
    if (K == Operator::Strict && !avoids(T->X, std::nullopt))
      return All;
    for (const Redex &R : getFrontier(T->Y)) {
      Lifelines L = K == Operator::Seq || K == Operator::Coreg ? getLifelines(R)
                                                               : Lifelines();
      for (unsigned Concurrent : T->Members)
        L.erase(Concurrent);
      if (avoids(T->X, L))
        All.push_back(wrap(R, [=](const Ref &Y) {
          return K == Operator::Alt || K == Operator::Strict
                     ? Y
                     : join(K, prune(T->X, L), Y, T->Members);
        }));
    }
    return All;
  }

  const Model &M;
  unsigned NumInstances = 0;
};

class Enumerator {
public:
  Enumerator(const Model &M, const SearchOptions &Options,
             const MultiTrace *Trace, SolverContext &Z3)
      : M(M), Options(Options), Trace(Trace), Steps(M), Z3(Z3, {}) {}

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
    return Trace && Counts.NumStates + Counts.NumUnsat >
                        (M.Variables.size() ? 1000 : 4000);
  }

  /// If set, Options.MaxRounds bounds the rounds that unseen steps open.
  std::optional<Coverage> Covers;
  Verdict Best = Verdict::Fail;
  Exploration Counts;

private:
  struct Place {
    Configuration &C;
    unsigned Lifeline;
    const Tree &Leaf;
    ArrayRef<Term> Arguments;
  };

  static Sort getSort(Type Ty) {
    return Ty == Type::Bool                        ? Sort::getBool()
           : Ty == Type::Integer || !isNumeric(Ty) ? Sort::getInt()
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
    if (L.Ty == Type::String || L.Ty == Type::Any)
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
  Term &getCell(const Place &P, unsigned Variable) {
    auto Found = P.Leaf.Instances.find(Variable);
    return P.C.Cells[{M.getOwner(P.Lifeline), Variable,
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

  /// The delay that is written before an event.
  Rational getDelay(unsigned Index) const {
    for (unsigned Earlier = Index; Earlier--;)
      if (Trace->Events[Earlier].Lifeline == Trace->Events[Index].Lifeline)
        return Trace->Instants[Index] - Trace->Instants[Earlier];
    return Trace->Instants[Index];
  }

  void letTimePass(Configuration &C, unsigned Lifeline,
                   std::optional<unsigned> Index) {
    Term &Last =
        C.Last.try_emplace(Lifeline, getConstant({Type::Float})).first->second;
    Term Delay =
        Index
            ? Terms.sub(
                  Terms.add(Last, getConstant({Type::Float, getDelay(*Index)})),
                  C.Now)
            : invent(C, Type::Float);
    C.Path.push_back(apply(Op::Ge, Delay, Terms.getInt(0)));
    Last = C.Now = Terms.add(C.Now, Delay);
    for (auto &[Key, Value] : C.Cells)
      if (M.Variables[std::get<1>(Key)].Ty == Type::Clock)
        Value = Terms.add(Value, Delay);
  }

  void fire(Configuration C, const Redex &R, std::optional<unsigned> Index) {
    const Event *E = Index ? &Trace->Events[*Index] : nullptr;
    C.Depth += 1;
    C.Rounds += Covers && E ? 0 : R.Rounds;
    if (C.Depth > Options.MaxDepth.value_or(UINT64_MAX) ||
        C.Rounds > Options.MaxRounds.value_or(UINT64_MAX)) {
      ++Counts.NumCut;
      Best = std::max(Best, Verdict::Inconc);
      return;
    }
    const Action &A = *R.Leaf->Leaf;
    size_t Checked = C.Path.size();
    if (Options.IsTimed)
      letTimePass(C, A.Lifeline, Index);
    Place P{C, A.Lifeline, *R.Leaf, {}};
    execute(P, A.Preamble);
    std::vector<Term> Arguments = R.Leaf->Sent;
    auto GetLogged = [&](size_t I) {
      return getConstant(readArgument(E->Arguments[I],
                                      M.Messages[A.Message].Parameters[I].Ty));
    };
    if (!A.IsDelivery)
      for (auto [I, Argument] : llvm::enumerate(A.Arguments))
        Arguments.push_back(
            E && Argument.isArbitrary()
                ? GetLogged(I)
                : evaluate(P, Argument,
                           M.Messages[A.Message].Parameters[I].Ty));
    P.Arguments = Arguments;
    execute(P, A.Postamble);
    for (size_t I = 0; E && I < Arguments.size(); ++I)
      C.Path.push_back(Terms.eq(Arguments[I], GetLogged(I)));

    C.Rest = R.Replace(Arguments);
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

  /// Lets each log from \p First on read its part of the step, or not show it.
  void share(const Configuration &C, const Redex &R, size_t First,
             std::optional<unsigned> Read) {
    if (First == C.Unread.size())
      return fire(C, R, Read);
    const Log &Rest = C.Unread[First];
    SmallVector<unsigned> Part;
    for (unsigned Id : R.Labels)
      if (llvm::is_contained(Rest.Lifelines, M.Labels[Id].Lifeline))
        Part.push_back(Id);
    bool IsOver = Rest.Begin == Rest.End;
    if (!IsOver && ArrayRef(Part) == Trace->getLabels(Rest.Begin)) {
      Configuration Next = C;
      ++Next.Unread[First].Begin;
      share(Next, R, First + 1, Rest.Begin);
    }
    if (Part.empty() || (IsOver && Covers != Coverage::Complete) ||
        (Rest.Begin == Trace->Logs[First].Begin && Covers == Coverage::Slice))
      share(C, R, First + 1, Read);
  }

  void cover(const Configuration &C) {
    std::string Key = spell(C.Rest) + std::to_string(C.Rounds);
    for (const Log &Rest : C.Unread)
      Key += " " + std::to_string(Rest.Begin);
    if (Best == Verdict::Pass || isTooLarge() ||
        (!M.Variables.size() && !Visited.insert(Key).second))
      return;
    ++Counts.NumStates;
    if (avoids(C.Rest, std::nullopt) &&
        llvm::all_of(C.Unread, [](const Log &L) { return L.Begin == L.End; }))
      Best = Verdict::Pass;
    for (const Redex &R : Steps.getFrontier(C.Rest)) {
      auto IsLogged = [&](unsigned Lifeline) {
        return llvm::any_of(C.Unread, [&](const Log &L) {
          return llvm::is_contained(L.Lifelines, Lifeline);
        });
      };
      if (Best != Verdict::Pass &&
          (Covers != Coverage::Complete ||
           llvm::all_of(Steps.getLifelines(R), IsLogged)))
        share(C, R, 0, std::nullopt);
    }
  }

  void visit(const Configuration &C) {
    if (Covers)
      return cover(C);
    ++Counts.NumStates;
    if (isTooLarge())
      return;
    bool HasCandidate = false;
    for (const Redex &R : Steps.getFrontier(C.Rest)) {
      if (!Trace)
        fire(C, R, std::nullopt);
      for (auto [Index, Rest] : llvm::enumerate(C.Unread)) {
        if (Rest.Begin == Rest.End || Best >= Options.Goal ||
            M.spell(Trace->Events[Rest.Begin]) != M.spell(*R.Leaf->Leaf))
          continue;
        HasCandidate = true;
        Configuration Next = C;
        ++Next.Unread[Index].Begin;
        fire(Next, R, Rest.Begin);
      }
    }
    if (!Trace || HasCandidate || Best >= Options.Goal)
      return;
    auto IsExhausted = [](const Log &L) { return L.Begin == L.End; };
    if (llvm::all_of(C.Unread, IsExhausted))
      Best = std::max(Best, avoids(C.Rest, std::nullopt) ? Verdict::Pass
                                                         : Verdict::WeakPass);
    else if (Trace->HasEmptyLog || llvm::any_of(C.Unread, IsExhausted))
      Best = std::max(Best, Verdict::Inconc);
  }

  const Model &M;
  const SearchOptions &Options;
  const MultiTrace *Trace;
  Stepper Steps;
  TermBuilder Terms;
  Solver Z3;
  llvm::StringMap<unsigned> Strings;
  std::set<std::string> Visited;
};
} // namespace

std::optional<Verdict> trace::analyzeNaively(const Model &M,
                                             const MultiTrace &Trace,
                                             SolverContext &Z3) {
  Enumerator All(M, M.Analyze, &Trace, Z3);
  All.run();
  return All.isTooLarge() ? std::nullopt : std::optional(All.Best);
}

std::optional<Verdict>
trace::coverNaively(const Model &M, const MultiTrace &Trace, Coverage Covers,
                    unsigned UnseenRounds, SolverContext &Z3) {
  SearchOptions Options{.IsTimed = M.Analyze.IsTimed,
                        .MaxRounds = UnseenRounds};
  Enumerator All(M, Options, &Trace, Z3);
  All.Covers = Covers;
  All.run();
  return All.isTooLarge() && All.Best != Verdict::Pass
             ? std::nullopt
             : std::optional(All.Best);
}

std::vector<std::vector<Label>> trace::walkNaively(const Model &M, Random &Dice,
                                                   unsigned Length) {
  Stepper Steps(M);
  std::vector<std::vector<Label>> Run;
  for (Ref Rest = build(M.Root); Run.size() < Length;) {
    std::vector<Redex> Frontier = Steps.getFrontier(Rest);
    if (Frontier.empty() ||
        (Run.size() > 2 && avoids(Rest, std::nullopt) && Dice.oneIn(3)))
      break;
    const Redex &Chosen = Frontier[Dice.below(Frontier.size())];
    Run.emplace_back();
    for (unsigned Id : Chosen.Labels)
      Run.back().push_back(M.Labels[Id]);
    Rest = Chosen.Replace({});
  }
  return Run;
}

Exploration trace::exploreNaively(const Model &M, SolverContext &Z3) {
  Enumerator All(M, M.Explore, nullptr, Z3);
  All.run();
  return All.Counts;
}
