//===- LoweredMemory.cpp - From memory and back ---------------------------===//

// The lowered module makes no choice that the original does not. Whatever is
// arbitrary about an object is one of its inputs instead, from which raise()
// answers the choices of the original.

#include "Expansion.h"
#include "Planner.h"
#include "ts/Analysis/CallGraph.h"
#include "ts/IR/Effects.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Combine.h"
#include "ts/Transforms/Memory.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;

/// Of a larger array, a witness has only the elements that differ from the
/// rest.
static constexpr uint64_t MaxSpeltElements = 1 << 16;

static void resolveCalls(Module &M, const SharedSites &Shared) {
  if (llvm::any_of(M.functions(), [](const Function *F) {
        return !F->collect(Opcode::CallPointer).empty();
      })) {
    PointsTo Pointers(M, Shared.Objects);
    for (Function *F : M.functions())
      expandIndirectCalls(*F, Pointers);
  }
  // Only their addresses matter now.
  for (Object *O : M.objects())
    if (std::exchange(O->Code, nullptr))
      O->IsConstant = true;
}

/// Each call gets sites of its own, and each constant argument is known.
static void flatten(Module &M, bool KeepsEffects) {
  // The entry sets up the module's objects, so it must run only once.
  wrapRecursiveEntry(M);
  for (Function *F : M.functions())
    removeUnreachableBlocks(*F);
  auto IsKept = [&](const Function &F) { return KeepsEffects && getEffect(F); };
  inlineCalls(M.getEntry(), IsKept);
  for (Function *Recursive : findCallees(M.getEntry()))
    inlineCalls(*Recursive, IsKept);
  std::vector<Function *> Callees = findCallees(M.getEntry());
  M.eraseFunctions([&](const Function &F) {
    return &F != &M.getEntry() && !llvm::is_contained(Callees, &F);
  });
  for (Function *F : M.functions()) {
    promoteSlots(*F);
    propagateConstants(*F);
    removeDeadCode(*F);
  }
}

/// A copy of a number has the range that the number has just there.
static void copyOffsets(Function &F) {
  for (Instruction *I : F.collect([](const Instruction &Any) {
         return Any.is(Opcode::Offset) && !isa<Constant>(Any.getOperand(1));
       })) {
    IRBuilder B = IRBuilder::before(*I);
    I->operands()[1] = B.createOp(Op::Add, {I->getOperand(1), B.getOffset(0)});
  }
}

LoweredMemory::LoweredMemory(Module &M, const SharedSites &Shared) {
  bool IsCompared = Shared.Bytes;
  resolveCalls(M, Shared);
  flatten(M, /*KeepsEffects=*/IsCompared);
  Inlined = M.clone();

  llvm::DenseMap<const Instruction *, const Instruction *> Copies;
  bool MovesBlocks = false;
  for (auto [F, Kept] : llvm::zip_equal(M.functions(), Inlined->functions())) {
    for (auto [Alloc, Copy] : llvm::zip_equal(F->collect(Opcode::Alloc),
                                              Kept->collect(Opcode::Alloc)))
      Copies[Alloc] = Copy;
    splitWideAccesses(*F);
    copyOffsets(*F);
    MovesBlocks |=
        !F->collect(Opcode::Copy).empty() || !F->collect(Opcode::Fill).empty();
  }
  if (MovesBlocks) {
    PointsTo Guide(M, Shared.Objects);
    for (Function *F : M.functions())
      expandCopies(*F, Guide);
  }
  Partition Plan = planMemory(M, PointsTo(M, Shared.Objects), Inputs, Shared);
  for (auto [Number, Site] : llvm::enumerate(Plan.Sites))
    if (Site.Alloc)
      SiteOf[Copies.at(Site.Alloc)] = Number;
  lowerMemory(M, Plan);
  if (!IsCompared)
    spillResults(M);
  for (Function *F : M.functions()) {
    promoteSlots(*F);
    combineInstructions(*F);
    propagateConstants(*F);
    removeDeadCode(*F);
  }
}

LoweredMemory::~LoweredMemory() = default;

Expected<std::unique_ptr<LoweredMemory>> LoweredMemory::lower(Module &M) {
  for (const Argument *A : M.getEntry().arguments())
    if (A->getType().isPointer())
      return makeError(M.getSourceName(), {},
                       "the entry cannot take a pointer, as " +
                           quote(A->getName()) + " is");
  for (Function *F : M.functions())
    statePointerRules(*F, BrokenRule::DiscardsRun);
  return std::unique_ptr<LoweredMemory>(new LoweredMemory(M, {}));
}

void LoweredMemory::lower(Module &M, const SharedSites &Shared) {
  LoweredMemory Lowering(M, Shared);
}

/// The array of the bytes that an object starts with in \p Run. In the arrays
/// of its regions it starts at \p Start.
static BigInt gatherBytes(Target Machine, const SiteInputs &Site,
                          const ObjectChoice &Wanted, uint64_t Start,
                          const RunInputs &Run) {
  ArrayValue Bytes;
  auto Put = [&](uint64_t Offset, unsigned Width, const BigInt &Number) {
    for (unsigned I = 0; I < Width; ++I)
      Bytes.Elements.emplace_back(Offset +
                                      (Machine.IsBigEndian ? Width - 1 - I : I),
                                  (Number >> 8 * I).wrapSigned(8).getSmall());
  };
  for (const auto &[Where, Input, IsIndexed] : Site.Contents) {
    const BigInt *Given = Run.find(*Input);
    if (!Given)
      continue;
    if (!IsIndexed) {
      Put(Where.First, Where.Width,
          Site.IsRepeated
              ? readElement(*Given, Site.FirstObject + int64_t(Wanted.Instance))
              : *Given);
      continue;
    }
    unsigned Width = Input->getType().getWidth() / 8;
    auto PutRun = [&](uint64_t Offset) {
      for (unsigned I = 0; I < Where.Width; I += Width)
        Put(Offset + I, Width,
            readElement(*Given, int64_t(Start + Offset + I)));
    };
    uint64_t Stride = std::max<uint64_t>(Where.Stride, 1),
             End = std::min(Where.Last + 1, Wanted.Size);
    ArrayValue Held = ArrayValue::unpack(*Given);
    if (Held.Default != 0)
      for (uint64_t Offset = Where.First, Count = 0;
           Offset < End && Count < MaxSpeltElements; Offset += Stride, ++Count)
        PutRun(Offset);
    for (uint64_t Index : llvm::make_first_range(Held.Elements))
      if (uint64_t Offset = Index - Start;
          Offset >= Where.First &&
          Offset < std::min(Where.Last + Where.Width, Wanted.Size))
        PutRun(std::min(Where.Last, Offset - (Offset - Where.First) % Stride));
  }
  return Bytes.pack(Type::getArray(Machine.getOffsetType(), Type::getBits(8)));
}

RunInputs LoweredMemory::raise(const RunInputs &Run, RunOptions Options) const {
  RunInputs Raised{Run.Globals, Run.Arguments};
  Raised.Globals.resize(
      std::min(Raised.Globals.size(), Inlined->globals().size()));
  std::vector<BigInt> Choices;
  size_t NumHavocs = 0;
  auto Choose = [&](const Instruction &, Frame) {
    size_t Index = NumHavocs++;
    return Choices.emplace_back(Index < Run.Choices.size() ? Run.Choices[Index]
                                                           : BigInt());
  };
  std::vector<uint64_t> Tops(Inputs.size());
  auto ChooseForObject = [&](const ObjectChoice &Wanted) {
    unsigned Number = Wanted.Global ? Wanted.Global->getIndex() + 1
                                    : SiteOf.lookup(Wanted.Alloc);
    const SiteInputs &Site = Inputs[Number];
    if (!Wanted.IsAddress) {
      Tops[Number] += Wanted.Size;
      return Choices.emplace_back(gatherBytes(*Inlined->Memory, Site, Wanted,
                                              Tops[Number] - Wanted.Size, Run));
    }
    const BigInt *Given = Site.Address ? Run.find(*Site.Address) : nullptr;
    return Choices.emplace_back(
        !Given ? BigInt()
        : Site.IsRepeated
            ? readElement(*Given, Site.FirstObject + int64_t(Wanted.Instance))
            : *Given);
  };
  Options.Choose = Choose;
  Options.ChooseForObject = ChooseForObject;
  Interpreter(*Inlined).run(Raised, Options);
  Raised.Choices = std::move(Choices);
  return Raised;
}
