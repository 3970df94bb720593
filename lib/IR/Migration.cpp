//===- Migration.cpp - Earlier versions of .tsir --------------------------===//

// This is the one file in which a name or a message has a meaning.

#include "Migration.h"
#include "Spelling.h"
#include "ts/IR/Contracts.h"
#include "llvm/ADT/DenseSet.h"

using namespace ts;

/// Such as `@ts.event.puts#`, where each `#` told another signature apart.
static bool migrateEffect(Function &F) {
  StringRef Name = F.getName();
  if (!Name.consume_front("ts."))
    return false;
  auto [Keyword, Label] = Name.split('.');
  std::optional<FunctionKind> Kind = tsir::findFunctionKind(Keyword);
  bool GivesValue =
      Kind == FunctionKind::Answer || Kind == FunctionKind::Opaque;
  if (!Kind || Kind < FunctionKind::Event || Keyword == Name ||
      F.results().size() != size_t(GivesValue))
    return false;
  F.Kind = *Kind;
  // A space protected a `#` that ended the label itself.
  Label = Label.rtrim('#');
  F.setLabel(Label.ends_with("# ") ? Label.drop_back() : Label);
  return true;
}

/// A name with a dot was that of a part of some procedure. One that nothing
/// calls is a procedure after all, or its assertions would never be checked.
static void migrateKind(Function &F, bool IsCalled) {
  if (!isProcedure(F) || migrateEffect(F))
    return;
  StringRef Stem = F.getName();
  if (F.getEntryBlock().getName() == "extern") {
    F.Kind = FunctionKind::External;
  } else if (IsCalled && Stem.contains('.')) {
    F.Kind = FunctionKind::Helper;
    F.setLabel(Stem.split('.').first);
  }
}

/// The test of `-post` was the monitor `@test.post`, and so on.
static void migrateRole(Function &F) {
  for (Rule Role : {Rule::Pre, Rule::Invariant, Rule::Post})
    if (F.is(FunctionKind::Monitor) &&
        F.getName() == "test." + getName(Role).str() && F.arguments().empty() &&
        F.results().size() == 1 && F.getReturnType().isBool())
      F.Role = Role;
}

/// `@f.body` was the body of `@f`.
static void migrateBody(Function &F) {
  Function *Body = F.getModule().findFunction((F.getName() + ".body").str());
  std::vector<Instruction *> Calls = F.collect(Opcode::Call);
  if (Body && Body->is(FunctionKind::Helper) &&
      llvm::any_of(Calls, [&](const Instruction *Call) {
        return Call->getCallee() == Body;
      }))
    Body->Kind = FunctionKind::Body;
}

/// A clause was a call such as `@ts.requires(%holds)`.
static std::optional<Clause> findClause(const Instruction &Call) {
  StringRef Name = Call.getCallee()->getName();
  if (!Call.getType().isVoid() || Call.operands().size() != 1 ||
      !Call.getOperand(0)->getType().isBool() || !Name.consume_front("ts."))
    return std::nullopt;
  ArrayRef<StringRef> Keywords = tsir::getVariants(Opcode::Clause);
  const StringRef *Found = llvm::find(Keywords, Name);
  if (Found == Keywords.end())
    return std::nullopt;
  return static_cast<Clause>(Found - Keywords.begin());
}

static void migrateCalls(Function &F) {
  bool IsOfClauses = findBodyCall(F) || F.getName().ends_with(".clause");
  for (Instruction *Call : F.collect(Opcode::Call))
    if (std::optional<Clause> Kind = findClause(*Call)) {
      IRBuilder::before(*Call).createClause(*Kind, Call->getOperand(0));
      Call->erase();
    } else if (IsOfClauses && isProcedure(*Call->getCallee())) {
      Call->setVariant(CallKind::Exact);
    }
}

/// A hint assumed `c or not c`.
static void migrateHints(Function &F) {
  for (Instruction *Assume : F.collect(Opcode::Assume)) {
    auto *Either = dyn_cast<Instruction>(Assume->getOperand(0));
    auto *Negated = Either && Either->is(Op::Or)
                        ? dyn_cast<Instruction>(Either->getOperand(1))
                        : nullptr;
    if (!Negated || !Negated->is(Op::Not) ||
        Negated->getOperand(0) != Either->getOperand(0))
      continue;
    IRBuilder::before(*Assume).createHint(Either->getOperand(0));
    Assume->erase();
  }
}

static void migrateAssertions(Function &F) {
  static constexpr std::pair<StringRef, AssertKind> Openings[] = {
      {"precondition of ", AssertKind::Precondition},
      {"postcondition of ", AssertKind::Postcondition},
      {"invariant of ", AssertKind::Invariant},
      {"loop invariant fails", AssertKind::Invariant},
      {"division by zero", AssertKind::Division},
      {"signed overflow", AssertKind::Overflow},
      {"shift count out of range", AssertKind::Shift},
      {"index out of bounds", AssertKind::Bounds}};
  for (Instruction *Assert : F.collect(Opcode::Assert))
    for (auto [Opening, Kind] : Openings)
      if (Assert->is(AssertKind::Plain) &&
          Assert->getMessage().starts_with(Opening))
        Assert->setVariant(Kind);
}

/// The members of a struct were returned in globals such as `@f.return.x`. They
/// stay, as shadows that are read for each return and written after each call.
static void migrateResults(Module &M) {
  constexpr StringRef Infix = ".return.";
  llvm::DenseMap<const Function *, SmallVector<Slot *>> Members;
  for (Slot *Global : M.globals()) {
    auto [Owner, Member] = Global->getName().split(Infix);
    Function *F = Member.empty() || !Global->Initializer
                      ? nullptr
                      : M.findFunction(Owner);
    if (!F || !isProcedure(*F) ||
        (!F->results().empty() && !Members.contains(F)))
      continue;
    F->addResult(Global->getType(), Member);
    Members[F].push_back(Global);
    Global->makeShadow();
  }
  for (Function *F : Members.empty() ? ArrayRef<Function *>() : M.functions()) {
    for (Instruction *Old : F->collect([&](const Instruction &I) {
           return Members.contains(I.is(Opcode::Ret) ? F : I.getCallee());
         })) {
      IRBuilder B = IRBuilder::before(*Old);
      if (Old->is(Opcode::Ret)) {
        SmallVector<Value *> Results;
        for (Slot *Member : Members[F])
          Results.push_back(B.createLoad(Member));
        B.createRet(Results);
      } else {
        Instruction *Call =
            B.createCall(Old->getCallee(), Old->operands(), Old->getCallKind());
        for (auto [Member, Result] :
             llvm::zip_equal(Members[Old->getCallee()], Call->getResults()))
          B.createStore(Member, Result);
      }
      Old->erase();
    }
  }
}

void tsir::migrateFromVersion1(Module &M) {
  llvm::DenseSet<const Function *> Called;
  for (const Function *F : M.functions())
    for (const Instruction *Call : F->collect(Opcode::Call))
      if (Call->getCallee() != F)
        Called.insert(Call->getCallee());
  for (Function *F : M.functions())
    migrateKind(*F, Called.contains(F));
  for (Function *F : M.functions())
    migrateBody(*F);
  for (Function *F : M.functions()) {
    migrateRole(*F);
    migrateCalls(*F);
    migrateHints(*F);
    migrateAssertions(*F);
  }
  migrateResults(M);
}
