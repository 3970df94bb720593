//===- Pair.cpp - The two sides, and what they share ----------------------===//

#include "Pair/Pair.h"
#include "Conditions/Concatenation.h"
#include "ts/SMT/Infix.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace ts;
using namespace ts::equiv;

static SmallVector<Sort> getParameterTypes(const Function &F) {
  return llvm::to_vector(llvm::map_range(
      F.arguments(), [](const Argument *A) { return A->getType(); }));
}

static std::string spellSignature(const Function &F) {
  SmallVector<std::string> Names;
  for (Sort S : getParameterTypes(F))
    Names.push_back(S.getName());
  return quote(F.getLabel().split(' ').first) + " takes (" +
         llvm::join(Names, ", ") + ") and returns " +
         F.getReturnType().getName();
}

static const Slot *findVariable(const Module &M, StringRef Name) {
  const Slot *S = M.findGlobal(Name);
  return S && !S->isShadow() ? S : nullptr;
}

static Error checkSignatures(PerSide<const Module *> Modules,
                             const Options &Opts) {
  auto Fail = [&](const Twine &Message) {
    return makeError(Modules[Patched]->getSourceName(), {}, Message);
  };
  const Function &A = Modules[Original]->getEntry(),
                 &B = Modules[Patched]->getEntry();
  if (getParameterTypes(A) != getParameterTypes(B) ||
      (Opts.ComparesReturnValue && A.getReturnType() != B.getReturnType()))
    return Fail("the signatures differ: the original's " + spellSignature(A) +
                ", but the patched " + spellSignature(B));
  for (const Slot *S : Modules[Original]->globals())
    if (const Slot *Twin = findVariable(*Modules[Patched], S->getName());
        Twin && !S->isShadow() && Twin->getType() != S->getType())
      return Fail("the global " + quote(S->getName()) + " is " +
                  S->getType().getName() + " in the original, but " +
                  Twin->getType().getName() + " here");
  return Error::success();
}

Expected<std::unique_ptr<Pair>> Pair::create(PerSide<const Module *> Modules,
                                             SolverContext &Solvers,
                                             const Options &Opts) {
  if (Error E = checkSignatures(Modules, Opts))
    return E;
  std::vector<PerSide<std::string>> Names;
  if (Opts.Results)
    Names = *Opts.Results;
  else
    for (const Slot *S : Modules[Original]->globals())
      if (!S->isShadow() && findVariable(*Modules[Patched], S->getName()))
        Names.push_back({S->getName().str(), S->getName().str()});

  PerSide<std::vector<const Slot *>> Results;
  for (const PerSide<std::string> &Name : Names) {
    for (Side S : BothSides)
      if (!Results[S].emplace_back(findVariable(*Modules[S], Name[S])))
        return makeError(Modules[S]->getSourceName(), {},
                         "there is no global " + quote(Name[S]) +
                             " to observe");
    if (Results[Original].back()->getType() !=
        Results[Patched].back()->getType())
      return makeError(Modules[Patched]->getSourceName(), {},
                       quote(Name[Patched]) + " has another type than " +
                           quote(Name[Original]) + " in the original");
  }

  std::unique_ptr<Pair> P(
      new Pair(Modules, InliningPlan(Modules), Results, Solvers, Opts));
  for (Side S : BothSides)
    for (const Routine &R : P->Sides[S].routines())
      for (const Loop &L : R.Nest->loops())
        if (L.Depth > limits::Nesting)
          return makeError(Modules[S]->getSourceName(), L.Loc,
                           "loops are nested too deeply");
  for (PerSide<SourceLoc> Places : Opts.SyncPoints)
    if (Error E = P->addSyncPoints(Places))
      return E;
  return P;
}

Error Pair::addSyncPoints(PerSide<SourceLoc> Places) {
  PerSide<const BasicBlock *> Cuts;
  for (Side S : BothSides) {
    std::vector<Instruction *> There =
        Sides[S].getEntry().F.collect([&](const Instruction &I) {
          // In machine code, a `step` marks the place.
          if (Places[S].isAddress())
            return I.getLoc() == Places[S] && I.is(Opcode::Step);
          return I.getLoc() == Places[S] ||
                 (Places[S].Column == 0 && I.getLoc().Line == Places[S].Line);
        });
    if (There.empty())
      return makeError(
          Sides[S].getFlat().getSourceName(),
          Places[S].isAddress()
              ? Places[S]
              : SourceLoc{Places[S].Line, std::max(Places[S].Column, 1U)},
          "there is no instruction here to synchronise at");
    Cuts[S] = Sides[S].cutBefore(*There.front());
  }
  SyncPoints.push_back(Cuts);
  return Error::success();
}

Pair::Pair(PerSide<const Module *> Modules, const InliningPlan &Plan,
           const PerSide<std::vector<const Slot *>> &Results,
           SolverContext &Solvers, const Options &Opts)
    : Opts(Opts),
      Sides{Subject(*Modules[Original], Results[Original], Plan, Original),
            Subject(*Modules[Patched], Results[Patched], Plan, Patched)},
      Logic(Solvers, Opts.Limit) {
  findInputs();
  for (const Subject &Program : Sides)
    for (const Routine &R : Program.routines())
      for (const BasicBlock *Block : R.F.blocks())
        for (const Instruction &I : *Block)
          if (R.Needed[I.getId()])
            survey(I);
  for (std::vector<BigInt> *Numbers : {&Constants, &Limits}) {
    llvm::sort(*Numbers);
    Numbers->erase(llvm::unique(*Numbers), Numbers->end());
  }
  matchRoutines();
}

void Pair::findInputs() {
  for (const Argument *A : Sides[Original].getEntry().F.arguments())
    Inputs.push_back({Terms.createVariable(
        A->getType(), A->getName().empty()
                          ? "arg" + std::to_string(A->getIndex())
                          : A->getName().str())});
  llvm::StringMap<size_t> Positions;
  for (Side S : BothSides) {
    const Routine &Entry = Sides[S].getEntry();
    InputOfGlobal[S].resize(Entry.getNumGlobals());
    for (const Slot *Global : Sides[S].getFlat().globals()) {
      if (!Global->isInput())
        continue;
      auto [Found, IsNew] =
          Positions.try_emplace(Global->getName(), Inputs.size());
      if (IsNew)
        Inputs.push_back(
            {Terms.createVariable(Global->getType(), Global->getName()),
             {},
             false});
      SharedInput &Input = Inputs[Found->second];
      Input.Global[S] = Global;
      Input.IsLive |= Entry.Live.front()[Global->getIndex()];
      InputOfGlobal[S][Global->getIndex()] = Input.Variable;
    }
    for (const Instruction *Read : Entry.F.collect(Opcode::Input))
      Inputs[Positions[Read->getSlot()->getName()]].IsLive = true;
  }
}

void Pair::survey(const Instruction &I) {
  UsesBits |= I.getType().isBits();
  UsesFloats |= I.is(Opcode::Apply) && isOnFloats(I.getOp());
  ComparesUnsigned |= I.is(Op::ULe) || I.is(Op::ULt);
  Multiplies |=
      I.is(Op::Mul) && llvm::none_of(I.operands(), llvm::IsaPred<Constant>);
  Shifts |= I.getType().isBits() &&
            llvm::any_of(ArrayRef<Op>{Op::Div, Op::UDiv, Op::Shl, Op::LShr,
                                      Op::AShr, Op::And},
                         [&](Op O) { return I.is(O); });
  HasWideIndices |= (I.is(Op::Read) || I.is(Op::Write)) &&
                    I.getOperand(1)->getType() == Type::getBits(64);
  if ((I.is(Op::SExt) || I.is(Op::ZExt)) && I.getType() == Type::getBits(64) &&
      I.getOperand(0)->getType() == Type::getBits(32) &&
      !llvm::is_contained(Extensions, I.getOp()))
    Extensions.push_back(I.getOp());
  HasAssumptions |= I.is(Opcode::Assume);
  if (std::optional<Effect> E = getEffect(I); E && asksEnvironment(*E))
    Asked.insert(&getSymbol(*I.getCallee()));
  for (const Value *Operand : I.operands())
    if (const auto *C = dyn_cast<Constant>(Operand);
        C && C->getType().isIntegral()) {
      Constants.push_back(C->getValue());
      if (I.is(Opcode::Apply) && isComparison(I.getOp()))
        Limits.push_back(C->getValue());
    }
}

static std::vector<PerSide<unsigned>> matchInputs(const Routine &A,
                                                  const Routine &B) {
  std::vector<PerSide<unsigned>> Matched;
  auto ByName = [&](auto Left, auto Right, PerSide<size_t> First) {
    for (auto [I, X] : llvm::enumerate(Left))
      for (auto [J, Y] : llvm::enumerate(Right))
        if (X->getName() == Y->getName() && X->getType() == Y->getType()) {
          Matched.push_back(
              {unsigned(First[Original] + I), unsigned(First[Patched] + J)});
          break;
        }
  };
  ArrayRef<Argument *> Left = A.F.arguments(), Right = B.F.arguments();
  if (getParameterTypes(A.F) != getParameterTypes(B.F))
    ByName(Left, Right, {0, 0});
  if (Matched.empty())
    for (auto [X, Y] : llvm::zip(Left, Right))
      if (X->getType() == Y->getType())
        Matched.push_back({X->getIndex(), Y->getIndex()});
  ByName(ArrayRef(A.Inputs), ArrayRef(B.Inputs), {Left.size(), Right.size()});
  return Matched;
}

void Pair::matchRoutines() {
  for (bool NeedsSameName : {true, false})
    for (const Routine &A : Sides[Original].routines())
      for (const Routine &B : Sides[Patched].routines())
        if (A.IsCalled && B.IsCalled && !findCounterparts(Original, A) &&
            !findCounterparts(Patched, B) &&
            (!NeedsSameName || A.F.getName() == B.F.getName()))
          Matches.push_back({{&A, &B}, matchInputs(A, B)});
  for (Counterparts &Match : Matches) {
    const auto &[A, B] = Match.Routines;
    auto IsAllMatched = [&](const Routine *R) {
      return Match.Matched.size() == R->F.arguments().size() + R->Inputs.size();
    };
    Match.HaveOneInterface = llvm::all_of(Match.Routines, IsAllMatched) &&
                             A->F.getReturnType() == B->F.getReturnType() &&
                             std::ranges::equal(A->Outputs, B->Outputs, {},
                                                &Slot::getType, &Slot::getType);
  }
}

const Counterparts *Pair::findCounterparts(Side S, const Routine &R) const {
  auto Found = llvm::find_if(
      Matches, [&](const Counterparts &C) { return C.Routines[S] == &R; });
  return Found == Matches.end() ? nullptr : &*Found;
}

const EventKind *Pair::getEventKind(const Instruction &I) {
  if (I.is(Opcode::Output))
    return getEventKind("output", I.getOperand(0)->getType());
  Effect E = *getEffect(I);
  const EventKind *&Kind = KindOfIntrinsic[I.getCallee()];
  // An exit has a name that no event can have, as it also ends the run.
  if (!Kind)
    Kind = getEventKind(E.TheKind == Effect::Exit ? "exit#" : E.Name,
                        getParameterTypes(*I.getCallee()));
  return Kind;
}

const Symbol &Pair::getSymbol(const Function &Intrinsic) {
  const Symbol *&Known = SymbolOfIntrinsic[&Intrinsic];
  if (Known)
    return *Known;
  Effect E = *ts::getEffect(Intrinsic);
  Known = &Terms.getSymbol({.Name = E.Name.rtrim(' ').str(),
                            .Result = Intrinsic.getReturnType(),
                            .IsOpaque = E.TheKind == Effect::Opaque},
                           getParameterTypes(Intrinsic));
  return *Known;
}

std::string Pair::describe(Side S, SourceLoc Loc) const {
  if (!Loc.isValid())
    return "";
  return Opts.DescribePlace
             ? Opts.DescribePlace(S, Loc)
             : (Loc.File == 0 || Loc.isAddress()
                    ? ""
                    : Sides[S].getFlat().getFileName(Loc).str() + ":") +
                   Loc.toString();
}

std::string Pair::describe(Side S, const Routine &R,
                           const BasicBlock &Block) const {
  SourceLoc Loc;
  if (R.Nest->isHeader(&Block))
    Loc = R.Nest->getLoopFor(&Block).Loc;
  for (const Instruction &I : Block)
    Loc = Loc.isValid() ? Loc : I.getLoc();
  return Loc.isValid() ? describe(S, Loc) : "^" + Block.getName().str();
}

std::string equiv::spellCall(const Symbol &Callee,
                             ArrayRef<std::string> Arguments) {
  std::string List = llvm::join(Arguments, ", ");
  return Callee.Name + (Callee.Name.ends_with('#') ? List : "(" + List + ")");
}

Term Pair::findFirstMemory(Term Array) const {
  for (; Array->is(Op::Write); Array = Array->getOperand(0)) {
    Term Index = Array->getOperand(1), Whole = Array->getOperand(2);
    unsigned Low = 0;
    if (Whole->is(Op::Trunc))
      Whole = Whole->getOperand(0);
    if (Whole->is(Op::LShr) && Whole->getOperand(1)->isConstant()) {
      Low = Whole->getOperand(1)->getValue().getSmall();
      Whole = Whole->getOperand(0);
    }
    if (!Opts.IsStoredAt || !Index->isConstant() || !Whole->isVariable() ||
        !Opts.IsStoredAt(
            {Whole->getName().str(), Whole->getSort().getWidth(), Low},
            Index->getValue()))
      return nullptr;
  }
  return Array->isVariable() ? Array : nullptr;
}

std::string Pair::format(Term T, bool IsAtEntry) {
  Substitution Unwritten(Terms);
  for (Term Part : collectSubterms(T))
    if (Term First =
            Part->is(Op::Read) ? findFirstMemory(Part->getOperand(0)) : nullptr)
      Unwritten.set(Part->getOperand(0), First);
  T = Unwritten(T);
  Substitution Shown(Terms);
  for (Term Part : collectSubterms(T)) {
    if (Part->isCall()) {
      SmallVector<std::string> Arguments;
      for (Term Argument : Part->operands())
        Arguments.push_back(format(Argument, IsAtEntry));
      std::string Name =
          Opts.NameCall ? Opts.NameCall(Part->getCallee().Name, Arguments) : "";
      Shown.set(Part, Terms.createVariable(
                          Part->getSort(),
                          Name.empty() ? spellCall(Part->getCallee(), Arguments)
                                       : Name));
    }
    std::optional<Word> Cells = matchWord(Part);
    if (Part->is(Op::Read))
      Cells = {Part->getOperand(0), Part->getOperand(1), 1};
    if (!Cells || !(Cells->Array->isVariable() || Cells->Array->isCall()))
      continue;
    std::string Name;
    if (Opts.NameCell && Cells->Array->isVariable() &&
        Cells->FirstIndex->isConstant())
      Name = Opts.NameCell(Cells->Array->getName(),
                           Cells->FirstIndex->getValue(), Cells->Count);
    if (Name.empty())
      Name = format(Cells->Array, IsAtEntry) + "[" +
             format(Cells->FirstIndex, IsAtEntry) +
             (Cells->Count > 1 ? " +: " + std::to_string(Cells->Count) : "") +
             "]";
    Shown.set(Part, Terms.createVariable(Part->getSort(), Name));
  }
  return formatInfix(Terms, Shown(T), [&](Term Variable) {
    std::string Name = Variable->getName().str();
    bool IsInput = llvm::any_of(
        Inputs, [&](const SharedInput &I) { return I.Variable == Variable; });
    return IsInput && !IsAtEntry ? "old(" + Name + ")" : Name;
  });
}
