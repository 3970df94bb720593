//===- RunNotes.cpp - Telling how a run with calls and choices failed -----===//

#include "RunNotes.h"
#include "ts/IR/Contracts.h"
#include "ts/IR/IRBuilder.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace ts;

static constexpr size_t MaxChoices = 16, MaxCalls = 8;

/// Without the number that keeps it apart from others in the IR.
static StringRef getSourceName(const Instruction &I) {
  auto [Stem, Number] = I.getName().rsplit('.');
  return !Number.empty() && llvm::all_of(Number, llvm::isDigit) ? Stem
                                                                : I.getName();
}

static bool isLibraryCall(const Instruction &I) {
  return I.is(Opcode::Call) && I.getLoc().isValid() &&
         I.getCallee()->is(FunctionKind::Helper);
}

static std::string describeBytes(const BigInt &Bytes) {
  constexpr size_t MaxShown = 400;
  std::string Text = describeValue(
      Type::getArray(Type::getBits(64), Type::getBits(8).asUnsigned()), Bytes);
  return Bytes.isNumber()         ? "[else: " + Text + "]"
         : Text.size() > MaxShown ? Text.substr(0, MaxShown) + "..."
                                  : Text;
}

/// The procedure whose result or effect \p Choice stands for, if any.
static const Function *findSummarized(const Program &P,
                                      const Instruction &Choice) {
  StringRef Name = Choice.getName(), Callee = Name.substr(Name.rfind(' ') + 1);
  const Function *F =
      Callee.consume_back("()") ? P.IR->findFunction(Callee) : nullptr;
  return F && isProcedure(*F) ? F : nullptr;
}

static std::string describeChoice(const Instruction &Choice,
                                  const BigInt &Value,
                                  const Function *Summarized) {
  std::string Text =
      Choice.getType().isArray() && Value.isSmall() ? "every element of " : "";
  Text += (Choice.getName().empty() ? "this choice"
                                    : quote(getSourceName(Choice))) +
          " is " + describeValue(Choice.getType(), Value);
  if (Summarized)
    Text += findBodyCall(*Summarized)
                ? ", which the contract allows"
                : "; " + quote(Summarized->getName()) +
                      " has no contract, so any value is possible";
  return Text;
}

namespace {
/// Follows a replay, and tells what a reader needs to make the same run.
class Narrator {
public:
  Narrator(const Program &P, MutableArrayRef<BigInt> Choices)
      : P(P), Choices(Choices) {}
  std::vector<Diagnostic> tell(const Module &M, RunInputs Inputs,
                               Deadline Limit);

private:
  struct Life {
    std::string Name;
    SourceLoc Start;
    uint64_t Size = 0;
    std::optional<SourceLoc> End;
    bool IsOnHeap = false;
  };

  void note(SourceLoc Loc, const Twine &Message) {
    Notes.push_back(P.describe(Severity::Note, Loc, Message));
  }
  /// The library has no places, and takes that of the call to it.
  SourceLoc locate(const Instruction &I) const {
    return I.getLoc().isValid() || !LibraryCall ? I.getLoc()
                                                : LibraryCall->getLoc();
  }
  void observe(const Instruction &I, Frame Values);
  void observeChoice(const Instruction &Havoc, const BigInt &Chosen);
  void observeReturn(const Instruction &Ret, Frame Values);
  void tellOfObjects(const Module &M, const Instruction &Failure);

  const Program &P;
  MutableArrayRef<BigInt> Choices;
  size_t NumChoices = 0;
  std::vector<Diagnostic> Notes;
  llvm::SmallPtrSet<const Function *, 4> Blamed;
  /// The last call that has a place, and whether a choice was made since.
  const Instruction *LibraryCall = nullptr;
  bool HasChosen = false;
  /// By PointerValue::Object.
  std::map<uint32_t, Life> Lives;
  /// What each `inspect` saw last.
  llvm::DenseMap<const Instruction *, PointerValue> Inspected;
  BigInt FirstBytes;
};
} // namespace

void Narrator::observeChoice(const Instruction &Havoc, const BigInt &Chosen) {
  BigInt Value = toShownValue(Havoc.getType(), Chosen);
  // A missing contract is mentioned, however late in the run it is met.
  const Function *Summarized = findSummarized(P, Havoc);
  bool IsNews = Summarized && !findBodyCall(*Summarized) &&
                Blamed.insert(Summarized).second;
  if ((Notes.size() < MaxChoices || IsNews) && Havoc.getLoc().isValid())
    note(Havoc.getLoc(), describeChoice(Havoc, Value, Summarized));
  HasChosen |= !Havoc.getName().empty();
  if (NumChoices <= Choices.size())
    Choices[NumChoices - 1] = std::move(Value);
}

void Narrator::observeReturn(const Instruction &Ret, Frame Values) {
  const Function &F = Ret.getParent()->getFunction();
  if (!LibraryCall || LibraryCall->getCallee() != &F || !HasChosen ||
      Ret.getLoc().isValid() || Notes.size() >= MaxChoices)
    return;
  Type Ty = Ret.getOperand(0)->getType();
  if (const BigInt &Result = Values[Ret.getOperand(0)];
      !Ty.isPointer() || Result.isZero())
    note(LibraryCall->getLoc(),
         quote(F.getLabel()) + " gives " +
             (Ty.isPointer() ? "null"
                             : describeValue(F.getReturnType(), Result)));
}

void Narrator::observe(const Instruction &I, Frame Values) {
  if (I.is(Opcode::Havoc)) {
    observeChoice(I, Values[&I]);
  } else if (I.is(Opcode::Ret)) {
    observeReturn(I, Values);
  } else if (I.is(Opcode::Hint)) {
    LibraryCall = &*std::next(I.getIterator());
    HasChosen = false;
  } else if (I.is(Opcode::Inspect)) {
    Inspected[&I] = PointerValue::decode(Values[I.getOperand(0)]);
  } else if (I.is(Opcode::Free)) {
    Lives[PointerValue::decode(Values[I.getOperand(0)]).Object].End = locate(I);
  } else {
    bool IsOnHeap = I.getStorage() == Storage::Heap;
    std::string Name = IsOnHeap || !I.getLoc().isValid()
                           ? "this block"
                           : quote(getSourceName(I));
    if (BigInt Bytes = std::exchange(FirstBytes, 0);
        !Bytes.isZero() && Notes.size() < MaxChoices && locate(I).isValid())
      note(locate(I), (I.getLoc().isValid() || IsOnHeap ? Name : "the input") +
                          " starts with the bytes " + describeBytes(Bytes));
    Lives[PointerValue::decode(Values[&I]).Object] = {
        Name,
        locate(I),
        uint64_t(Values[I.getOperand(0)].getSmall()),
        {},
        IsOnHeap};
  }
}

/// The first `inspect` that \p V is computed from, if any.
static const Instruction *findInspection(const Value *V, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  const auto *I = dyn_cast<Instruction>(V);
  if (I && I->is(Opcode::Inspect))
    return I;
  if (I && I->is(Opcode::Apply) && Depth < MaxDepth)
    for (const Value *Operand : I->operands())
      if (const Instruction *Found = findInspection(Operand, Depth + 1))
        return Found;
  return nullptr;
}

void Narrator::tellOfObjects(const Module &M, const Instruction &Failure) {
  // The count of blocks is all that a check for leaks looks at.
  const auto *Test = dyn_cast<Instruction>(Failure.getOperand(0));
  if (Test && Test->is(Op::Eq) && Test->getOperand(0)->is(Opcode::Load)) {
    for (const Life &Block : llvm::make_second_range(Lives))
      if (Block.IsOnHeap && !Block.End)
        return note(Block.Start, "this block is not freed");
    return;
  }
  PointerValue Pointer =
      Inspected.lookup(findInspection(Failure.getOperand(0)));
  if (Pointer.Object == 0)
    return;
  Life Used = Lives[Pointer.Object];
  if (Pointer.Object <= M.objects().size()) {
    const Object &Global = *M.objects()[Pointer.Object - 1];
    Used = {Global.getName().starts_with(".") ? "the literal"
                                              : quote(Global.getName()),
            {},
            Global.Size};
  }
  note(Used.Start, Used.Name + " has " + countOf(Used.Size, "byte") +
                       ", and the pointer is at offset " +
                       Twine(Pointer.Offset));
  if (Used.End)
    note(*Used.End, Used.IsOnHeap ? "it is freed here" : "its life ends here");
}

std::vector<Diagnostic> Narrator::tell(const Module &M, RunInputs Inputs,
                                       Deadline Limit) {
  // The witness has the bits, which are exact and hard to read.
  for (auto [Parameter, Bits] :
       llvm::zip(M.getEntry().arguments(), Inputs.Arguments))
    if (Parameter->getType().isShownAsFloat())
      note({}, quote(Parameter->getName()) + " has the bits of " +
                   describeValue(Parameter->getType(), Bits));

  Interpreter Machine(M, [&](const Instruction &I) {
    return I.is(Opcode::Havoc) || I.is(Opcode::Alloc) || I.is(Opcode::Free) ||
           I.is(Opcode::Inspect) ||
           (I.is(Opcode::Hint) && isLibraryCall(*std::next(I.getIterator()))) ||
           (I.is(Opcode::Ret) && I.operands().size() == 1 &&
            I.getParent()->getFunction().is(FunctionKind::Helper));
  });
  // Handing the choices out one by one shows which are about objects.
  std::vector<BigInt> Given = std::exchange(Inputs.Choices, {});
  auto Next = [&] {
    return NumChoices++ < Given.size() ? Given[NumChoices - 1] : BigInt();
  };
  RunResult Run = Machine.run(
      Inputs,
      {.Limit = Limit,
       .IsReplay = true,
       .Observe = [&](const Instruction &I,
                      Frame Values) { return observe(I, Values), true; },
       .Choose = [&](const Instruction &, Frame) { return Next(); },
       .ChooseForObject =
           [&](const ObjectChoice &Wanted) {
             BigInt Chosen = Next();
             FirstBytes =
                 Wanted.Alloc && !Wanted.IsAddress ? Chosen : FirstBytes;
             return Chosen;
           }});
  if (Run.End == RunEnd::AssertionFailed && Run.Last->is(AssertKind::Pointer))
    tellOfObjects(M, *Run.Last);
  for (const Instruction *Call : ArrayRef(Run.Calls).take_front(MaxCalls))
    if (Call->is(Opcode::CallPointer))
      note(Call->getLoc(), "in this call");
    else if (!Call->getCallee()->is(FunctionKind::Body) &&
             Call->getLoc().isValid())
      note(Call->getLoc(),
           "in this call to " + quote(Call->getCallee()->getLabel()));
  return std::move(Notes);
}

std::vector<Diagnostic> ts::describeRun(const Program &P, const Module &M,
                                        const RunInputs &Inputs, Deadline Limit,
                                        MutableArrayRef<BigInt> Choices) {
  // A call is seen only once it has returned, so each gets a herald.
  std::unique_ptr<Module> Copy = M.clone();
  for (Function *F : Copy->functions())
    for (Instruction *Call : F->collect(isLibraryCall)) {
      IRBuilder B = IRBuilder::before(*Call);
      B.create(Opcode::Hint, {}, B.getBool(true));
    }
  return Narrator(P, Choices).tell(*Copy, Inputs, Limit);
}
