//===- KernelFunction.cpp - A C function on struct tnum, as terms ---------===//

#include "KernelFunction.h"
#include "ts/IR/Contracts.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

using namespace ts;
using namespace ts::tnum;

/// What an operator needs of the kernel's headers, which compile only there.
static constexpr StringRef KernelHeader = R"(#ifndef TS_KERNEL_HEADER
#define TS_KERNEL_HEADER
#include <stdbool.h>
#include <stddef.h>
typedef unsigned char u8; typedef unsigned short u16;
typedef unsigned u32; typedef unsigned long long u64;
typedef signed char s8; typedef short s16;
typedef int s32; typedef long long s64;
struct tnum { u64 value, mask; };
struct tnum tnum_const(u64), tnum_cast(struct tnum, u8),
  tnum_lshift(struct tnum, u8), tnum_rshift(struct tnum, u8),
  tnum_add(struct tnum, struct tnum), tnum_union(struct tnum, struct tnum);
static inline int fls64(u64 x) {
  int n = 0;
#define TS_HALVE(by) if (x >> by) { x >>= by; n += by; }
  TS_HALVE(32) TS_HALVE(16) TS_HALVE(8) TS_HALVE(4) TS_HALVE(2) TS_HALVE(1)
  return n + (int)x;
}
#endif
)";

static Error writeKernelHeaders(const Twine &Folder) {
  if (std::error_code EC = llvm::sys::fs::create_directory(Folder + "/linux"))
    return llvm::createFileError(Folder, EC);
  for (StringRef Name : {"tnum", "kernel", "bitops", "swab"})
    if (Error E = llvm::writeToOutput((Folder + "/linux/" + Name + ".h").str(),
                                      [](raw_ostream &OS) {
                                        OS << KernelHeader;
                                        return Error::success();
                                      }))
      return E;
  return Error::success();
}

/// The position of \p Field among the results of \p F, if it is a word.
static std::optional<size_t> findReturned(const Function &F, StringRef Field) {
  for (auto [Index, R] : llvm::enumerate(F.results()))
    if (R.Name == Field && R.Ty == Type::getBits(64))
      return Index;
  return std::nullopt;
}

/// \returns null unless there is exactly one.
static Function *findOutermostOperator(const Module &M) {
  llvm::SmallSetVector<Function *, 4> Found;
  for (Function *F : M.functions())
    if (isProcedure(*F) && findReturned(*F, "mask"))
      Found.insert(F);
  for (const Function *F : M.functions())
    for (const Instruction *Call : F->collect(Opcode::Call))
      Found.remove(Call->getCallee());
  return Found.size() == 1 ? Found.front() : nullptr;
}

static Expected<std::unique_ptr<Module>>
lowerOperator(const SourceFile &Source, c::CompileOptions Options,
              ArrayRef<std::string> Names) {
  const auto *Named = llvm::find_if(Names, [&](const std::string &Name) {
    return Source.getText().contains(Name + "(") ||
           Source.getText().contains(Name + " (");
  });
  if (Options.Entry.empty() && Named != Names.end())
    Options.Entry = *Named;
  Options.Modular = Options.Entry.empty();
  Expected<std::unique_ptr<Module>> M =
      c::requestLowering("ts-cc", Source.getName(), Source.getText(), Options);
  if (!M)
    return M.takeError();
  Function *Entry = Options.Modular ? findOutermostOperator(**M)
                                    : (*M)->findFunction(Options.Entry);
  if (!Entry)
    return makeError(Source.getName(), {},
                     "there is no function " +
                         quote(Options.Modular ? Names[0] : Options.Entry) +
                         "; name the operator with -entry");
  (*M)->setEntry(*Entry);
  return M;
}

Expected<std::unique_ptr<KernelFunction>>
KernelFunction::load(const SourceFile &Source, c::CompileOptions Options,
                     ArrayRef<std::string> Names) {
  llvm::SmallString<128> Folder;
  if (std::error_code EC =
          llvm::sys::fs::createUniqueDirectory("ts-tnum", Folder))
    return llvm::createFileError(Folder, EC);
  auto Tidy =
      llvm::make_scope_exit([&] { llvm::sys::fs::remove_directories(Folder); });
  if (Error E = writeKernelHeaders(Folder))
    return E;
  Options.IncludeDirectories.emplace_back(Folder);

  auto Result = std::make_unique<KernelFunction>();
  if (Error E = lowerOperator(Source, Options, Names).moveInto(Result->IR))
    return E;
  if (Error E = Result->prepare())
    return E;
  return Result;
}

/// Joins the values named `x.value` and `x.mask`.
static std::vector<KernelFunction::Operand>
pairFields(ArrayRef<const Value *> Values) {
  auto FindSibling = [&](const Value *V, StringRef From, StringRef To) {
    const auto *Found = llvm::find_if(Values, [&](const Value *Other) {
      StringRef Ours = V->getName(), Theirs = Other->getName();
      return Ours.consume_back(From) && Theirs.consume_back(To) &&
             Ours == Theirs && V->getType() == Type::getBits(64) &&
             Other->getType() == V->getType();
    });
    return Found == Values.end() ? nullptr : *Found;
  };
  std::vector<KernelFunction::Operand> Operands;
  for (const Value *V : Values)
    if (!FindSibling(V, ".mask", ".value"))
      Operands.push_back({V, FindSibling(V, ".value", ".mask")});
  return Operands;
}

Error KernelFunction::prepare() {
  Function &F = IR->getEntry();
  auto Refuse = [&](SourceLoc Loc, const Twine &Why) {
    return makeError(IR->getFileName(Loc), Loc, Why);
  };
  for (const Function *Caller : IR->functions())
    for (const Instruction *Call : Caller->collect(Opcode::Call))
      if (Call->getCallee()->is(FunctionKind::External))
        return Refuse(Call->getLoc(),
                      quote(Call->getCallee()->getName()) + " has no body");
  lowerContracts(*IR, CallMeaning::RunsBody);
  if (const Instruction *Call = inlineCalls(F))
    return Refuse(Call->getLoc(), "this call is recursive, or too large");

  Parameters = pairFields(llvm::to_vector_of<const Value *>(F.arguments()));
  for (const Operand &P : Parameters)
    Signature += P.Mask ? 't' : P.Bits->getType().isArray() ? '?' : 'i';
  Type Word = Type::getBits(64);
  std::array Fields{findReturned(F, "value"), findReturned(F, "mask")};
  bool GivesTnum = Fields[0] && Fields[1];
  bool GivesNumber = F.results().size() == 1 && F.results()[0].Name.empty();
  Signature += GivesTnum ? ">t" : GivesNumber ? ">i" : ">";

  Returned = {IR->createGlobal(Word, "result.value"),
              IR->createGlobal(Word, "result.mask")};
  for (Instruction *Return : F.collect(Opcode::Ret)) {
    IRBuilder B = IRBuilder::before(*Return);
    std::array<Value *, 2> Given{B.getConstant(Word, 0),
                                 B.getConstant(Word, 0)};
    if (GivesTnum)
      Given = {Return->getOperand(*Fields[0]), Return->getOperand(*Fields[1])};
    else if (GivesNumber)
      Given[0] = F.getReturnType() == Word
                     ? Return->getOperand(0)
                     : B.createOp(Op::ZExt, Return->getOperand(0), Word);
    for (auto [V, S] : llvm::zip(Given, Returned))
      B.createAssume(B.createOp(Op::Eq, {V, B.createLoad(S)}));
    B.createAssert(B.getBool(false), "the function returns", AssertKind::Goal);
  }
  for (Instruction *Abort : F.collect(Opcode::Abort))
    IRBuilder::before(*Abort).createAssert(F.getConstant(Type::getBool(), 0),
                                           "the function aborts");
  promoteSlots(F);
  for (Instruction *Store : F.collect(Opcode::Store))
    Store->erase();
  removeDeadCode(F);
  if (!Nest.emplace(Graph.emplace(F)).isWalkable())
    return Refuse({}, "a loop has several entries, or is nested too deeply");
  return Error::success();
}

std::vector<KernelFunction::Operand>
KernelFunction::getLoopState(const Loop &L) const {
  std::vector<Operand> State = pairFields(llvm::to_vector_of<const Value *>(
      llvm::make_pointer_range(L.Header->phis())));
  std::erase_if(State, [](const Operand &O) { return !O.Mask; });
  return State;
}

KernelFunction::Call
KernelFunction::call(ArrayRef<SymbolicTnum> Arguments, LoopPlan Plan,
                     const LoopVocabularies &Vocabularies) const {
  constexpr uint64_t MaxInstructions = 200'000;
  TermBuilder &Terms = *Arguments.front().Value.Terms;
  InputVariables Inputs;
  for (auto [P, Given] : llvm::zip_equal(Parameters, Arguments)) {
    Type Ty = P.Bits->getType();
    Inputs[P.Bits] = Ty.isBool() ? (!Given.Value.isZero()).T
                                 : Given.Value.zextOrTrunc(Ty.getWidth()).T;
    if (P.Mask)
      Inputs[P.Mask] = Given.Mask.T;
  }
  auto Unknown = [&](const Slot *S) {
    return SymbolicWord{
        &Terms, Inputs[S] = Terms.createVariable(S->getType(), S->getName())};
  };
  SymbolicBool Never{&Terms, Terms.getBool(false)};
  Call C{{}, Never, Never, {Unknown(Returned[0]), Unknown(Returned[1])}};
  C.VC = encodeFunction(*Nest, Terms, std::vector(loops().size(), Plan),
                        Vocabularies, {MaxInstructions, {}, &Inputs});
  for (const Encoding::Failure &F : C.VC.Failures) {
    SymbolicBool &Kind = F.Assert->is(AssertKind::Goal) ? C.Returns : C.Fails;
    Kind = Kind || SymbolicBool{&Terms, F.Condition};
  }
  return C;
}
