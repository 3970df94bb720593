//===- Inputs.cpp - Models and logs for tests -----------------------------===//

#include "Inputs.h"
#include "NaiveSemantics.h"
#include "ts/Trace/Generator.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace ts;
using namespace ts::trace;

Random trace::makeDice() {
  return Random(GTEST_FLAG_GET(shuffle)
                    ? testing::UnitTest::GetInstance()->random_seed()
                    : 0);
}

std::unique_ptr<Model> trace::readModel(const std::string &Text,
                                        Notation WrittenIn) {
  llvm::ExitOnError Check(Text + "\n");
  SourceFile Source = Check(SourceFile::create("model", Text));
  if (WrittenIn == Notation::Diagram)
    return Check(parseMermaid(Source, /*IsMarkdown=*/false));
  if (WrittenIn == Notation::HibouLabel)
    return Check(parseLabelModel(std::move(Source), std::nullopt));
  return Check(parseModel(std::move(Source)));
}

MultiTrace trace::readTrace(const std::string &Text, const Model &M) {
  llvm::ExitOnError Check(Text + "\n");
  return Check(parseMultiTrace(Check(SourceFile::create("trace", Text)), M));
}

namespace {
/// Expands a small grammar, in which each capital letter after `%` is a rule.
class ModelWriter {
public:
  ModelWriter(Random &Dice, bool HasData)
      : Dice(Dice), HasData(HasData), NumLifelines(Dice.between(2, 4)) {}

  bool HasJointSteps = false;

  std::string expand(StringRef Pattern, unsigned Depth) {
    std::string Text;
    while (!Pattern.empty()) {
      auto [Before, After] = Pattern.split('%');
      Text += Before;
      if (!After.empty())
        Text += expand(choose(After.front(), Depth),
                       Depth + StringRef("TIS").contains(After.front()));
      Pattern = After.substr(1);
    }
    return Text;
  }

private:
  StringRef oneOf(ArrayRef<StringRef> Choices) { return Dice.pick(Choices); }

  StringRef choose(char Rule, unsigned Depth) {
    static constexpr StringRef Lifelines[] = {"a", "b", "c", "d"};
    switch (Rule) {
    case 'D':
      return StringRef("a;b;c;d").take_front(2 * NumLifelines);
    case 'L':
      return oneOf(ArrayRef(Lifelines).take_front(NumLifelines));
    case 'T':
      if (Depth >= 4 || (Depth >= 2 && Dice.oneIn(3)))
        return oneOf({"%P--%M->%P", "%P--%M->%P", "%P--%M->%P", "%P--%M->|",
                      "%P--%M->|", "%M->%P", "%P--%M->(%P,%P)", "o"});
      return oneOf({"@seq(%T,%T)", "@seq(%T,%T,%T)", "@strict(%T,%T)",
                    "@par(%T,%T)", "@alt(%T,%T)", "@alt(%T,%T)", "@loopH(%T)",
                    "@loopH(%T)", "@loopX(%T)", "@loopP(%T)",
                    "@scope{x,t}(%T)"});
    case 'I':
      if (Depth >= 3 || (Depth >= 1 && Dice.oneIn(4)))
        return HasJointSteps && Dice.oneIn(3)
                   ? oneOf({"%L--<synch>%N->%L", "<synch>%N->(%L,%L)"})
                   : oneOf({"%L--%N->%L", "%L--%N->%L", "%L--%N->%L",
                            "%L--%N->|", "%N->%L", "%L--%N->(%L,%L)",
                            "%N->(%L,%L)", "o"});
      if (HasJointSteps && Dice.oneIn(10))
        return oneOf({"sync(%L!%N)(%I,%I)", "sync{%L?%N,%L!%N}(%I,%I)"});
      return oneOf({"seq(%I,%I)", "seq(%I,%I,%I)", "strict(%I,%I)",
                    "par(%I,%I)", "alt(%I,%I)", "alt(%I,%I)",
                    "coreg(%L)(%I,%I)", "loopW(%I)", "loopW(%I)", "loopS(%I)",
                    "loopH(%I)", "loopP(%I)"});
    case 'N':
      return oneOf({"m", "n"});
    case 'S':
      if (Depth >= 3 || (Depth >= 1 && Dice.oneIn(3)))
        return oneOf({"%L->>%L:m;", "%L->>%L:v(x);", "%L->>%L:v(x);",
                      "%L->>%L:v(y);", "%L->>%L:v(1);"});
      return oneOf({"%S%S", "%S%S", "loop;%S end;", "loop;%S%S end;",
                    "alt;%S else;%S end;", "opt;%S end;",
                    "par;%S and;%S end;"});
    case 'M':
      return HasData ? oneOf({"m", "v(#)", "v(%E)"})
                     : oneOf({"m", "m", "n", "v(#)"});
    case 'P':
      return HasData ? oneOf({"%L", "%L", "%B%L", "%L%B"}) : "%L";
    case 'B':
      return oneOf({"[%G]", "[%G]", "[%G \\/ %G]", "{x:=%E}", "{y:=%E}",
                    "{x:=#}", "{reset t}", "{f:=!f}", "{r:=r+%E}"});
    case 'G':
      return oneOf({"%E<%E", "%E<=%E", "%E=%E", "%E!=%E", "t<2", "t>=1", "f",
                    "!f", "s=\"k\"", "s!=\"k\"", "2*r>%E", "r/2=%E"});
    case 'E':
      return oneOf(
          {"0", "1", "2", "x", "x", "y", "x+1", "x+y", "2*x-y", "-y", "x/2"});
    case 'O':
      return oneOf({"", "", "", "", "", "goal=WeakPass", "temporality=timed",
                    "temporality=timed", "filters=[max_loop_depth=2]",
                    "filters=[max_depth=4]"});
    default:
      return oneOf({"timed", "untimed"});
    }
  }

  Random &Dice;
  bool HasData;
  unsigned NumLifelines;
};

struct Entry {
  Label Name;
  int64_t Value, Instant;
};
} // namespace

std::string trace::makeRandomModel(Random &Dice, bool HasData) {
  return ModelWriter(Dice, HasData)
      .expand("@analyze_option{%O} @explore_option{temporality=%X; "
              "filters=[max_depth=3, max_loop_depth=2]}\n"
              "@lifeline{%D} @message{m;n;v(Integer)} @init{a.x=1; b.y=#}\n"
              "@variable{x:Integer; y:Integer; r:Float; f:Bool; s:String; "
              "t:Clock}\n%T\n",
              0);
}

std::string trace::makeRandomLabelModel(Random &Dice, bool HasJointSteps) {
  ModelWriter Writer(Dice, /*HasData=*/false);
  Writer.HasJointSteps = HasJointSteps;
  return Writer.expand("@lifeline{%D} @message{m;n}\n%I\n", 0);
}

std::string trace::makeRandomDiagram(Random &Dice) {
  return ModelWriter(Dice, /*HasData=*/false)
      .expand("sequenceDiagram\n%S\n", 0);
}

static std::vector<Entry> makeRun(Random &Dice, const Model &M) {
  std::optional<Generated> Run;
  for (unsigned Length = Dice.between(3, 9); !Run; Length /= 2)
    Run = generate(M, {Length, Dice.next(), /*SingleLog=*/true});
  // Small whole numbers make ties and equal values likely.
  std::vector<Entry> Entries;
  MultiTrace Trace = readTrace(Run->Text, M);
  for (auto [Index, E] : llvm::enumerate(Trace.Events)) {
    int64_t Value = E.Arguments.empty()
                        ? 0
                        : Rational::parse(E.Arguments[0])->floor().getSmall();
    Entries.push_back({E, std::abs(Value) > 6 ? Value % 2 : Value,
                       Trace.getInstant(Index).floor().getSmall()});
  }
  return Entries;
}

static void mutate(Random &Dice, const Model &M, std::vector<Entry> &Entries) {
  auto Chosen = Entries.begin() + Dice.below(Entries.size());
  switch (Dice.below(6)) {
  case 0:
    Entries.erase(Chosen);
    break;
  case 1:
    std::swap(Chosen->Name, Entries[Dice.below(Entries.size())].Name);
    break;
  case 2:
    Chosen->Name = Dice.pick(M.Labels);
    break;
  case 3:
    Entries.insert(Chosen, {Dice.pick(M.Labels), 0, Chosen->Instant});
    break;
  default:
    Chosen->Value += 1;
    Chosen->Instant += Dice.between(-1, 2);
  }
}

std::string trace::makeRandomTrace(Random &Dice, const Model &M) {
  std::vector<Entry> Entries = makeRun(Dice, M);
  for (unsigned Faults = Dice.below(3); Faults && !Entries.empty(); --Faults)
    mutate(Dice, M, Entries);

  unsigned NumLifelines = M.Lifelines.size();
  std::vector<std::vector<std::string>> Groups(NumLifelines),
      Logs(NumLifelines);
  std::vector<unsigned> LogOf;
  for (unsigned Lifeline = 0; Lifeline < NumLifelines; ++Lifeline) {
    // An idle lifeline with a log of its own would turn most Fails into Inconc.
    bool IsIdle = llvm::none_of(
        Entries, [&](const Entry &E) { return E.Name.Lifeline == Lifeline; });
    LogOf.push_back(!Entries.empty() && IsIdle != Dice.oneIn(6)
                        ? Dice.pick(Entries).Name.Lifeline
                        : Lifeline);
    Groups[LogOf.back()].push_back(M.Lifelines[Lifeline].Name.str());
  }
  std::vector<int64_t> Last(NumLifelines);
  for (auto [Name, Value, Instant] : Entries) {
    int64_t Delay = std::max<int64_t>(0, Instant - Last[Name.Lifeline]);
    Last[Name.Lifeline] += Delay;
    Logs[LogOf[Name.Lifeline]].push_back(
        "[" + std::to_string(Delay) + "]" + M.spell(Name) +
        (M.Messages[Name.Message].Parameters.empty()
             ? ""
             : "(" + std::to_string(Value) + ")"));
  }
  std::string Text = "{";
  for (auto [Group, Events] : llvm::zip(Groups, Logs))
    if (!Group.empty())
      Text +=
          "[" + llvm::join(Group, ",") + "]" + llvm::join(Events, ".") + ";";
  return Text + "}";
}

std::string trace::makeRandomCutTrace(Random &Dice, const Model &M) {
  std::vector<std::vector<Label>> Run =
      walkNaively(M, Dice, Dice.between(3, 9));
  if (!Run.empty() && Dice.oneIn(3))
    std::swap(Run[Dice.below(Run.size())], Run[Dice.below(Run.size())]);
  if (!Run.empty() && Dice.oneIn(3))
    Run.insert(Run.begin() + Dice.below(Run.size()),
               {Dice.pick(ArrayRef(M.Labels).drop_front())});

  unsigned NumLifelines = M.Lifelines.size();
  bool AreGrouped = Dice.oneIn(2), CutsEnds = !Dice.oneIn(4),
       CutsStarts = Dice.oneIn(2);
  std::vector<std::vector<unsigned>> Groups(NumLifelines);
  for (unsigned Lifeline = 0; Lifeline < NumLifelines; ++Lifeline)
    Groups[AreGrouped ? Dice.below(NumLifelines) : Lifeline].push_back(
        Lifeline);
  std::string Text = "{";
  for (const std::vector<unsigned> &Group : Groups) {
    std::vector<std::string> Names, Events;
    for (unsigned Lifeline : Group)
      Names.push_back(M.Lifelines[Lifeline].Name.str());
    for (const std::vector<Label> &Step : Run) {
      std::vector<std::string> Part;
      for (Label L : Step)
        if (llvm::is_contained(Group, L.Lifeline))
          Part.push_back(M.spell(L) + (M.Messages[L.Message].Parameters.empty()
                                           ? ""
                                       : Dice.oneIn(5) ? "(2)"
                                                       : "(1)"));
      if (!Part.empty())
        Events.push_back(Part.size() == 1 ? Part[0]
                                          : "{" + llvm::join(Part, ",") + "}");
    }
    if (CutsEnds && Dice.oneIn(2))
      Events.resize(Dice.below(Events.size() + 1));
    if (CutsStarts && Dice.oneIn(2))
      Events.erase(Events.begin(),
                   Events.begin() + Dice.below(Events.size() + 1));
    if (!Group.empty())
      Text +=
          "[" + llvm::join(Names, ",") + "]" + llvm::join(Events, ".") + ";";
  }
  return Text + "}";
}
