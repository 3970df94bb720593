//===- Drawing.cpp - The pair graph in DOT --------------------------------===//

#include "Interactive/Guidance.h"
#include "ts/Support/Text.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

static void printLabelLine(StringRef Text, raw_ostream &OS) {
  for (char C : printable(Text))
    OS << (C == '"' || C == '\\' ? "\\" : "") << C << (C == '&' ? "amp;" : "");
  OS << "\\l";
}

std::string equiv::drawGraph(PairGraph &Graph) {
  constexpr size_t MaxFacts = 16;
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << "digraph pairs {\n  node [shape=box, fontname=monospace];\n";
  for (const Node &N : Graph.Nodes) {
    if (N.Known.isEmpty())
      continue;
    OS << "  n" << N.Number << " [label=\"";
    printLabelLine(Graph.describe(N), OS);
    std::vector<Term> Known = N.Known.get().getFacts(Graph.Terms);
    if (!N.Where.In.IsProgram || !N.Where.hasEnded())
      for (Term T : ArrayRef(Known).take_front(MaxFacts))
        printLabelLine("  " + Graph.P.format(T, N.Where.IsEntry), OS);
    for (const Fact &F : N.Where.Facts)
      printLabelLine("given " + Graph.P.format(F.Holds, N.Where.IsEntry), OS);
    if (N.Problem)
      printLabelLine(N.Problem->Reason, OS);
    OS << (N.Problem ? "\", color=red];\n" : "\"];\n");
    for (const Node *Next : N.Successors)
      if (!Next->Known.isEmpty())
        OS << "  n" << N.Number << " -> n" << Next->Number
           << (N.Where.Moves[Original] == N.Where.Moves[Patched]
                   ? ";\n"
                   : " [style=dashed];\n");
  }
  return Text + "}\n";
}
