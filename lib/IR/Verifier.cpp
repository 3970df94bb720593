//===- Verifier.cpp - Checks that IR is well formed -----------------------===//

#include "ts/IR/Verifier.h"
#include "ts/IR/CFG.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace ts;

static SmallVector<Type, 3> typesOf(auto Values) {
  SmallVector<Type, 3> Types;
  for (const Value *V : Values)
    Types.push_back(V->getType());
  return Types;
}

static std::string spell(ArrayRef<Type> Types) {
  std::string Text;
  for (Type Ty : Types)
    Text += (Text.empty() ? "" : ", ") + Ty.getName();
  return "(" + Text + ")";
}

static SmallVector<Type, 3> getResultTypes(const Function &F) {
  SmallVector<Type, 3> Types;
  for (const Function::Result &R : F.results())
    Types.push_back(R.Ty);
  return Types;
}

// Each check returns what is wrong, or nothing.

static std::string expectOperands(const Instruction &I, ArrayRef<Type> Wanted) {
  SmallVector<Type, 3> Found = typesOf(I.operands());
  if (Wanted == ArrayRef(Found))
    return "";
  return "expected operands of type " + spell(Wanted) + ", found " +
         spell(Found);
}

static bool isAlignment(uint64_t Number) {
  constexpr uint64_t Largest = 1 << 14;
  return llvm::isPowerOf2_64(Number) && Number <= Largest;
}
static constexpr StringRef BadAlignment =
    "an alignment is a constant power of two, up to 16384";

static std::string checkMemoryTypes(const Instruction &I) {
  const std::optional<Target> &Machine =
      I.getParent()->getFunction().getModule().Memory;
  if (!Machine)
    return "memory needs a line such as 'target 64 little'";
  Type Pointer = Type::getPointer(), Word = Machine->getOffsetType(),
       Byte = Type::getBits(8);
  auto Expect = [&](Type Result, ArrayRef<Type> Operands) {
    return I.getType() == Result
               ? expectOperands(I, Operands)
               : "the result has the type " + Result.getName();
  };
  auto ExpectAccess = [&](Type Ty, ArrayRef<Type> Operands) -> std::string {
    if (Ty.isPointer() || (Ty.isBits() && Ty.getWidth() % 8 == 0))
      return expectOperands(I, Operands);
    return "memory holds pointers, and integers of whole bytes such as i32";
  };
  switch (I.getOpcode()) {
  case Opcode::Address:
    return Expect(Pointer, {});
  case Opcode::Offset:
    return Expect(Pointer, {Pointer, Word});
  case Opcode::Inspect:
    return Expect(I.getInspection() <= Inspection::Size ? Word
                                                        : Type::getBool(),
                  Pointer);
  case Opcode::SameObject:
    return Expect(Type::getBool(), {Pointer, Pointer});
  case Opcode::ToInteger:
    return Expect(Word, Pointer);
  case Opcode::ToPointer:
    return Expect(Pointer, Word);
  case Opcode::Alloc: {
    bool IsFilled = I.operands().size() > 2;
    if (std::string Fault =
            Expect(Pointer, ArrayRef({Word, Word, Byte}).drop_back(!IsFilled));
        !Fault.empty())
      return Fault;
    const auto *Alignment = dyn_cast<Constant>(I.getOperand(1));
    if (!Alignment || !isAlignment(Alignment->getValue().getSmall()))
      return BadAlignment.str();
    return IsFilled && !isa<Constant>(I.getOperand(2))
               ? "the first bytes must be a constant"
               : "";
  }
  case Opcode::Free:
    return expectOperands(I, Pointer);
  case Opcode::LoadFrom:
    return ExpectAccess(I.getType(), Pointer);
  case Opcode::StoreTo: {
    Type Stored = I.operands().back()->getType();
    return ExpectAccess(Stored, {Pointer, Stored});
  }
  case Opcode::Copy:
    return expectOperands(I, {Pointer, Pointer, Word});
  case Opcode::Fill:
    return expectOperands(I, {Pointer, Byte, Word});
  case Opcode::CallPointer:
    return I.getOperand(0)->getType().isPointer()
               ? ""
               : "only a pointer can be called";
  default:
    llvm_unreachable("not an instruction on memory");
  }
}

static std::string checkTypes(const Instruction &I) {
  if (I.usesMemory())
    return checkMemoryTypes(I);
  SmallVector<Type, 3> Found = typesOf(I.operands());
  auto Expect = [&](ArrayRef<Type> Wanted) {
    return expectOperands(I, Wanted);
  };
  switch (I.getOpcode()) {
  case Opcode::Apply:
    if (!I.getType().isVoid() &&
        inferSort(I.getOp(), Found, I.getType()) == I.getType())
      return "";
    return quote(getName(I.getOp())) + " cannot take " + spell(Found) +
           " and give " + I.getType().getName();
  case Opcode::Phi:
    return Expect(SmallVector<Type>(Found.size(), I.getType()));
  case Opcode::Input:
    if (!I.getSlot()->isInput())
      return "'input' needs a global with no initialiser";
    [[fallthrough]];
  case Opcode::Load:
    return I.getType() == I.getSlot()->getType()
               ? ""
               : "the slot holds " + I.getSlot()->getType().getName();
  case Opcode::Store:
    return Expect(I.getSlot()->getType());
  case Opcode::Havoc:
    return I.getType().isPointer() ? "a pointer cannot be arbitrary" : "";
  case Opcode::Output:
    return Found[0].isPointer() ? "a pointer cannot be output" : "";
  case Opcode::Call:
    if (SmallVector<Type, 3> Results = getResultTypes(*I.getCallee());
        Results != typesOf(I.getResults()))
      return "the callee returns " +
             (Results.size() > 1 ? spell(Results)
                                 : I.getCallee()->getReturnType().getName());
    return Expect(typesOf(I.getCallee()->arguments()));
  case Opcode::Assume:
  case Opcode::Assert:
  case Opcode::Hint:
  case Opcode::Clause:
  case Opcode::CondBr:
    return Expect(Type::getBool());
  case Opcode::Ret:
    return Expect(getResultTypes(I.getParent()->getFunction()));
  default:
    return "";
  }
}

static std::string checkPlacement(const Instruction &I) {
  const BasicBlock &Block = *I.getParent();
  if (I.isTerminator() != (&I == &Block.getTerminator()))
    return I.isTerminator() ? "a terminator must be last in its block"
                            : "a block must end with 'br', 'ret' or 'abort'";
  const BasicBlock *Entry = &Block.getFunction().getEntryBlock();
  if (I.isTerminator() && llvm::is_contained(I.blocks(), Entry))
    return "nothing may branch to the entry block";
  if (I.is(Opcode::Input) &&
      (&Block != Entry ||
       &Block.getFunction() != &Block.getFunction().getModule().getEntry()))
    return "'input' must stand in the first block of the entry function";
  if (I.is(Opcode::Phi) &&
      (&Block == Entry || (I.getIterator() != Block.begin() &&
                           !std::prev(I.getIterator())->is(Opcode::Phi))))
    return "a phi must stand at the start of a block other than the entry";
  if (I.is(Opcode::Result) &&
      (I.getIterator() == Block.begin() ||
       !(std::prev(I.getIterator())->isAnyCall() ||
         std::prev(I.getIterator())->is(Opcode::Result))))
    return "a result must follow its call";
  return "";
}

static std::string checkIncoming(const Instruction &Phi, const CFG &Graph) {
  llvm::SmallPtrSet<const BasicBlock *, 4> Seen;
  for (const BasicBlock *From : Phi.blocks())
    if (!llvm::is_contained(From->successors(), Phi.getParent()) ||
        !Seen.insert(From).second)
      return "block " + quote(From->getName()) +
             " is listed twice, or is no predecessor";
  for (const BasicBlock *From : Graph.predecessors(Phi.getParent()))
    if (!Seen.contains(From))
      return "the phi has no value for predecessor " + quote(From->getName());
  return "";
}

static std::string checkDominance(const Instruction &I, const CFG &Graph,
                                  const std::vector<bool> &Passed) {
  for (auto [Index, Operand] : llvm::enumerate(I.operands())) {
    const auto *Definition = dyn_cast<Instruction>(Operand);
    const BasicBlock *User =
        I.is(Opcode::Phi) ? I.blocks()[Index] : I.getParent();
    if (!Definition || !Graph.isReachable(User))
      continue;
    const BasicBlock *Home = Definition->getParent();
    if (!Home || &Home->getFunction() != &Graph.getFunction() ||
        !Graph.isReachable(Home) || !Graph.dominates(Home, User) ||
        (!I.is(Opcode::Phi) && !Passed[Definition->getId()]))
      return quote("%" + Definition->getName().str()) +
             " is not defined on every path to this use";
  }
  return "";
}

static std::string checkSignature(const Function &F) {
  if (F.Role != Rule::None &&
      (F.results().size() > 1 || F.getReturnType() != getResultType(F.Role)))
    return "this kind of monitor returns " + getResultType(F.Role).getName();
  if (F.Role > Rule::Pre && !F.arguments().empty())
    return "this kind of monitor has no parameter";
  if (F.is(FunctionKind::Answer) || F.is(FunctionKind::Opaque))
    return F.results().size() == 1 ? ""
                                   : "this kind of function has one result";
  if (F.Kind >= FunctionKind::Event && !F.results().empty())
    return "this kind of function has no result";
  return "";
}

static std::string checkObject(const Object &O,
                               const std::optional<Target> &Machine) {
  if (!Machine)
    return "memory needs a line such as 'target 64 little'";
  if (!isAlignment(O.Alignment))
    return BadAlignment.str();
  if (O.Size > Machine->getMaxSize())
    return "the object is larger than half of all memory";
  if (O.Bytes && O.Bytes->size() > O.Size)
    return "there are more bytes than the object holds";
  uint64_t Word = Machine->getPointerBytes(), Next = 0;
  for (const Object::Reference &R : O.References) {
    if (R.At < Next || R.At % Word || R.At >= O.Size || O.Size - R.At < Word)
      return "pointers must lie within the object, aligned and in ascending "
             "order";
    Next = R.At + Word;
  }
  return "";
}

static std::optional<IRFault> findFaultIn(const Function &F) {
  if (std::string Message = checkSignature(F); !Message.empty())
    return IRFault{nullptr, nullptr, Message};
  for (const BasicBlock *Block : F.blocks()) {
    if (Block->empty())
      return IRFault{nullptr, Block,
                     "a block must end with 'br', 'ret' or 'abort'"};
    for (const Instruction &I : *Block)
      for (auto Check : {checkPlacement, checkTypes})
        if (std::string Message = Check(I); !Message.empty())
          return IRFault{&I, Block, Message};
  }

  CFG Graph(F);
  std::vector<bool> Passed(F.getNumIds());
  for (const BasicBlock *Block : Graph.blocks())
    for (const Instruction &I : *Block) {
      std::string Message = I.is(Opcode::Phi) ? checkIncoming(I, Graph) : "";
      if (Message.empty())
        Message = checkDominance(I, Graph, Passed);
      if (!Message.empty())
        return IRFault{&I, Block, Message};
      Passed[I.getId()] = true;
    }
  return std::nullopt;
}

std::optional<IRFault> ts::findFault(const Module &M) {
  for (const Function *F : M.functions())
    if (std::optional<IRFault> Fault = findFaultIn(*F)) {
      Fault->Code = F;
      return Fault;
    }
  for (const Object *O : M.objects())
    if (std::string Message = checkObject(*O, M.Memory); !Message.empty())
      return IRFault{.Message = Message, .Data = O};
  return std::nullopt;
}
