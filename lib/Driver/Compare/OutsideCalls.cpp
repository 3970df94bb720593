//===- OutsideCalls.cpp - What functions with no body can reach -----------===//

// A function with no body may use a variable that no file defines, or that it
// has been lent; and unless it is the C library's, what the file exports. A
// function that the caller passes in may be one of the program's own, and so
// use any. So may another thread, at an atomic operation.

#include "OutsideCalls.h"
#include "ts/Frontend/C/Comparison.h"
#include "ts/IR/Effects.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::equiv;

EventReach ts::findReach(ArrayRef<Stub> Stubs, StringRef Name) {
  if (findStub(Stubs, Name) || Name.split(' ').first == "volatile" ||
      Name == c::UnflushedExit)
    return EventReach::ReadsArguments;
  return findLibraryStub(Name) || Name == SharedLayout::FreeName
             ? EventReach::UsesArguments
             : EventReach::Everything;
}

static std::vector<StringRef> getUsedGlobals(const Function &F) {
  std::vector<StringRef> Names;
  for (const Instruction *Use : F.collect([](const Instruction &I) {
         return I.getSlot() && !I.getSlot()->isLocal() &&
                !I.getSlot()->isShadow();
       }))
    Names.push_back(Use->getSlot()->getName());
  return Names;
}

void OutsideGlobals::read(const Module &M) {
  if (const Function *List = M.findFunction(c::ReachedFromOutside))
    for (StringRef Name : getUsedGlobals(*List))
      OfAnyCall.emplace(Name);
  if (const Function *List = M.findFunction(c::ReachedFromOtherFiles)) {
    for (StringRef Name : getUsedGlobals(*List))
      OfOtherFiles.emplace(Name);
    for (const Instruction *Call : List->collect(Opcode::Call))
      Foreign.emplace(Call->getCallee()->getLabel());
  }
}

const std::set<std::string> &
OutsideGlobals::getReachedBy(StringRef Callee) const {
  if (Callee == SharedLayout::CallbackName || Callee == c::AtomicEvent)
    return OfCallbacks;
  return Foreign.contains(Callee) ? OfOtherFiles : OfAnyCall;
}

static std::vector<Instruction *> findEvents(const Module &M) {
  std::vector<Instruction *> Events;
  for (const Function *F : M.functions())
    llvm::append_range(Events, F->collect([](const Instruction &I) {
      return I.is(Opcode::Call) && I.getCallee()->is(FunctionKind::Event);
    }));
  return Events;
}

bool ts::dropAtomicEvents(Module &M) {
  bool HasAny = false;
  for (Instruction *Event : findEvents(M))
    if (Event->getCallee()->getLabel().split(' ').first == c::AtomicEvent) {
      Event->erase();
      HasAny = true;
    }
  return HasAny;
}

void OutsideGlobals::match(ProgramPair &Programs) {
  for (Side S : BothSides) {
    Module &M = *Programs.Modules[S], &Twin = *Programs.Modules[other(S)];
    for (const std::string &Name : OfAnyCall)
      if (const Slot *Own = M.findGlobal(Name);
          Own && !Twin.findGlobal(Name) && !Twin.findObject(Name))
        Twin.createGlobal(Own->getType(), Name)->Initializer = Own->Initializer;
    for (const Function *F : M.functions())
      for (StringRef Name : getUsedGlobals(*F))
        OfCallbacks.emplace(Name);
  }
  OfOtherFiles.insert(OfAnyCall.begin(), OfAnyCall.end());
  for (std::set<std::string> *Names : {&OfAnyCall, &OfOtherFiles, &OfCallbacks})
    std::erase_if(*Names, [&](StringRef Name) {
      return llvm::any_of(Programs.Modules,
                          [&](const auto &M) { return !M->findGlobal(Name); });
    });
}

static void expose(Instruction &Event, StringRef Callee, StringRef Name) {
  IRBuilder B = IRBuilder::before(Event);
  Module &M = B.getFunction().getModule();
  Slot *Global = M.findGlobal(Name);
  createEvent(B, Callee + " sees " + Name + " =", B.createLoad(Global));
  Value *After = B.createHavoc(Global->getType());
  After->setName(M.save(Name + " after " + Callee));
  B.createStore(Global, After);
}

void OutsideGlobals::exposeToEvents(ProgramPair &Programs,
                                    ArrayRef<Stub> Stubs) const {
  std::set<std::string> Exposed;
  for (const std::unique_ptr<Module> &M : Programs.Modules)
    for (Instruction *Event : findEvents(*M)) {
      StringRef Label = Event->getCallee()->getLabel(),
                Callee = Label.split(' ').first;
      if (Label == SharedLayout::BlockName ||
          findReach(Stubs, Callee) != EventReach::Everything)
        continue;
      for (const std::string &Name : getReachedBy(Callee)) {
        expose(*Event, Callee, Name);
        Exposed.insert(quote(Name));
      }
    }
  if (!Exposed.empty())
    Programs.Notes.push_back("code outside the file may read and write " +
                             llvm::join(Exposed, ", "));
}
