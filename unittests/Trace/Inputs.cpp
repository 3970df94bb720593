//===- Inputs.cpp - Models and logs for tests -----------------------------===//

#include "Inputs.h"
#include "ts/Trace/Generator.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::trace;

std::unique_ptr<Model> trace::readModel(const std::string &Text) {
  llvm::ExitOnError Check(Text + "\n");
  return Check(parseModel(Check(SourceFile::create("model", Text))));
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

  std::string expand(StringRef Pattern, unsigned Depth) {
    std::string Text;
    while (!Pattern.empty()) {
      auto [Before, After] = Pattern.split('%');
      Text += Before;
      if (!After.empty())
        Text += expand(choose(After.front(), Depth),
                       Depth + (After.front() == 'T'));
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

static std::vector<Entry> makeRun(Random &Dice, const Model &M) {
  std::optional<Generated> Run;
  for (unsigned Length = Dice.between(3, 9); !Run; Length /= 2)
    Run = generate(M, {Length, Dice.next(), /*SingleLog=*/true});
  // Small whole numbers make ties and equal values likely.
  std::vector<Entry> Entries;
  for (const Event &E : readTrace(Run->Text, M).Events) {
    int64_t Value =
        E.Arguments.empty() ? 0 : E.Arguments[0].Number.floor().getSmall();
    Entries.push_back({E, std::abs(Value) > 6 ? Value % 2 : Value,
                       E.Instant.floor().getSmall()});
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
