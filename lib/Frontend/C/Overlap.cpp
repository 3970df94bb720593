//===- Overlap.cpp - Literals that may share their bytes ------------------===//

// Each literal of the source is an object of its own. But compilers merge equal
// ones, and linkers put a string in the tail of another. So where two pointers
// could then be one, a comparison may go either way.

#include "Constants.h"
#include "ts/IR/Effects.h"
#include "ts/IR/Expr.h"

using namespace ts::c;
using Emitted = ts::notation::Expr;

namespace {
class LiteralOverlap {
public:
  explicit LiteralOverlap(Linker &Whole);
  bool isPossible() const {
    return !Tails.empty() || !Whole.LiteralGuards.empty();
  }
  /// A function of two pointers: whether this run takes them to be one.
  ts::Function *createTest();
  /// Doubts that two literals which could be one are both made numbers.
  void doubtNumberings();

private:
  using Objects = std::vector<ts::Object *>;
  /// The literals that have some bytes, and all those that end with them.
  struct Tail {
    Objects Equal, Ending;
  };

  Emitted mayLieIn(Emitted Inner, Emitted Outer) const;

  Linker &Whole;
  std::vector<Tail> Tails;
};
} // namespace

/// Those that are only copied or printed cannot be compared.
static llvm::DenseSet<const ts::Object *> findPassedOn(ts::Module &M) {
  llvm::DenseSet<const ts::Object *> Found;
  for (const ts::Object *O : M.objects())
    for (const ts::Object::Reference &Held : O->References)
      Found.insert(Held.To);
  for (ts::Function *F : M.functions())
    for (const ts::BasicBlock *Block : F->blocks())
      for (const ts::Instruction &I : *Block)
        for (const ts::Value *Operand : I.operands())
          if (Operand->is(ts::Opcode::Address) && !I.is(ts::Opcode::Copy))
            Found.insert(llvm::cast<ts::Instruction>(Operand)->getObject());
  return Found;
}

LiteralOverlap::LiteralOverlap(Linker &Whole) : Whole(Whole) {
  llvm::DenseSet<const ts::Object *> PassedOn = findPassedOn(Whole.getModule());
  // Written backwards, the strings that end with one come right after it.
  std::map<std::string, Objects> ByBytes;
  for (ts::Object *O : Whole.Globals.ConstantLiterals)
    if (PassedOn.contains(O)) {
      std::string Bytes = O->Bytes->str();
      Bytes.resize(O->Size);
      std::ranges::reverse(Bytes);
      ByBytes[Bytes].push_back(O);
    }
  for (auto Short = ByBytes.begin(); Short != ByBytes.end(); ++Short) {
    Tail New{Short->second};
    for (auto Long = Short;
         Long != ByBytes.end() && Long->first.starts_with(Short->first); ++Long)
      llvm::append_range(New.Ending, Long->second);
    if (New.Ending.size() > 1)
      Tails.push_back(std::move(New));
  }
}

static Emitted inspect(ts::Inspection What, Emitted Pointer) {
  return {Pointer.Builder, Pointer.Builder->createInspect(What, Pointer.V)};
}

static Emitted pointsInto(Emitted Pointer, ts::Value *Object) {
  return {Pointer.Builder,
          Pointer.Builder->createSameObject(Pointer.V, Object)};
}

static Emitted isAmong(Emitted Pointer, ts::ArrayRef<ts::Object *> All) {
  ts::IRBuilder &B = *Pointer.Builder;
  Emitted Is{&B, B.getBool(false)};
  for (ts::Object *O : All)
    Is = Is | pointsInto(Pointer, B.createAddress(O));
  return Is;
}

/// This much is often decided by where the pointer can point at all.
static Emitted isConstant(Emitted Pointer) {
  Emitted IsLive = inspect(ts::Inspection::IsLive, Pointer);
  return IsLive & ~inspect(ts::Inspection::IsWritable, Pointer);
}

Emitted LiteralOverlap::mayLieIn(Emitted Inner, Emitted Outer) const {
  ts::IRBuilder &B = *Inner.Builder;
  Emitted No{&B, B.getBool(false)};
  auto IsOnStack = [&](Emitted Pointer) {
    Emitted Is = No;
    for (ts::Slot *Guard : Whole.LiteralGuards)
      Is = Is | pointsInto(Pointer, B.createLoad(Guard));
    return Is & inspect(ts::Inspection::IsOnStack, Pointer);
  };
  Emitted IsTail = No;
  for (const Tail &Shared : Tails) {
    Emitted IsShort = isAmong(Inner, Shared.Equal);
    IsTail = IsTail | (IsShort & isAmong(Outer, Shared.Ending));
  }
  IsTail = IsTail & isConstant(Inner);
  // The bytes of one on the stack are not known here.
  Emitted IsLocal = IsOnStack(Inner), IsInLocal = IsLocal & IsOnStack(Outer);
  return IsInLocal | ((IsTail | IsLocal) & isConstant(Outer));
}

ts::Function *LiteralOverlap::createTest() {
  ts::Function *F = Whole.getModule().createFunction(
      "literals.overlap", ts::Type::getBool(), ts::FunctionKind::Helper);
  ts::IRBuilder B = ts::IRBuilder::atEnd(*F->createBlock("entry"));
  Emitted Left{&B, F->addArgument(ts::Type::getPointer(), "left")},
      Right{&B, F->addArgument(ts::Type::getPointer(), "right")};
  auto CountRest = [](Emitted Pointer) {
    Emitted Size = inspect(ts::Inspection::Size, Pointer);
    return Size - inspect(ts::Inspection::Offset, Pointer);
  };
  Emitted MayBeOne = mayLieIn(Left, Right), Rest = CountRest(Left);
  MayBeOne = MayBeOne | mayLieIn(Right, Left);
  MayBeOne = MayBeOne & eq(Rest, CountRest(Right));
  MayBeOne = MayBeOne & ~pointsInto(Left, Right.V);

  ts::BasicBlock *Choose = F->createBlock("choose"),
                 *One = F->createBlock("one"), *Apart = F->createBlock("apart");
  B.createCondBr(MayBeOne.V, Choose, Apart);
  B.moveToEnd(*Choose);
  B.createCondBr(B.createHavoc(ts::Type::getBool()), One, Apart);
  B.moveToEnd(*One);
  // The next comparison of the same two may contradict this one.
  createOpaque(B, "literals that share their bytes", ts::Type::getBool(), {});
  B.createRet({B.getBool(true)});
  B.moveToEnd(*Apart);
  B.createRet({B.getBool(false)});
  return F;
}

void LiteralOverlap::doubtNumberings() {
  if (Tails.empty() || Whole.Numberings.empty())
    return;
  ts::Module &M = Whole.getModule();
  ts::Function *F = M.createFunction("literals.numbered", ts::Type(),
                                     ts::FunctionKind::Helper);
  ts::IRBuilder B = ts::IRBuilder::atEnd(*F->createBlock("entry"));
  Emitted Pointer{&B, F->addArgument(ts::Type::getPointer(), "pointer")},
      IsConstant = isConstant(Pointer);
  for (const Tail &Shared : Tails) {
    ts::Slot *Last = M.createShadow(ts::Type::getPointer(), "#numbered", 0);
    Emitted Old{&B, B.createLoad(Last)},
        IsHere = IsConstant & isAmong(Pointer, Shared.Ending),
        IsFirst = ~inspect(ts::Inspection::HasObject, Old),
        Holds = IsFirst | pointsInto(Old, Pointer.V);
    B.createAssert((~IsHere | Holds).V,
                   "the addresses of two literals that may share their bytes",
                   ts::AssertKind::Unsupported);
    B.createStore(Last, B.createOp(ts::Op::Ite, {IsHere.V, Pointer.V, Old.V}));
  }
  B.createRet();
  for (ts::Instruction *I : Whole.Numberings)
    if (I->getParent())
      ts::IRBuilder::before(*I).createCall(F, I->getOperand(0));
}

void ts::c::letLiteralsOverlap(Linker &Whole) {
  auto ComparesPointers = [](const Instruction &I) {
    return I.is(Opcode::Apply) && (I.is(Op::Eq) || I.is(Op::Ne)) &&
           I.getOperand(0)->getType().isPointer() && I.getLoc().isValid() &&
           llvm::none_of(I.operands(), llvm::IsaPred<Constant>);
  };
  std::vector<Instruction *> Comparisons;
  for (Function *F : Whole.getModule().functions())
    llvm::append_range(Comparisons, F->collect(ComparesPointers));
  LiteralOverlap Overlap(Whole);
  Overlap.doubtNumberings();
  if (Comparisons.empty() || !Overlap.isPossible())
    return;
  Function *Test = Overlap.createTest();
  for (Instruction *I : Comparisons) {
    IRBuilder B = IRBuilder::before(*I).at({});
    Value *AreOne = B.createCall(Test, I->operands());
    I->operands()[1] =
        B.createOp(Op::Ite, {AreOne, I->getOperand(0), I->getOperand(1)});
  }
}
