//===- ApplyStubs.cpp - Stubs in place of calls ---------------------------===//

#include "ts/IR/Effects.h"
#include "ts/IR/Expr.h"
#include "ts/Runtime/Stubs.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;

static std::string describeStub(StringRef Name, const Stub &S) {
  std::vector<std::string> Reads = S.Reads;
  if (S.ReadsArguments)
    Reads.insert(Reads.begin(), "its arguments");
  if (S.IsStateful)
    Reads.push_back("the number of its calls");
  return "the stub for " + quote(Name) +
         (S.IsEvent ? " is an event" : " is silent") + ", depends only on " +
         llvm::join(Reads, ", ") + ", and writes " +
         (S.Writes.empty() ? "nothing" : "only " + llvm::join(S.Writes, ", "));
}

/// The instructions that hold what a call returns. After an external function's
/// event, they are choices that bear its name.
static SmallVector<Instruction *> getResultsOf(Instruction &Call,
                                               StringRef Name) {
  if (!Call.getType().isVoid())
    return SmallVector<Instruction *>(Call.getResults());
  SmallVector<Instruction *> Results;
  for (auto Next = std::next(Call.getIterator());
       Next->is(Opcode::Havoc) &&
       Next->getName().starts_with(Name.str() + "()");
       ++Next)
    Results.push_back(&*Next);
  return Results;
}

static Slot *getCallCount(Module &M, StringRef Name) {
  std::string Counter = ("#calls:" + Name).str();
  Slot *Count = M.findGlobal(Counter);
  return Count ? Count : M.createShadow(Type::getBits(64), Counter, 0);
}

/// The seed is compared as an event. What `rand` gives after it has nothing to
/// do with what it gave before.
static void reseed(Instruction &Call) {
  IRBuilder B = IRBuilder::before(Call);
  Slot *Count = getCallCount(B.getFunction().getModule(), "rand");
  notation::Expr Calls{&B, B.createLoad(Count)};
  B.createStore(Count, ((Calls | Calls.like(UINT32_MAX)) + 1).V);
}

/// \p Label is the name, with the arguments that are not values.
static Error replaceCall(Instruction &Call, StringRef Name, StringRef Label,
                         const Stub &S, std::vector<Value *> &Replacements) {
  IRBuilder B = IRBuilder::before(Call);
  Module &M = B.getFunction().getModule();
  for (const std::string &Global :
       llvm::concat<const std::string>(S.Reads, S.Writes))
    if (!M.findGlobal(Global))
      return makeError(
          M.getFileName(Call.getLoc()), Call.getLoc(),
          "the stub for " + quote(Name) + " names " + quote(Global) +
              (M.findObject(Global) ? ", which lies in memory"
                                    : ", which is no global here"));
  SmallVector<Value *> Data;
  if (S.ReadsArguments)
    llvm::append_range(Data, Call.operands());
  else
    Label = Name;
  for (const std::string &Global : S.Reads)
    Data.push_back(B.createLoad(M.findGlobal(Global)));
  if (S.IsEvent)
    createEvent(B, Label, Data);
  if (S.IsStateful) {
    Slot *Count = getCallCount(M, Name);
    Data.push_back(B.createLoad(Count));
    B.createStore(
        Count,
        B.createOp(Op::Add, {Data.back(), B.getConstant(Count->getType(), 1)}));
  }
  for (const std::string &Global : S.Writes)
    B.createStore(M.findGlobal(Global),
                  createAnswer(B, Label + "." + Global,
                               M.findGlobal(Global)->getType(), Data));
  unsigned NumAnswers = 0;
  auto Answer = [&](Type Ty) -> Value * {
    if (S.Result && Ty.isPointer())
      return B.createToPointer(B.getOffset(*S.Result));
    if (S.Result)
      return B.getConstant(Ty, normalize(Ty, *S.Result));
    unsigned Index = NumAnswers++;
    return createAnswer(B, Index ? Label + "." + Twine(Index) : Twine(Label),
                        Ty, Data);
  };
  SmallVector<Instruction *> Results = getResultsOf(Call, Name);
  for (Instruction *Result : Results)
    Replacements[Result->getId()] = Answer(Result->getType());
  if (Call.getType().isVoid())
    for (Instruction *Choice : Results)
      Choice->erase();
  Call.erase();
  return Error::success();
}

Error ts::applyStubs(Module &M, ArrayRef<Stub> Stubs,
                     std::set<std::string> &Notes) {
  llvm::SetVector<Function *> Reached;
  Reached.insert(&M.getEntry());
  for (const Object *O : M.objects())
    if (O->Code)
      Reached.insert(O->Code);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    Function &F = *Reached[Next];
    std::vector<Value *> Replacements(F.getNumIds());
    for (Instruction *Call : F.collect(Opcode::Call)) {
      std::optional<Effect> E = getEffect(*Call->getCallee());
      if (E && E->TheKind != Effect::Event)
        continue;
      StringRef Label = Call->getCallee()->getLabel(),
                Name = Label.split(' ').first;
      if (E && (Name == "srand" || Name == "srandom"))
        reseed(*Call);
      const Stub *Found = findStub(Stubs, Name);
      if (const LibraryStub *Known =
              E && !Found ? findLibraryStub(Name) : nullptr;
          Known && Known->IsForSource)
        Found = Known;
      if (Found && !Call->getCallee()->is(FunctionKind::Body)) {
        Notes.insert(describeStub(Name, *Found));
        if (Error Failure =
                replaceCall(*Call, Name, Label, *Found, Replacements))
          return Failure;
      } else if (E && Name == "volatile") {
        Notes.emplace("each access of a volatile object is an event, and a "
                      "read gives any value");
      } else if (E) {
        Notes.insert(
            quote(Name) +
            " has no stub: each call is an event, and touches no global but "
            "those that other notes name");
      } else if (Call->getCallee()->is(FunctionKind::External)) {
        return makeError(M.getFileName(Call->getLoc()), Call->getLoc(),
                         "this IR does not keep the arguments of " +
                             quote(Name) + "; compare the source");
      } else {
        Reached.insert(Call->getCallee());
      }
    }
    Replacements.resize(F.getNumIds());
    F.replaceUses(Replacements);
  }
  return Error::success();
}
