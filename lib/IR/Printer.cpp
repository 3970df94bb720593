//===- Printer.cpp - Writing .tsir and DOT --------------------------------===//

#include "ts/IR/TextFormat.h"
#include "ts/SMT/ArrayValue.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

StringRef ts::getMnemonic(Opcode Code) {
  static constexpr const char *Words[] = {
      "",      "",        "",     "phi",    "load",   "store",
      "input", "havoc",   "call", "assume", "assert", "output",
      "step",  "iterate", "br",   "br",     "ret",    "abort"};
  static_assert(std::size(Words) == static_cast<size_t>(Opcode::Abort) + 1);
  return Words[static_cast<int>(Code)];
}

bool ts::isNameCharacter(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '.' || C == '#';
}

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

class FunctionPrinter {
public:
  explicit FunctionPrinter(const Function &F);
  void print(raw_ostream &OS, Annotator Comment) const;
  void printInstruction(const Instruction &I, raw_ostream &OS) const;
  StringRef getLabel(const BasicBlock *Block) const {
    return Labels[Block->getId()];
  }

private:
  std::string spell(const Value *V, bool StatesType) const;
  SmallVector<std::string> spellOperands(const Instruction &I) const;

  const Function &F;
  std::vector<std::string> Values, Labels, Locals;
};
} // namespace

FunctionPrinter::FunctionPrinter(const Function &F)
    : F(F), Values(F.getNumIds()) {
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
  bool StatesType = I.is(Opcode::Output) ||
                    (I.is(Opcode::Apply) &&
                     (isConversion(I.getOp()) ||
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
  if (!I.getType().isVoid())
    OS << Values[I.getId()] << ": " << I.getType().getName() << " = ";
  OS << (I.is(Opcode::Apply) ? getName(I.getOp()) : getMnemonic(I.getOpcode()));
  std::string Operands = llvm::join(spellOperands(I), ", ");
  if (I.is(Opcode::Call))
    OS << " @" << spellName(I.getCallee()->getName()) << '(' << Operands << ')';
  else if (!Operands.empty())
    OS << ' ' << Operands;
}

void FunctionPrinter::print(raw_ostream &OS, Annotator Comment) const {
  OS << (F.IsMonitor ? "monitor @" : "func @") << spellName(F.getName()) << '(';
  llvm::interleaveComma(F.arguments(), OS, [&](const Argument *A) {
    OS << Values[A->getId()] << ": " << A->getType().getName();
  });
  OS << ')'
     << (F.getReturnType().isVoid() ? "" : ": " + F.getReturnType().getName())
     << " {\n";
  for (const Slot *Local : F.locals())
    OS << "  local " << Locals[Local->getIndex()] << ": "
       << Local->getType().getName() << '\n';
  for (const BasicBlock *Block : F.blocks()) {
    OS << getLabel(Block) << ":\n";
    for (const Instruction &I : *Block) {
      printInstruction(I, OS << "  ");
      if (I.getLoc().isValid())
        OS << " !" << I.getLoc().Line << ':' << I.getLoc().Column;
      if (std::string Text = Comment ? Comment(I) : ""; !Text.empty())
        OS << "  ; " << Text;
      OS << '\n';
    }
  }
  OS << "}\n";
}

void ts::printModule(const Module &M, raw_ostream &OS) {
  printAnnotated(M, OS, nullptr);
}

void ts::printAnnotated(const Module &M, raw_ostream &OS, Annotator Comment) {
  OS << "tsir " << IRFormatVersion << "\nsource " << quoted(M.getSourceName())
     << "\nentry @" << spellName(M.getEntry().getName()) << '\n';
  if (M.IsOptimized)
    OS << "optimized\n";
  if (!M.globals().empty())
    OS << '\n';
  for (const Slot *S : M.globals()) {
    OS << (S->isShadow() ? "shadow @" : "global @") << spellName(S->getName())
       << ": " << S->getType().getName();
    if (S->Initializer)
      OS << " = " << spellConstant(S->getType(), *S->Initializer);
    OS << '\n';
  }
  for (const Function *F : M.functions())
    FunctionPrinter(*F).print(OS << '\n', Comment);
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
