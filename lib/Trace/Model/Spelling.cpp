//===- Spelling.cpp - Terms and actions in the syntax of models -----------===//

#include "Model/Spelling.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::trace;

std::string trace::squeeze(StringRef Text) {
  std::string Result;
  bool IsInString = false;
  for (char C : Text) {
    IsInString ^= C == '"';
    if (IsInString || !llvm::isSpace(C))
      Result += C;
    else if (!Result.ends_with(' '))
      Result += ' ';
  }
  return Result;
}

std::vector<std::string> trace::spellBlocks(ArrayRef<Statement> Statements) {
  std::vector<std::string> Blocks;
  for (const Statement &S : Statements)
    Blocks.push_back(S.Assigned ? "{" + squeeze(S.Text) + "}"
                                : "[" + squeeze(S.Text) + "]");
  return Blocks;
}

std::string trace::spellText(StringRef Text, Type Ty) {
  bool IsString =
      Ty == Type::String || (Ty == Type::Any && !Rational::parse(Text));
  return IsString ? '"' + Text.str() + '"' : Text.str();
}

std::string trace::parenthesize(ArrayRef<std::string> Arguments) {
  return Arguments.empty() ? "" : "(" + llvm::join(Arguments, ", ") + ")";
}

static std::string spellWrittenArguments(const Action &A) {
  SmallVector<std::string> Arguments;
  for (const Expr &Argument : A.Arguments)
    Arguments.push_back(squeeze(Argument.Text));
  return parenthesize(Arguments);
}

std::string trace::spellCall(const Model &M, const Action &A) {
  return M.Messages[A.Message].Name.str() + spellWrittenArguments(A);
}

std::string trace::spellAction(const Model &M, const Algebra &Values,
                               const Action &A, List<Term> Arguments) {
  if (A.IsSynchronous) {
    std::string Set = "{" + M.spell(A);
    for (const Action *Partner : A.Deliveries)
      Set += ", " + M.spell(*Partner);
    return Set + "}";
  }
  if (Arguments.empty())
    return M.spell(A) + spellWrittenArguments(A);
  SmallVector<std::string> Spelled;
  for (auto [Value, Parameter] :
       llvm::zip_equal(Arguments.items(), M.Messages[A.Message].Parameters))
    Spelled.push_back(Values.print(Value, Parameter.Ty));
  return M.spell(A) + parenthesize(Spelled);
}

std::string trace::spellVariable(const Model &M, unsigned Variable,
                                 unsigned Instance) {
  return M.Variables[Variable].Name.str() +
         (Instance ? "_" + std::to_string(Instance) : "");
}

static std::string spellLeaf(const Model &M, const Algebra &Values,
                             Interaction Leaf) {
  auto WithBlocks = [](const Action &A, const std::string &Middle) {
    return llvm::join(spellBlocks(A.Preamble), "") + Middle +
           llvm::join(spellBlocks(A.Postamble), "");
  };
  const Action &A = *Leaf->getAction();
  std::string Text = WithBlocks(A, spellAction(M, Values, A, Leaf->Cells[0]));
  if (A.IsSynchronous)
    return Text;
  llvm::ListSeparator Comma;
  Text += A.Deliveries.empty() ? "" : " -> ";
  for (const Action *Delivery : A.Deliveries)
    Text += StringRef(Comma).str() +
            WithBlocks(*Delivery, M.Lifelines[Delivery->Lifeline].Name.str());
  return Text;
}

static std::string spellHead(const Model &M, const Algebra &Values,
                             Interaction I) {
  if (!I->Left)
    return I->isEmpty() ? "o" : spellLeaf(M, Values, I);
  if (!I->Scope)
    return getName(I->Kind).str();
  SmallVector<std::string> Names;
  for (unsigned Variable : I->Scope->Variables)
    Names.push_back(spellVariable(M, Variable, I->Instance));
  return (I->Instance ? "with {" : "scope {") + llvm::join(Names, ", ") + "}";
}

std::vector<std::string> trace::spellTerm(const Model &M, const Algebra &Values,
                                          Interaction Root, size_t MaxLines) {
  std::vector<std::string> Lines;
  SmallVector<std::pair<Interaction, unsigned>> Pending{{Root, 0}};
  while (!Pending.empty() && Lines.size() < MaxLines) {
    auto [I, Indent] = Pending.pop_back_val();
    Lines.push_back(std::string(Indent, ' ') + spellHead(M, Values, I));
    for (Interaction Operand : {I->Right, I->Left})
      if (Operand)
        Pending.emplace_back(Operand, Indent + 2);
  }
  if (!Pending.empty())
    Lines.emplace_back("...");
  return Lines;
}
