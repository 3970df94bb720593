//===- UnseenChanges.cpp - What no run of a pair shows --------------------===//

#include "UnseenChanges.h"
#include "ts/Analysis/PointsTo.h"
#include "ts/Frontend/C/Comparison.h"
#include "ts/IR/Contracts.h"
#include "ts/IR/Effects.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Contracts.h"

using namespace ts;
using namespace ts::equiv;

/// A global that \p M may write and \p Twin lacks, and that other functions of
/// the file could read; or nothing.
static StringRef findLoneGlobal(const Module &M, const Module &Twin) {
  auto IsLone = [&](StringRef Name) {
    // What a function keeps to itself bears its name.
    return !Twin.findGlobal(Name) && !Twin.findObject(Name) &&
           !Name.starts_with(".") && !M.findFunction(Name.split('.').first);
  };
  for (const Slot *Global : getModifiedGlobals(M.getEntry()))
    if (!Global->isShadow() && IsLone(Global->getName()))
      return Global->getName();
  for (const Object *O : M.objects())
    if (O->isWritable() && O->Bytes && IsLone(O->getName()))
      return O->getName();
  return "";
}

static std::string suspectRenaming(const Module &Old, const Module &New) {
  StringRef Before = findLoneGlobal(Old, New), After = findLoneGlobal(New, Old);
  if (Before.empty() || After.empty())
    return "";
  return quote(Before) + " may have become " + quote(After) +
         ", and neither is compared; give them one name, or list with -observe "
         "what matters";
}

/// By variable and member, as c::TypesOfGlobals has them.
static std::map<StringRef, StringRef> readTraits(const Module &M) {
  std::map<StringRef, StringRef> Traits;
  if (const Function *List = M.findFunction(c::TypesOfGlobals))
    for (const Instruction *Call : List->collect(Opcode::Call))
      Traits.insert(getEffect(*Call->getCallee())->Name.rsplit(':'));
  return Traits;
}

/// Whether \p M may leave a value there that has another meaning in another
/// type. Of what lies in memory, any use counts.
static bool maySetSign(const Module &M, StringRef Variable, StringRef Member) {
  std::string Name = (Variable + Member).str();
  auto MaySet = [&](const Instruction &I) {
    if (I.getObject())
      return I.getObject()->getName() == Variable;
    if (!I.is(Opcode::Store) || I.getSlot()->isLocal() ||
        I.getSlot()->getName() != Name)
      return false;
    const auto *Number = dyn_cast<Constant>(I.getOperand(0));
    return !Number || !Number->getType().isBits() || Number->getValue() < 0;
  };
  return llvm::any_of(M.functions(), [&](const Function *F) {
    return !F->collect(MaySet).empty();
  });
}

std::string ts::suspectGlobals(const ProgramPair &Programs) {
  const Module &Old = *Programs.Modules[Original],
               &New = *Programs.Modules[Patched];
  std::map<StringRef, StringRef> After = readTraits(New);
  for (auto [Key, Before] : readTraits(Old)) {
    auto [Variable, Member] = Key.split(':');
    auto Now = After.find(Key);
    if (Now == After.end() || Now->second == Before)
      continue;
    bool IsStorage = Member == c::StorageOfGlobal;
    if (IsStorage || Before == "a float" || Now->second == "a float" ||
        maySetSign(New, Variable, Member))
      return quote((Variable + (IsStorage ? "" : Member)).str()) + " was " +
             Before.str() + " and is now " + Now->second.str() +
             ", which the rest of the program may notice; if it cannot, list "
             "with -observe what matters";
  }
  return suspectRenaming(Old, New);
}

/// Parameters by their positions. This stands for the pointers that are loaded
/// from the caller's memory, or that a function with no body returns.
static constexpr int OtherPointers = -1;

namespace {
struct CallersWrite {
  /// The pointers that it may go through.
  std::set<int> Roots;
  /// Whether it may as well go to an object of the program's own.
  bool MayBeOwn = false;
};
} // namespace

/// The writes of \p Given that may go to what its caller owns.
static std::vector<CallersWrite> findCallersWrites(const Module &Given) {
  std::unique_ptr<Module> M = Given.clone();
  for (Object *O : M->objects())
    if (O->isWritable()) {
      O->Bytes.reset();
      O->References.clear();
    }
  // Each parameter gets an object of its own, to tell them apart.
  std::vector<Object *> Callers;
  llvm::DenseMap<const Object *, int> RootOf;
  auto AddObject = [&](int Root) {
    Object *O = Callers.emplace_back(M->createObject("*caller"));
    O->Size = M->Memory->getMaxSize();
    RootOf[O] = Root;
    return O;
  };
  AddObject(OtherPointers);
  Function &Entry = M->getEntry(),
           &Start = *M->createFunction("start", Type(), FunctionKind::Helper);
  IRBuilder B = IRBuilder::atEnd(*Start.createBlock("entry"));
  SmallVector<Value *> Arguments;
  for (const Argument *A : Entry.arguments())
    Arguments.push_back(A->getType().isPointer()
                            ? B.createAddress(AddObject(int(A->getIndex())))
                            : B.createHavoc(A->getType()));
  B.createCall(&Entry, Arguments);
  B.createRet();
  M->setEntry(Start);

  PointsTo Pointers(*M, Callers);
  std::vector<CallersWrite> Writes;
  for (const Function *F : M->functions())
    for (const Instruction *I : F->collect([](const Instruction &Any) {
           return Any.is(Opcode::StoreTo) || Any.is(Opcode::Copy) ||
                  Any.is(Opcode::Fill);
         })) {
      CallersWrite Write;
      for (unsigned Site :
           llvm::make_first_range(Pointers.getPointees(I->getOperand(0))))
        if (Pointers.sites()[Site].IsShared)
          Write.Roots.insert(RootOf.at(Pointers.sites()[Site].Global));
        else
          Write.MayBeOwn |= Site != PointsTo::NoObject;
      if (!Write.Roots.empty())
        Writes.push_back(std::move(Write));
    }
  return Writes;
}

std::string ts::suspectWritingBack(const ProgramPair &Programs) {
  const Module &Old = *Programs.Modules[Original],
               &New = *Programs.Modules[Patched];
  std::set<int> Writable;
  if (Old.Memory)
    for (const CallersWrite &Write : findCallersWrites(Old))
      Writable.insert(Write.Roots.begin(), Write.Roots.end());
  // A parameter may go by way of memory, on either side.
  auto MayBeWritable = [&](int Root) {
    return Writable.contains(Root) || Writable.contains(OtherPointers) ||
           (Root == OtherPointers && !Writable.empty());
  };
  for (const CallersWrite &Write : findCallersWrites(New)) {
    if (Write.MayBeOwn || llvm::any_of(Write.Roots, MayBeWritable))
      continue;
    int Root = *Write.Roots.rbegin();
    return "the results agree, but only the patched side writes through " +
           (Root == OtherPointers
                ? "a pointer of the caller's"
                : quote(New.getEntry().arguments()[Root]->getName())) +
           "; if that never leads to a constant, say so with "
           "-allow-extra-reads";
  }
  return "";
}
