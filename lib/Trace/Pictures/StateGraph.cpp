//===- StateGraph.cpp - The tree of states, for Graphviz ------------------===//

#include "Model/Spelling.h"
#include "Search/TreeSearch.h"
#include "ts/Support/Text.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::trace;

static constexpr size_t MaxLinesPerPart = 40, MaxLineBytes = 200,
                        MaxEventsPerLog = 6;

namespace {
using Lines = std::vector<std::string>;

class GraphWriter : public TreeObserver {
public:
  GraphWriter(Semantics &Rules, const MultiTrace *Trace, raw_ostream &OS)
      : Rules(Rules), M(Rules.M), Trace(Trace), OS(OS) {}

  void addState(const Visit &V, const Move *Taken, List<Term> Arguments,
                std::optional<Verdict> Local) override;
  void addDeadEnd(const Visit &From, const Move &Tried, unsigned Event,
                  StringRef Cause) override;

private:
  void describeCells(const State &S, Store Cells, Interaction Scope,
                     Lines &Out);
  void describeScopes(const State &S, Interaction I, Lines &Out);
  Lines describe(const State &S);
  unsigned writeNode(const Lines &Text, StringRef Style);
  unsigned writeEnd(StringRef Name, StringRef Color);
  void writeEdge(const Visit &From, unsigned To, const Move &Taken,
                 List<Term> Arguments, unsigned Event);

  Semantics &Rules;
  const Model &M;
  const MultiTrace *Trace;
  raw_ostream &OS;
  llvm::DenseMap<const Visit *, unsigned> Ids;
  unsigned NumNodes = 0;
};
} // namespace

/// A DOT string in which nothing of \p Text is an escape or an entity.
static std::string quoteLines(const Lines &Text) {
  std::string Quoted = "\"";
  for (StringRef Line : Text) {
    for (char C : printable(Line.take_front(MaxLineBytes)))
      Quoted += C == '&'                ? "&amp;"
                : C == '"' || C == '\\' ? std::string{'\\', C}
                                        : std::string{C};
    Quoted += Line.size() > MaxLineBytes ? "...\\l" : "\\l";
  }
  return Quoted + '"';
}

/// \p Scope is null for the global cells.
void GraphWriter::describeCells(const State &S, Store Cells, Interaction Scope,
                                Lines &Out) {
  for (auto [Lifeline, Row] : llvm::enumerate(Cells))
    for (auto [Slot, Cell] : llvm::enumerate(Row)) {
      if (!Cell)
        continue;
      unsigned Variable = Scope ? Scope->Scope->Variables[Slot] : Slot;
      Type Ty = M.Variables[Variable].Ty;
      Term Value =
          Ty == Type::Clock ? Rules.Values.apply(Op::Sub, S.Now, Cell) : Cell;
      Out.push_back(M.Lifelines[Lifeline].Name.str() + "." +
                    spellVariable(M, Variable, Scope ? Scope->Instance : 0) +
                    " = " + Rules.Values.print(Value, Ty));
    }
}

void GraphWriter::describeScopes(const State &S, Interaction I, Lines &Out) {
  // What is under a loop has not been opened.
  if (!I || isLoop(I->Kind))
    return;
  if (I->Scope)
    describeCells(S, I->Cells, I, Out);
  describeScopes(S, I->Left, Out);
  describeScopes(S, I->Right, Out);
}

Lines GraphWriter::describe(const State &S) {
  Lines Path, Cells, Unread;
  for (Term Conjunct : S.Path)
    Path.push_back((Path.empty() ? "π: " : " ∧ ") +
                   Rules.Values.print(Conjunct, Type::Bool));
  if (Path.empty())
    Path.emplace_back("π: ⊤");
  if (S.Now != Rules.Values.getReal(0))
    Cells.push_back("now = " + Rules.Values.print(S.Now, Type::Float));
  describeCells(S, S.Globals, nullptr, Cells);
  describeScopes(S, S.Rest, Cells);
  for (auto [Log, Next] : llvm::enumerate(S.Unread)) {
    unsigned End = Trace->Logs[Log].End;
    std::string &Line =
        Unread.emplace_back(Next == End ? "unread: none" : "unread: ");
    for (unsigned Index = Next;
         Index < std::min<size_t>(End, Next + MaxEventsPerLog); ++Index)
      Line += (Index == Next ? "" : ".") + Trace->spell(M, Index);
    Line += End - Next > MaxEventsPerLog ? "..." : "";
  }

  Lines All = spellTerm(M, Rules.Values, S.Rest, MaxLinesPerPart);
  for (ArrayRef<std::string> Part :
       {ArrayRef(Path), ArrayRef(Cells), ArrayRef(Unread)}) {
    if (!Part.empty())
      All.emplace_back();
    llvm::append_range(All, Part.take_front(MaxLinesPerPart));
    if (Part.size() > MaxLinesPerPart)
      All.emplace_back("...");
  }
  return All;
}

unsigned GraphWriter::writeNode(const Lines &Text, StringRef Style) {
  OS << "  n" << NumNodes << " [label=" << quoteLines(Text) << Style << "];\n";
  return NumNodes++;
}

unsigned GraphWriter::writeEnd(StringRef Name, StringRef Color) {
  return writeNode(
      {Name.str()},
      (", style=\"rounded,filled\", width=0, height=0, fillcolor=" + Color)
          .str());
}

void GraphWriter::writeEdge(const Visit &From, unsigned To, const Move &Taken,
                            List<Term> Arguments, unsigned Event) {
  Lines Text{" " + spellAction(M, Rules.Values, Taken.getAction(), Arguments) +
             "@p" + Taken.getPosition(From.Reached.Rest)};
  if (Trace)
    Text.push_back(" reads " + Trace->spell(M, Event));
  OS << "  n" << Ids[&From] << " -> n" << To << " [label=" << quoteLines(Text)
     << "];\n";
}

void GraphWriter::addState(const Visit &V, const Move *Taken,
                           List<Term> Arguments, std::optional<Verdict> Local) {
  static constexpr std::pair<StringRef, StringRef> LocalVerdicts[] = {
      {"Out", "salmon"},
      {"LackObs", "khaki"},
      {"TooShort", "lightblue"},
      {"Cov", "palegreen"}};
  unsigned Id = Ids[&V] = writeNode(describe(V.Reached), "");
  if (Taken)
    writeEdge(*V.Parent, Id, *Taken, Arguments, V.Event);
  if (!Local)
    return;
  auto [Name, Color] = LocalVerdicts[static_cast<int>(*Local)];
  unsigned End = writeEnd(Name, Color);
  OS << "  n" << Id << " -> n" << End << ";\n";
}

void GraphWriter::addDeadEnd(const Visit &From, const Move &Tried,
                             unsigned Event, StringRef Cause) {
  writeEdge(From, writeEnd(Cause, Cause == "UNSAT" ? "salmon" : "lightgray"),
            Tried, Tried.Leaf->Cells[0], Event);
}

std::string trace::graphStates(const Model &M, const MultiTrace *Trace,
                               Deadline Limit) {
  SearchOptions Options = Trace ? M.Analyze : getExploreOptions(M);
  Semantics Rules(
      M, {.IsTimed = Options.IsTimed, .KeepsHistory = true, .Limit = Limit});
  std::optional<Matcher> Logs;
  if (Trace)
    Logs.emplace(Rules, *Trace);

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << "digraph states {\n"
        "  node [shape=box, fontname=monospace, fontsize=10];\n"
        "  edge [fontname=monospace, fontsize=10];\n";
  GraphWriter Writer(Rules, Trace, OS);
  Findings Found;
  TreeSearch Search(Rules, Logs ? &*Logs : nullptr,
                    {.Search = Options,
                     .Limit = Limit,
                     .MaxSteps = MaxPicturedSteps,
                     .Observer = &Writer},
                    Found);
  if (!Search.run() || Search.getCounts().HasTimedOut)
    OS << "  label=\"only the start of the search is shown\";\n";
  OS << "}\n";
  return Text;
}
