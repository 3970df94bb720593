//===- ResultTypes.cpp - What two entries in source return ----------------===//

#include "ResultTypes.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Scalar.h"

using namespace ts;
using namespace ts::equiv;

/// Gives \p M an entry that returns the results of these \p Names with a bit
/// more, as signed numbers.
static void widenResults(Module &M, ArrayRef<StringRef> Names) {
  Function &Entry = M.getEntry(),
           &Caller = *M.createFunction(Entry.getName() + ".wide", Type(),
                                       FunctionKind::Helper);
  Caller.setLabel(Entry.getLabel());
  SmallVector<Value *> Arguments;
  for (const Argument *A : Entry.arguments())
    Arguments.push_back(Caller.addArgument(A->getType(), A->getName()));
  IRBuilder B = IRBuilder::atEnd(*Caller.createBlock("entry"));
  auto Returned = llvm::to_vector_of<Value *>(
      B.createCall(&Entry, Arguments)->getResults());
  if (std::vector<Instruction *> Ends = Entry.collect(Opcode::Ret);
      !Ends.empty())
    B.at(Ends.back()->getLoc());
  for (auto [V, Old] : llvm::zip_equal(Returned, Entry.results())) {
    bool Widens = llvm::is_contained(Names, Old.Name);
    if (Widens)
      V = B.createOp(Old.Ty.isShownUnsigned() ? Op::ZExt : Op::SExt, V,
                     Type::getBits(Old.Ty.getWidth() + 1));
    Caller.addResult(Widens ? V->getType() : Old.Ty, Old.Name);
  }
  B.createRet(Returned);
  M.setEntry(Caller);
}

Error ts::matchResultTypes(ProgramPair &Programs) {
  const Function &Old = Programs.Modules[Original]->getEntry(),
                 &New = Programs.Modules[Patched]->getEntry();
  auto MixesFloats = [](Type A, Type B) {
    return A == B && A.isShownAsFloat() != B.isShownAsFloat();
  };
  bool Mixes = false;
  for (auto [A, B] : llvm::zip(Old.arguments(), New.arguments()))
    Mixes |= MixesFloats(A->getType(), B->getType());
  SmallVector<StringRef> Resigned;
  for (const Function::Result &A : Old.results())
    for (const Function::Result &B : New.results()) {
      if (A.Name != B.Name)
        continue;
      Mixes |= MixesFloats(A.Ty, B.Ty);
      if (A.Ty == B.Ty && A.Ty.isBits() &&
          A.Ty.isShownUnsigned() != B.Ty.isShownUnsigned())
        Resigned.push_back(A.Name);
    }
  if (Mixes)
    return makeError(Programs.Modules[Patched]->getSourceName(), {},
                     "the signatures differ: one side has a float where the "
                     "other has an integer");
  if (!Resigned.empty())
    for (std::unique_ptr<Module> &M : Programs.Modules)
      widenResults(*M, Resigned);
  return Error::success();
}

Error ts::pairReturnedMembers(ProgramPair &Programs) {
  PerSide<std::map<std::string, const Slot *>> Members;
  for (Side S : BothSides) {
    std::vector<Function::Result> Results =
        Programs.Modules[S]->getEntry().results();
    for (auto [Index, Home] :
         llvm::enumerate(spillResults(*Programs.Modules[S])))
      Members[S].emplace(Results[Index].Name.empty()
                             ? std::to_string(Index)
                             : Results[Index].Name.str(),
                         Home);
  }
  for (Side S : BothSides)
    for (const auto &[Name, Home] : Members[S]) {
      if (!Members[other(S)].contains(Name))
        return makeError(
            Programs.Modules[other(S)]->getSourceName(), {},
            "the signatures differ: the result here has no member " +
                quote(Name));
      if (S == Original)
        Programs.Question.Results->push_back(
            {Home->getName().str(), Members[Patched][Name]->getName().str()});
    }
  return Error::success();
}
