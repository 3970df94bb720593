//===- Precondition.cpp - -pre, on a pair of programs ---------------------===//

#include "Precondition.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::equiv;

/// Keeps a recursive call from meeting the assumption again.
static void wrapRecursiveEntry(Module &M) {
  Function &Entry = M.getEntry();
  auto CallsEntry = [&](const Instruction &I) {
    return I.getCallee() == &Entry;
  };
  if (llvm::all_of(M.functions(),
                   [&](Function *F) { return F->collect(CallsEntry).empty(); }))
    return;
  Function &Outer = *M.createFunction(Entry.getName().str() + " under -pre",
                                      Entry.getReturnType());
  SmallVector<Value *> Arguments;
  for (const Argument *A : Entry.arguments())
    Arguments.push_back(Outer.addArgument(A->getType(), A->getName()));
  IRBuilder B = IRBuilder::atEnd(*Outer.createBlock("entry"));
  Value *Result = B.createCall(&Entry, Arguments);
  B.createRet(ArrayRef(Result).take_front(!Result->getType().isVoid()));
  M.setEntry(Outer);
}

/// The narrowest type, no less than C's `int`, for \p Operands and the numbers
/// in \p Test. Solvers are slow to mix `int` with `iN`.
static Type chooseArithmetic(const Function &Test, ArrayRef<Value *> Operands) {
  size_t Width = 32;
  for (const Value *V : Operands)
    Width = std::max<size_t>(Width, V->getType().isInt()
                                        ? Sort::MaxWidth + 1
                                        : V->getType().getWidth() +
                                              V->getType().isShownUnsigned());
  for (const Instruction *I : Test.collect(Opcode::Apply))
    for (const Value *V : I->operands())
      if (const auto *C = dyn_cast<Constant>(V))
        Width = std::max(Width, C->getValue().bitLength() + 1);
  return Width > Sort::MaxWidth ? Type::getInt() : Type::getBits(Width);
}

/// A copy of \p Test in \p M that takes its variables as arguments of \p Ty.
static Function *copyTest(const Function &Test, Module &M, Type Ty) {
  Function *Copy = M.createFunction("the test of -pre " +
                                        std::to_string(M.functions().size()),
                                    Type::getBool());
  for (const Slot *Variable : Test.getModule().globals())
    Copy->addArgument(Ty, M.save(Variable->getName()));
  for (size_t I = 0; I < Test.blocks().size(); ++I)
    Copy->createBlock("test");
  auto Retype = [&](const Value *V) {
    return V->getType().isInt() ? Ty : V->getType();
  };
  std::vector<Value *> Values(Test.getNumIds());
  for (const BasicBlock *Block : Test.blocks())
    for (const Instruction &I : *Block) {
      IRBuilder B = IRBuilder::atEnd(*Copy->blocks()[Block->getId()]);
      SmallVector<Value *> Operands;
      for (const Value *V : I.operands())
        Operands.push_back(
            isa<Constant>(V)
                ? B.getConstant(Retype(V), cast<Constant>(V)->getValue())
                : Values[V->getId()]);
      SmallVector<BasicBlock *> Targets;
      for (const BasicBlock *Target : I.blocks())
        Targets.push_back(Copy->blocks()[Target->getId()]);
      Values[I.getId()] =
          I.is(Opcode::Load)
              ? static_cast<Value *>(Copy->arguments()[I.getSlot()->getIndex()])
              : B.create(I.getOpcode(), Retype(&I), Operands, Targets,
                         I.getOp());
    }
  return Copy;
}

/// \returns a name that \p M has no number for, if there is one.
static StringRef assumeTest(const Function &Test, Module &M,
                            ArrayRef<Argument *> Parameters) {
  wrapRecursiveEntry(M);
  IRBuilder B = IRBuilder::atStart(M.getEntry().getEntryBlock());
  SmallVector<Value *> Operands;
  for (const Slot *Variable : Test.getModule().globals()) {
    StringRef Name = Variable->getName();
    size_t Position = std::ranges::find(Parameters, Name, &Value::getName) -
                      Parameters.begin();
    if (Position < std::min(Parameters.size(), M.getEntry().arguments().size()))
      Operands.push_back(M.getEntry().arguments()[Position]);
    else if (Slot *Global = M.findGlobal(Name))
      Operands.push_back(B.createLoad(Global));
    else
      return Name;
    if (Operands.back()->getType().isArray())
      return Name;
  }
  Type Ty = chooseArithmetic(Test, Operands);
  for (Value *&V : Operands)
    if (Type Own = V->getType(); Own != Ty)
      V = B.createOp(getShownExtension(Own), V, Ty);
  B.createAssume(B.createCall(copyTest(Test, M, Ty), Operands));
  return "";
}

Error ts::assumeOfInputs(ProgramPair &Programs, StringRef Text) {
  Module Scratch("<-pre>");
  Expected<SourceFile> Source = SourceFile::create("<-pre>", Text.str());
  if (Error E = Source ? tinyscript::lowerTest(*Source, Scratch, "test")
                       : Source.takeError())
    return E;
  ArrayRef<Argument *> Parameters =
      Programs.Modules[Original]->getEntry().arguments();
  // What one side assumes restricts both.
  PerSide<StringRef> Missing;
  for (Side S : BothSides)
    Missing[S] =
        assumeTest(Scratch.getEntry(), *Programs.Modules[S], Parameters);
  if (Missing[Original].empty() || Missing[Patched].empty())
    return Error::success();
  return makeError("<-pre>", {},
                   quote(Missing[Original]) +
                       " is no parameter or global that holds a number");
}
