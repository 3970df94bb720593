//===- Tinyscript.cpp - From the IR back to a script ----------------------===//

// Each block becomes statements, and each value a part of the term or test that
// uses it. A value gets a variable of its own only if it is used twice, or if a
// store would change it first. Structure.cpp then nests the blocks.

#include "ts/Emit/Tinyscript.h"
#include "Structure.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/CFG.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Rules.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>

using namespace ts;
using namespace ts::emit;

namespace {
/// The variables of the printed script.
class Variables {
public:
  explicit Variables(const Module &M);
  const std::string &getName(const Slot &S);
  /// A new name, which starts with `#`.
  std::string create(StringRef Hint);

private:
  llvm::StringMap<unsigned> Taken;
  llvm::DenseMap<const Slot *, std::string> OfSlot;
};

/// A value that has been computed but not yet printed.
struct Expression {
  /// As a term. A Boolean has one only if it is a constant or in a variable.
  std::string Term;
  /// The last operator of the term; 0 if it has none.
  char Operator = 0;
  /// Set for a Boolean.
  std::optional<Test> Truth;
  /// How deeply its parentheses nest.
  unsigned Depth = 0;
  llvm::SmallPtrSet<const Slot *, 4> Reads;
};

/// A rule that can be printed as a test, where it is called.
struct RuleTest {
  Test Holds;
  bool IsAssumed;
};
using RuleTests = llvm::DenseMap<const Function *, RuleTest>;

/// Makes a region of each block of a function, in which no value leaves its
/// block.
class BlockTranslator {
public:
  BlockTranslator(const Function &F, Variables &Names, const RuleTests &Rules);
  /// \returns them in reverse postorder, with their tests joined.
  Expected<std::vector<Region *>> translate();
  const BasicBlock &getBlock(const Region &R) const {
    return *F.blocks()[&R - Regions.data()];
  }

private:
  Expression take(const Value *V);
  void define(const Instruction &I, Expression E);
  void assign(StringRef Variable, const Expression &E);
  void spill(Expression &E);
  void store(const Slot &S, const Value *V, bool IsOutput);
  std::optional<Expression> apply(const Instruction &I);
  void emitUnless(Test Holds, std::string Consequence);
  bool translate(const Instruction &I);
  void leadTo(unsigned Side, Region &Next);

  const Function &F;
  Variables &Names;
  const RuleTests &Rules;
  /// By block, and then the end.
  std::vector<Region> Regions;
  Region *Current = nullptr;
  /// By value.
  std::vector<unsigned> UsesLeft;
  std::vector<const Instruction *> FirstUsers;
  /// The values that have uses left, by id.
  std::map<unsigned, Expression> Pending;
};
} // namespace

Variables::Variables(const Module &M) {
  Taken[ViolationFlag] = Taken[tinyscript::OutputVariable] = 0;
  for (const Slot *S : M.globals())
    if (!S->isShadow() && tinyscript::isName(S->getName())) {
      Taken[S->getName()] = 0;
      OfSlot[S] = S->getName();
    }
}

const std::string &Variables::getName(const Slot &S) {
  std::string &Name = OfSlot[&S];
  if (Name.empty())
    Name = create(S.getName());
  return Name;
}

std::string Variables::create(StringRef Hint) {
  std::string Stem = "#";
  for (char C : Hint)
    if (C != '#')
      Stem += llvm::isAlnum(C) ? C : '_';
  std::string Name = Stem;
  while (!Taken.try_emplace(Name, 0).second)
    Name = Stem + "_" + std::to_string(++Taken[Stem]);
  return Name;
}

static Expression inVariable(const std::string &Name, bool IsBool) {
  return {.Term = Name,
          .Truth = IsBool ? std::optional(isSet(Name)) : std::nullopt};
}

/// The handout's grammar gives no precedence, so only the plainest is relied
/// on.
static std::string asOperand(Expression &E, char Operator, bool IsLeft) {
  bool IsBare = E.Operator
                    ? (E.Operator == '*' && Operator != '*') ||
                          (IsLeft && E.Operator == Operator && Operator != '-')
                    : !E.Term.starts_with('-');
  E.Depth += !IsBare;
  return IsBare ? std::move(E.Term) : "(" + E.Term + ")";
}

BlockTranslator::BlockTranslator(const Function &F, Variables &Names,
                                 const RuleTests &Rules)
    : F(F), Names(Names), Rules(Rules), Regions(F.blocks().size() + 1),
      UsesLeft(F.getNumIds()), FirstUsers(F.getNumIds()) {
  for (const BasicBlock *Block : F.blocks())
    for (const Instruction &I : *Block)
      for (const Value *V : I.operands())
        if (UsesLeft[V->getId()]++ == 0)
          FirstUsers[V->getId()] = &I;
}

Expression BlockTranslator::take(const Value *V) {
  if (const auto *C = dyn_cast<Constant>(V))
    return {.Term = C->getValue().toString(),
            .Truth = V->getType().isBool()
                         ? std::optional(Test::of(!C->getValue().isZero()))
                         : std::nullopt};
  if (--UsesLeft[V->getId()] > 0)
    return Pending.at(V->getId());
  return std::move(Pending.extract(V->getId()).mapped());
}

void BlockTranslator::assign(StringRef Variable, const Expression &E) {
  if (E.Term.empty())
    Current->Body.appendFlag(Variable, *E.Truth);
  else
    Current->Body.append(Sequence(Variable.str() + " := " + E.Term));
}

void BlockTranslator::spill(Expression &E) {
  std::string Temporary = Names.create("value");
  assign(Temporary, E);
  E = inVariable(Temporary, E.Truth.has_value());
}

void BlockTranslator::define(const Instruction &I, Expression E) {
  constexpr unsigned MaxDepth = 100;
  if (UsesLeft[I.getId()] == 0)
    return;
  // Once it is stored, its other users can read it there.
  const Instruction &User = *FirstUsers[I.getId()];
  bool IsCopied = UsesLeft[I.getId()] > 1 && !I.is(Opcode::Load) &&
                  !User.is(Opcode::Store) && !User.is(Opcode::Output);
  if (IsCopied || E.Depth > MaxDepth)
    spill(E);
  Pending.emplace(I.getId(), std::move(E));
}

void BlockTranslator::store(const Slot &S, const Value *V, bool IsOutput) {
  Expression Stored = take(V);
  for (auto &[Id, E] : Pending)
    if (Id != V->getId() && E.Reads.contains(&S))
      spill(E);
  std::string Name = Names.getName(S);
  if (IsOutput)
    Current->Body.append(Sequence("output " + Stored.Term));
  else
    assign(Name, Stored);
  if (auto Again = Pending.find(V->getId()); Again != Pending.end()) {
    Again->second = inVariable(Name, V->getType().isBool());
    Again->second.Reads.insert(&S);
  }
}

/// \returns nothing if Tinyscript lacks the operation.
std::optional<Expression> BlockTranslator::apply(const Instruction &I) {
  SmallVector<Expression, 3> Operands;
  if (I.is(Op::Neg))
    Operands.push_back({"0"});
  for (const Value *V : I.operands())
    Operands.push_back(take(V));
  // A Boolean is a number only in a variable.
  if (I.is(Op::ZExt) || isComparison(I.getOp()))
    for (Expression &E : Operands)
      if (E.Term.empty())
        spill(E);
  Expression &A = Operands.front(), &B = Operands.back();
  Expression Result{.Reads = std::move(A.Reads)};
  for (const Expression &E : llvm::drop_begin(Operands))
    Result.Reads.insert(E.Reads.begin(), E.Reads.end());

  switch (I.getOp()) {
  case Op::Add:
  case Op::Sub:
  case Op::Neg:
  case Op::Mul:
    Result.Operator = I.is(Op::Add) ? '+' : I.is(Op::Mul) ? '*' : '-';
    Result.Term = asOperand(A, Result.Operator, /*IsLeft=*/true);
    Result.Term += std::string{' ', Result.Operator, ' '} +
                   asOperand(B, Result.Operator, /*IsLeft=*/false);
    break;
  case Op::Eq:
  case Op::Ne:
    Result.Truth = Test(A.Term + " == " + B.Term);
    break;
  case Op::Lt:
  case Op::Ge:
    Result.Truth = Test(A.Term + " < " + B.Term);
    break;
  case Op::Gt:
  case Op::Le:
    Result.Truth = Test(B.Term + " < " + A.Term);
    break;
  case Op::Not:
    Result.Truth = std::move(A.Truth);
    ++A.Depth;
    break;
  case Op::And:
  case Op::Or:
    Result.Truth =
        std::move(*A.Truth).join(I.is(Op::And) ? "&&" : "||", *B.Truth);
    ++B.Depth;
    break;
  case Op::ZExt:
    Result.Term = A.Term;
    break;
  case Op::Ite: {
    std::string Chosen = Names.create("value");
    std::array<Sequence, 3> Parts{std::move(Current->Body)};
    for (unsigned Arm : {1, 2}) {
      Current->Body = {};
      assign(Chosen, Operands[Arm]);
      Parts[Arm] = std::move(Current->Body);
    }
    Parts[0].appendIf(*A.Truth, std::move(Parts[1]), std::move(Parts[2]));
    Current->Body = std::move(Parts[0]);
    return inVariable(Chosen, I.getType().isBool());
  }
  default:
    return std::nullopt;
  }
  if (I.is(Op::Ne) || I.is(Op::Ge) || I.is(Op::Le) || I.is(Op::Not))
    Result.Truth = std::move(*Result.Truth).negate();
  Result.Depth = std::max(A.Depth, B.Depth);
  return Result;
}

void BlockTranslator::emitUnless(Test Holds, std::string Consequence) {
  if (Holds.isTrue())
    return;
  Test Fails = std::move(Holds).negate();
  if (Fails.isTrue())
    Current->Body.append(Sequence(std::move(Consequence)));
  else
    Current->Body.appendIf(Fails, Sequence(std::move(Consequence)), {});
}

void BlockTranslator::leadTo(unsigned Side, Region &Next) {
  Current->Next[Side] = &Next;
  ++Next.NumEntries;
}

static bool hasScriptType(const Value *V) {
  return V->getType().isVoid() || V->getType().isInt() || V->getType().isBool();
}

/// \returns false if Tinyscript cannot say it.
bool BlockTranslator::translate(const Instruction &I) {
  if (!hasScriptType(&I) || !llvm::all_of(I.operands(), hasScriptType))
    return false;
  Slot *Printed = F.getModule().findGlobal(tinyscript::OutputVariable);
  switch (I.getOpcode()) {
  case Opcode::Apply: {
    std::optional<Expression> E = apply(I);
    if (E)
      define(I, std::move(*E));
    return E.has_value();
  }
  case Opcode::Input:
  case Opcode::Load: {
    Expression E =
        inVariable(Names.getName(*I.getSlot()), I.getType().isBool());
    E.Reads.insert(I.getSlot());
    define(I, std::move(E));
    return true;
  }
  case Opcode::Output:
    if (!I.getOperand(0)->getType().isInt())
      return false;
    store(*Printed, I.getOperand(0), /*IsOutput=*/true);
    return true;
  case Opcode::Store:
    // The `output` before it has assigned that variable.
    if (I.getSlot() == Printed)
      take(I.getOperand(0));
    else
      store(*I.getSlot(), I.getOperand(0), /*IsOutput=*/false);
    return true;
  case Opcode::Call: {
    auto Rule = Rules.find(I.getCallee());
    if (Rule == Rules.end())
      return false;
    auto [Holds, IsAssumed] = Rule->second;
    if (IsAssumed)
      emitUnless(std::exchange(Holds, Test::of(true)), "abort");
    Expression E{.Truth = std::move(Holds)};
    for (const Slot *S : findGlobalsRead(*I.getCallee()))
      E.Reads.insert(S);
    define(I, std::move(E));
    return true;
  }
  case Opcode::Assume:
  case Opcode::Assert:
    emitUnless(*take(I.getOperand(0)).Truth,
               I.is(Opcode::Assume) ? "abort" : ViolationFlag.str() + " := 1");
    return true;
  case Opcode::CondBr:
    Current->Condition = take(I.getOperand(0)).Truth;
    leadTo(1, Regions[I.blocks()[1]->getId()]);
    [[fallthrough]];
  case Opcode::Br:
    leadTo(0, Regions[I.blocks()[0]->getId()]);
    return true;
  case Opcode::Ret:
    leadTo(0, Regions.back());
    return llvm::all_of(I.operands(), llvm::IsaPred<Constant>);
  case Opcode::Abort:
    Current->Body.append(Sequence("abort"));
    return true;
  default:
    return I.is(Opcode::Step) || I.is(Opcode::Iterate);
  }
}

Expected<std::vector<Region *>> BlockTranslator::translate() {
  std::vector<Region *> Order;
  for (const BasicBlock *Block : getReversePostorder(F)) {
    Current = Order.emplace_back(&Regions[Block->getId()]);
    for (const Instruction &I : *Block)
      if (!translate(I))
        return makeError(
            F.getModule().getFileName(I.getLoc()), I.getLoc(),
            "Tinyscript cannot say this: it has only integers and their sums "
            "and products, and no arbitrary choices or recursion");
    assert(Pending.empty() && "a value leaves its block");
  }
  Order.front()->NumEntries = 1;
  Regions.back().IsEnd = true;
  joinTests(Order, [&] { return Names.create("test"); });
  return Order;
}

/// Leaves in \p F only values that are used, and those only in their own block.
static void localizeValues(Function &F) {
  for (Instruction *Hint : F.collect(Opcode::Hint))
    Hint->erase();
  removeUnused(F, std::mem_fn(&Instruction::isPure));
  // An input is what its variable holds before any store.
  for (Instruction *Input : F.collect(Opcode::Input)) {
    Input->erase();
    F.getEntryBlock().insert(F.getEntryBlock().begin(), *Input);
  }
  demoteValues(F);
}

/// \returns nothing unless \p F is one test, which picks between `ret true` and
/// `ret false`.
static std::optional<RuleTest> readAsTest(Function &F, Variables &Names) {
  if (!F.is(FunctionKind::Monitor) || !F.getReturnType().isBool() ||
      !F.arguments().empty())
    return std::nullopt;
  localizeValues(F);
  RuleTests None;
  BlockTranslator Translator(F, Names, None);
  std::optional<std::vector<Region *>> Regions =
      llvm::expectedToOptional(Translator.translate());
  const Region *Whole = Regions ? Regions->front() : nullptr;
  if (!Whole || !Whole->Body.empty() || !Whole->Condition)
    return std::nullopt;

  auto Returns = [](const Instruction &I, bool Truth) {
    return I.is(Opcode::Ret) &&
           cast<Constant>(I.getOperand(0))->getValue().isZero() != Truth;
  };
  for (unsigned Side : {0, 1}) {
    const BasicBlock &Holds = Translator.getBlock(*Whole->Next[Side]),
                     &Fails = Translator.getBlock(*Whole->Next[1 - Side]);
    const Instruction &First = *Fails.begin();
    bool IsAssumed =
        First.is(Opcode::Assume) &&
        isSameValue(First.getOperand(0), F.getConstant(Type::getBool(), false));
    if (Returns(*Holds.begin(), true) && (IsAssumed || Returns(First, false)))
      return RuleTest{Side == 0 ? *Whole->Condition
                                : Test(*Whole->Condition).negate(),
                      IsAssumed};
  }
  return std::nullopt;
}

Error emit::printTinyscript(const Module &Program, raw_ostream &OS) {
  std::unique_ptr<Module> M = Program.clone();
  Function &F = M->getEntry();
  auto Refuse = [&](const Twine &Why) {
    return makeError(M->getSourceName(), {}, Why);
  };
  if (!F.arguments().empty() || !F.results().empty())
    return Refuse(
        "Tinyscript cannot say this: a script has no parameters and no result");
  if (M->findGlobal(ViolationFlag))
    return Refuse("the script has a variable " + quote(ViolationFlag) +
                  " of its own");
  if (!M->findGlobal(tinyscript::OutputVariable))
    M->createGlobal(Type::getInt(), tinyscript::OutputVariable);

  Variables Names(*M);
  RuleTests Rules;
  for (Function *Callee : M->functions())
    if (std::optional<RuleTest> Rule = readAsTest(*Callee, Names))
      Rules.try_emplace(Callee, std::move(*Rule));
  inlineCalls(F,
              [&](const Function &Callee) { return Rules.contains(&Callee); });
  size_t NumOwnLocals = F.locals().size();
  localizeValues(F);

  Sequence Script(ViolationFlag.str() + " := 0");
  for (const Slot *S : M->globals())
    if (S->Initializer && S->getName() != tinyscript::OutputVariable)
      Script.append(
          Sequence(Names.getName(*S) + " := " + S->Initializer->toString()));
  // Such an input may be any number in the script.
  for (const Slot *S : M->globals())
    if (S->isInput() && S->getType().isBool())
      Script.appendFlag(Names.getName(*S), isSet(Names.getName(*S)));
  for (const Slot *S : F.locals().take_front(NumOwnLocals))
    Script.append(Sequence(Names.getName(*S) + " := 0"));

  BlockTranslator Translator(F, Names, Rules);
  Expected<std::vector<Region *>> Regions = Translator.translate();
  if (!Regions)
    return Regions.takeError();
  if (!nestRegions(*Regions))
    return Refuse("Tinyscript cannot say this: the branches do not nest as "
                  "'if' and 'while' do, or nest too deeply");
  Script.append(std::move(Regions->front()->Body));
  Script.print(OS);
  return Error::success();
}
