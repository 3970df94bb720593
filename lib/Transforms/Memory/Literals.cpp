//===- Literals.cpp - Messages as parts of labels -------------------------===//

#include "ts/Analysis/CallGraph.h"
#include "ts/IR/Clone.h"
#include "ts/IR/Effects.h"
#include "ts/Transforms/Memory.h"
#include "llvm/ADT/SetVector.h"
#include <map>

using namespace ts;

namespace {
class MessageBinder {
public:
  explicit MessageBinder(Module &M) : M(M) {}
  /// \returns false if an instruction uses memory in another way.
  bool run();

private:
  /// By parameter: the object that it points to, or null if it is no pointer.
  using Binding = std::vector<Object *>;
  Function *specialise(const Function &F, const Binding &Bound);
  bool rewriteCall(Instruction &Call, std::vector<Value *> &Replacements);

  Module &M;
  std::map<std::pair<const Function *, Binding>, Function *> Copies;
  llvm::SetVector<Function *> Reached;
};
} // namespace

static bool isPointer(const Value *V) { return V->getType().isPointer(); }

/// A literal is known by its text, and anything else by its name.
static std::string spellLabel(const Function &F, ArrayRef<Object *> Bound) {
  std::string Label = F.getLabel().str();
  llvm::raw_string_ostream OS(Label);
  for (auto [Position, O] : llvm::enumerate(Bound)) {
    if (!O)
      continue;
    OS << ' ' << Position + 1 << ':';
    if (!O->Bytes) {
      OS << O->getName();
      continue;
    }
    // The last zero goes without saying.
    std::string Text = O->Bytes->str();
    Text.resize(O->Size);
    bool IsTerminated = Text.ends_with('\0');
    (OS << '"').write_escaped(StringRef(Text).drop_back(IsTerminated))
        << (IsTerminated ? "\"" : "\"...");
  }
  return Label;
}

Function *MessageBinder::specialise(const Function &F, const Binding &Bound) {
  Function *&Copy = Copies[{&F, Bound}];
  if (Copy)
    return Copy;
  Copy = M.createFunction(F.getName(), Type(), F.Kind);
  Copy->setLabel(spellLabel(F, Bound));
  for (const Function::Result &R : F.results())
    Copy->addResult(R.Ty, R.Name);
  IRBuilder B = IRBuilder::atEnd(*Copy->createBlock("bind"));
  SmallVector<Value *> Arguments;
  for (auto [A, O] : llvm::zip_equal(F.arguments(), Bound))
    Arguments.push_back(O ? static_cast<Value *>(B.createAddress(O))
                          : Copy->addArgument(A->getType(), A->getName()));
  B.createBr(cloneBody(F, *Copy, Arguments).front());
  return Copy;
}

bool MessageBinder::rewriteCall(Instruction &Call,
                                std::vector<Value *> &Replacements) {
  Binding Bound;
  SmallVector<Value *> Rest;
  for (Value *V : Call.operands()) {
    Object *O =
        isa<Instruction>(V) ? cast<Instruction>(V)->getObject() : nullptr;
    bool IsMessage = O && O->IsConstant && O->References.empty();
    if (!IsMessage && isPointer(V))
      return false;
    Bound.push_back(O);
    if (!O)
      Rest.push_back(V);
  }
  IRBuilder B = IRBuilder::before(Call);
  if (Call.getCallee()->is(FunctionKind::Event)) {
    createEvent(B, spellLabel(*Call.getCallee(), Bound), Rest);
  } else {
    Instruction *New = B.createCall(specialise(*Call.getCallee(), Bound), Rest,
                                    Call.getCallKind());
    for (auto [Old, Result] :
         llvm::zip_equal(Call.getResults(), New->getResults()))
      Replacements[Old->getId()] = Result;
  }
  Call.erase();
  return true;
}

bool MessageBinder::run() {
  // What the entry is given is known by its position.
  if (const Function &Entry = M.getEntry();
      llvm::any_of(Entry.arguments(), isPointer)) {
    Binding Given;
    for (const Argument *A : Entry.arguments()) {
      Given.push_back(
          isPointer(A) ? M.createObject("argument" + Twine(A->getIndex() + 1))
                       : nullptr);
      if (Given.back())
        Given.back()->IsConstant = true;
    }
    M.setEntry(*specialise(Entry, Given));
  }
  Reached.insert(&M.getEntry());
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    Function &F = *Reached[Next];
    std::vector<Value *> Replacements(F.getNumIds());
    for (Instruction *Call : F.collect(Opcode::Call))
      if (llvm::any_of(Call->operands(), isPointer) &&
          !rewriteCall(*Call, Replacements))
        return false;
    F.replaceUses(Replacements);
    for (Instruction *Address : F.collect(Opcode::Address))
      Address->erase();
    if (!F.collect([](const Instruction &I) {
            return I.usesMemory() || isPointer(&I) ||
                   llvm::any_of(I.operands(), isPointer);
          }).empty())
      return false;
    for (const Instruction *Call : F.collect(Opcode::Call))
      Reached.insert(Call->getCallee());
  }
  return true;
}

std::unique_ptr<Module> ts::bindMessages(std::unique_ptr<Module> M) {
  if (!M->Memory)
    return M;
  if (!MessageBinder(*M).run() ||
      llvm::any_of(M->globals(), [](const Slot *Global) {
        return Global->getType().isPointer();
      }))
    return nullptr;
  M->dropMemory();
  return extractProgram(M->getEntry());
}
