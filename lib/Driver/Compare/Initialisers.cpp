//===- Initialisers.cpp - What C's mutable globals start with -------------===//

#include "Initialisers.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SetVector.h"

using namespace ts;
using namespace ts::equiv;

/// The names of the globals that the code of \p M names, or that their
/// initialisers do.
static void addUsed(const Module &M, std::set<StringRef> &Names) {
  llvm::SetVector<const Object *> Objects;
  for (const Function *F : M.functions())
    for (const BasicBlock *Block : F->blocks())
      for (const Instruction &I : *Block)
        if (I.getObject())
          Objects.insert(I.getObject());
        else if (I.getSlot() && !I.getSlot()->isLocal())
          Names.insert(I.getSlot()->getName());
  for (size_t Next = 0; Next < Objects.size(); ++Next) {
    Names.insert(Objects[Next]->getName());
    for (const Object::Reference &R : Objects[Next]->References)
      Objects.insert(R.To);
  }
}

static bool leadsToCode(const Object &Root) {
  llvm::SetVector<const Object *> Reached;
  Reached.insert(&Root);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (const Object::Reference &R : Reached[Next]->References)
      if (!R.To->isWritable())
        Reached.insert(R.To);
  return llvm::any_of(Reached, std::mem_fn(&Object::Code));
}

/// A constant is known by its contents, and any other object by its name.
static bool startAlike(const Object &Old, const Object &New) {
  llvm::SetVector<std::pair<const Object *, const Object *>> Pairs;
  Pairs.insert({&Old, &New});
  auto LeadAlike = [&](const Object::Reference &A, const Object::Reference &B) {
    bool AreConstants =
        A.To->IsConstant && A.To->Bytes && B.To->IsConstant && B.To->Bytes;
    if (AreConstants)
      Pairs.insert({A.To, B.To});
    return A.At == B.At && A.Offset == B.Offset &&
           (AreConstants ? A.To->Size == B.To->Size
                         : A.To->getName() == B.To->getName());
  };
  for (size_t Next = 0; Next < Pairs.size(); ++Next)
    if (auto [A, B] = Pairs[Next];
        A->Bytes->rtrim('\0') != B->Bytes->rtrim('\0') ||
        !std::ranges::equal(A->References, B->References, LeadAlike))
      return false;
  return true;
}

ChangedInitialisers ChangedInitialisers::find(const ProgramPair &Programs) {
  const Module &Old = *Programs.Modules[Original],
               &New = *Programs.Modules[Patched];
  std::set<StringRef> Used;
  addUsed(Old, Used);
  addUsed(New, Used);
  auto IsVariable = [](const Slot *S) {
    return S && !S->isShadow() && S->Initializer;
  };
  auto IsMutable = [](const Object *O) {
    return O && O->isWritable() && O->Bytes;
  };
  ChangedInitialisers Changed;
  for (StringRef Name : Used) {
    if (const Slot *A = Old.findGlobal(Name), *B = New.findGlobal(Name);
        IsVariable(A) && IsVariable(B) && A->Initializer != B->Initializer)
      Changed.Names.emplace(Name);
    const Object *A = Old.findObject(Name), *B = New.findObject(Name);
    if (!IsMutable(A) || !IsMutable(B))
      continue;
    if (leadsToCode(*A) || leadsToCode(*B))
      Changed.LeadToCode.emplace(Name);
    if (Changed.LeadToCode.contains(Name) || !startAlike(*A, *B))
      Changed.Names.emplace(Name);
  }
  return Changed;
}

void ts::dropInitialisers(Module &M, const ChangedInitialisers::NameSet &Kept,
                          std::set<std::string> &Lost) {
  for (Slot *Global : M.globals())
    if (!Global->isShadow() && !Kept.contains(Global->getName()) &&
        !std::exchange(Global->Initializer, std::nullopt).value_or(0).isZero())
      Lost.insert(quote(Global->getName()));
  // These lose theirs once they have their places.
  for (const Object *O : M.objects())
    if (O->isWritable() && O->Bytes && !Kept.contains(O->getName()) &&
        (!O->Bytes->trim('\0').empty() || !O->References.empty()))
      Lost.insert(quote(O->getName()));
}
