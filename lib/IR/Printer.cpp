//===- Printer.cpp - Writing .tsir and DOT --------------------------------===//

#include "Spelling.h"
#include "ts/IR/TextFormat.h"
#include "ts/SMT/ArrayValue.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::tsir;

static std::string quoted(StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream OS(Result);
  llvm::printEscapedString(Text, OS);
  return '"' + Result + '"';
}

static std::string spellName(StringRef Name) {
  return !Name.empty() && llvm::all_of(Name, isNameCharacter) ? Name.str()
                                                              : quoted(Name);
}

static std::string spellConstant(Type Ty, const BigInt &Number) {
  if (Ty.isPointer())
    return "null";
  if (Ty.isArray() && !Number.isSmall())
    return quoted(formatValue(Number));
  return !Ty.isBool() ? Number.toString() : Number.isZero() ? "false" : "true";
}

namespace {
/// Turns hints into names that differ.
class NameScope {
public:
  std::string take(StringRef Hint) {
    if (!Hint.empty() && Suffixes.try_emplace(Hint, 0).second)
      return spellName(Hint);
    while (true) {
      std::string Name =
          Hint.empty() ? std::to_string(Unnamed++)
                       : Hint.str() + "." + std::to_string(++Suffixes[Hint]);
      if (Suffixes.try_emplace(Name, 0).second)
        return spellName(Name);
    }
  }

private:
  llvm::StringMap<unsigned> Suffixes;
  unsigned Unnamed = 0;
};

/// The identities that several assertions share, numbered as they first appear.
/// The others go without saying.
class SharedIdentities {
public:
  explicit SharedIdentities(ArrayRef<const Function *> Functions) {
    std::vector<unsigned> Order;
    llvm::DenseMap<unsigned, unsigned> Counts;
    for (const Function *F : Functions)
      for (const Instruction *Assert : F->collect(Opcode::Assert))
        if (Counts[Assert->getIdentity()]++ == 0)
          Order.push_back(Assert->getIdentity());
    for (unsigned Identity : Order)
      if (Counts[Identity] > 1)
        Numbers.try_emplace(Identity, Numbers.size() + 1);
  }
  /// 0 if it is not shared.
  unsigned getNumber(const Instruction &Assert) const {
    return Numbers.lookup(Assert.getIdentity());
  }

private:
  llvm::DenseMap<unsigned, unsigned> Numbers;
};

class FunctionPrinter {
public:
  explicit FunctionPrinter(const Function &F,
                           const SharedIdentities *Identities = nullptr);
  void print(raw_ostream &OS, Annotator Comment) const;
  void printInstruction(const Instruction &I, raw_ostream &OS) const;
  StringRef getLabel(const BasicBlock *Block) const {
    return Labels[Block->getId()];
  }

private:
  std::string spell(const Value *V, bool StatesType) const;
  SmallVector<std::string> spellOperands(const Instruction &I) const;
  void printHeading(raw_ostream &OS) const;
  void printLocation(SourceLoc Loc, raw_ostream &OS) const;

  const Function &F;
  const SharedIdentities *Identities;
  std::vector<std::string> Values, Labels, Locals;
};
} // namespace

FunctionPrinter::FunctionPrinter(const Function &F,
                                 const SharedIdentities *Identities)
    : F(F), Identities(Identities), Values(F.getNumIds()) {
  NameScope ValueNames, BlockNames, LocalNames;
  for (const Argument *A : F.arguments())
    Values[A->getId()] = "%" + ValueNames.take(A->getName());
  for (const Slot *Local : F.locals())
    Locals.push_back("$" + LocalNames.take(Local->getName()));
  for (const BasicBlock *Block : F.blocks()) {
    Labels.push_back("^" + BlockNames.take(Block->getName()));
    for (const Instruction &I : *Block)
      if (!I.getType().isVoid())
        Values[I.getId()] = "%" + ValueNames.take(I.getName());
  }
}

std::string FunctionPrinter::spell(const Value *V, bool StatesType) const {
  const auto *C = dyn_cast<Constant>(V);
  if (!C)
    return Values[V->getId()];
  return spellConstant(C->getType(), C->getValue()) +
         ((StatesType && C->getType().isBits()) || C->getType().isArray()
              ? ":" + C->getType().getName()
              : "");
}

SmallVector<std::string>
FunctionPrinter::spellOperands(const Instruction &I) const {
  SmallVector<std::string> Parts;
  if (const Slot *S = I.getSlot())
    Parts.push_back(S->isLocal() ? Locals[S->getIndex()]
                                 : "@" + spellName(S->getName()));
  if (const Object *O = I.getObject())
    Parts.push_back("@" + spellName(O->getName()));
  bool StatesType = I.is(Opcode::Output) || I.is(Opcode::StoreTo) ||
                    I.is(Opcode::CallPointer) ||
                    (I.is(Opcode::Apply) &&
                     (statesResult(I.getOp()) ||
                      (isComparison(I.getOp()) &&
                       llvm::all_of(I.operands(), llvm::IsaPred<Constant>))));
  for (const Value *Operand : I.operands())
    Parts.push_back(spell(Operand, StatesType));
  for (auto [Index, Block] : llvm::enumerate(I.blocks())) {
    if (I.is(Opcode::Phi))
      Parts[Index] = "[" + Parts[Index] + ", " + Labels[Block->getId()] + "]";
    else
      Parts.push_back(Labels[Block->getId()]);
  }
  if (I.is(Opcode::Assert))
    Parts.push_back(quoted(I.getMessage()));
  return Parts;
}

void FunctionPrinter::printInstruction(const Instruction &I,
                                       raw_ostream &OS) const {
  if (!I.getType().isVoid()) {
    OS << Values[I.getId()] << ": " << I.getType().getName();
    for (auto Next = std::next(I.getIterator());
         Next != I.getParent()->end() && Next->is(Opcode::Result); ++Next)
      OS << ", " << Values[Next->getId()] << ": " << Next->getType().getName();
    OS << " = ";
  }
  OS << (I.is(Opcode::Apply) ? getName(I.getOp()) : getMnemonic(I.getOpcode()));
  if (StringRef Word = getVariants(I.getOpcode())[I.getVariant()];
      !Word.empty())
    OS << ' ' << Word;

  SmallVector<std::string> Parts = spellOperands(I);
  if (I.is(Opcode::Call))
    Parts.insert(Parts.begin(), "@" + spellName(I.getCallee()->getName()));
  if (I.isAnyCall())
    OS << ' ' << Parts.front() << '('
       << llvm::join(llvm::drop_begin(Parts), ", ") << ')';
  else if (!Parts.empty())
    OS << ' ' << llvm::join(Parts, ", ");
  if (unsigned Number =
          Identities && I.is(Opcode::Assert) ? Identities->getNumber(I) : 0)
    OS << " #" << Number;
}

void FunctionPrinter::printLocation(SourceLoc Loc, raw_ostream &OS) const {
  if (!Loc.isValid())
    return;
  OS << " !";
  if (Loc.File != 0 && !Loc.isAddress())
    OS << quoted(F.getModule().getFileName(Loc)) << ':';
  OS << Loc.toString();
  if (Loc.Length)
    OS << '+' << Loc.Length;
}

void FunctionPrinter::printHeading(raw_ostream &OS) const {
  OS << (F.IsDeclaration ? "declare " : "") << getKeyword(F.Kind)
     << (F.Role == Rule::None ? "" : " ") << getName(F.Role) << " @"
     << spellName(F.getName()) << '(';
  llvm::interleaveComma(F.arguments(), OS, [&](const Argument *A) {
    OS << Values[A->getId()] << ": " << A->getType().getName();
  });
  OS << ')';
  if (F.results().size() == 1 && F.results()[0].Name.empty()) {
    OS << ": " << F.getReturnType().getName();
  } else if (!F.results().empty()) {
    OS << ": (";
    llvm::interleaveComma(F.results(), OS, [&](const Function::Result &R) {
      OS << (R.Name.empty() ? "" : "%" + spellName(R.Name) + ": ")
         << R.Ty.getName();
    });
    OS << ')';
  }
  if (F.getLabel() != F.getName())
    OS << " as " << quoted(F.getLabel());
}

void FunctionPrinter::print(raw_ostream &OS, Annotator Comment) const {
  printHeading(OS);
  OS << (F.IsDeclaration ? "\n" : " {\n");
  if (F.IsDeclaration)
    return;
  for (const Slot *Local : F.locals())
    OS << "  local " << Locals[Local->getIndex()] << ": "
       << Local->getType().getName() << '\n';
  for (const BasicBlock *Block : F.blocks()) {
    OS << getLabel(Block) << ":\n";
    for (const Instruction &I : *Block) {
      if (I.is(Opcode::Result))
        continue;
      printInstruction(I, OS << "  ");
      printLocation(I.getLoc(), OS);
      if (std::string Text = Comment ? Comment(I) : ""; !Text.empty())
        OS << "  ; " << Text;
      OS << '\n';
    }
  }
  OS << "}\n";
}

static void printObject(const Object &O, raw_ostream &OS) {
  OS << (O.IsConstant ? "constant @" : "object @") << spellName(O.getName())
     << ": " << O.Size << ", " << O.Alignment;
  if (O.Bytes)
    OS << " = " << quoted(O.Bytes->rtrim('\0'));
  for (const Object::Reference &R : O.References) {
    OS << ", [" << R.At << ": @" << spellName(R.To->getName());
    OS << (R.Offset ? " + " + std::to_string(R.Offset) : "") << ']';
  }
  OS << '\n';
}

void Instruction::dump() const {
  FunctionPrinter(Parent->getFunction()).printInstruction(*this, llvm::errs());
  llvm::errs() << '\n';
}

void Function::dump() const {
  FunctionPrinter(*this).print(llvm::errs(), nullptr);
}

void Module::dump() const { printModule(*this, llvm::errs()); }

std::vector<std::string> ts::getBlockLabels(const Function &F) {
  FunctionPrinter Printer(F);
  std::vector<std::string> Labels;
  for (const BasicBlock *Block : F.blocks())
    Labels.push_back(Printer.getLabel(Block).str());
  return Labels;
}

std::string ts::toText(const Module &M) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printModule(M, OS);
  return Text;
}

void ts::printModule(const Module &M, raw_ostream &OS) {
  printAnnotated(M, OS, nullptr);
}

void ts::printAnnotated(const Module &M, raw_ostream &OS, Annotator Comment) {
  OS << "tsir " << IRFormatVersion << "\nsource " << quoted(M.getSourceName())
     << "\nentry @" << spellName(M.getEntry().getName()) << '\n';
  if (M.IsModular)
    OS << "modular\n";
  if (M.Memory)
    OS << "target " << M.Memory->PointerWidth
       << (M.Memory->IsBigEndian ? " big\n" : " little\n");
  if (M.IsOptimized)
    OS << "optimized\n";
  if (!M.globals().empty() || !M.objects().empty())
    OS << '\n';
  for (const Slot *S : M.globals()) {
    OS << (S->isShadow() ? "shadow @" : "global @") << spellName(S->getName())
       << ": " << S->getType().getName();
    if (S->Initializer)
      OS << " = " << spellConstant(S->getType(), *S->Initializer);
    OS << '\n';
  }
  for (const Object *O : M.objects())
    if (!O->Code)
      printObject(*O, OS);
  SharedIdentities Identities(M.functions());
  for (const Function *F : M.functions())
    FunctionPrinter(*F, &Identities).print(OS << '\n', Comment);
}

/// \p Text, which is printable ASCII, as one left-aligned line of a label.
static std::string dotLine(StringRef Text) {
  std::string Line;
  for (char C : Text)
    Line += C == '&'                ? "&amp;"
            : C == '"' || C == '\\' ? std::string{'\\', C}
                                    : std::string{C};
  return Line + "\\l";
}

void ts::printDot(const Module &M, raw_ostream &OS) {
  OS << "digraph ir {\n  node [shape=box, fontname=monospace];\n";
  for (auto [Number, F] : llvm::enumerate(M.functions())) {
    FunctionPrinter Printer(*F);
    std::string Node = "f" + std::to_string(Number) + "b";
    OS << "  subgraph cluster" << Number << " {\n    label=\""
       << dotLine("@" + spellName(F->getName())) << "\";\n";
    for (const BasicBlock *Block : F->blocks()) {
      OS << "    " << Node << Block->getId() << " [label=\""
         << dotLine(Printer.getLabel(Block).str() + ":");
      for (const Instruction &I : *Block) {
        if (I.is(Opcode::Result))
          continue;
        std::string Text = "  ";
        llvm::raw_string_ostream Line(Text);
        Printer.printInstruction(I, Line);
        OS << dotLine(Text);
      }
      OS << "\"];\n";
      for (auto [Index, Successor] : llvm::enumerate(Block->successors())) {
        OS << "    " << Node << Block->getId() << " -> " << Node
           << Successor->getId();
        OS << (Block->successors().size() == 1 ? ""
               : Index == 0                    ? " [label=\"true\"]"
                                               : " [label=\"false\"]")
           << ";\n";
      }
    }
    OS << "  }\n";
  }
  OS << "}\n";
}
