//===- OptionParser.cpp - Read a model's option sections ------------------===//

#include "Readers/OptionParser.h"

using namespace ts;
using namespace ts::trace;

/// Reads a list of `key = value`, each key at most once. \p ParseValue gets the
/// index of the key.
static void parseSettings(Scanner &In, StringRef Separator, StringRef Closer,
                          ArrayRef<StringRef> Keys,
                          function_ref<void(unsigned)> ParseValue) {
  SmallVector<StringRef> Given(Keys.size());
  In.parseList(Separator, Closer, [&] {
    StringRef Name = In.peekName();
    std::optional<unsigned> Key = In.expectOneOf(Keys);
    if (!Key)
      return;
    if (StringRef Earlier = std::exchange(Given[*Key], Name); !Earlier.empty())
      In.repeated(Name, quote(Name) + " is given twice", Earlier);
    In.expect("=");
    ParseValue(*Key);
  });
}

static void parseFilters(Scanner &In, SearchOptions &Options) {
  std::optional<uint64_t> *Filters[] = {&Options.MaxDepth, &Options.MaxRounds,
                                        &Options.MaxStates};
  In.expect("[");
  parseSettings(In, ",", "]",
                {"max_depth", "max_loop_depth", "max_node_number"},
                [&](unsigned Key) { *Filters[Key] = In.expectCount(); });
}

static void parsePriorities(Scanner &In, SearchOptions &Options) {
  int64_t *Weights[] = {&Options.SendPriority, &Options.ReceivePriority,
                        &Options.LoopPriority};
  In.expect("[");
  parseSettings(
      In, ",", "]", {"emission", "reception", "loop"}, [&](unsigned Key) {
        int64_t Sign = In.accept("-") ? -1 : 1;
        // Two weights must add up without overflow.
        *Weights[Key] =
            Sign * std::min<uint64_t>(In.expectCount(), INT64_MAX / 2);
      });
}

static void parseLoggers(Scanner &In, SearchOptions &Options) {
  static constexpr StringRef Formats[] = {"png", "svg"};
  In.expect("[");
  In.parseList(",", "]", [&] {
    if (!In.acceptWord("graphic"))
      In.expected("'graphic'");
    StringRef Format =
        Formats[In.accept("=") ? In.expectOneOf(Formats).value_or(0) : 0];
    if (!llvm::is_contained(Options.Pictures, Format))
      Options.Pictures.push_back(Format);
  });
}

SearchOptions trace::parseOptions(Scanner &In, bool IsForAnalysis) {
  enum { Strategy, Temporality, Filters, Priorities, Loggers, Goal };
  static constexpr StringRef Keys[] = {"strategy", "temporality",
                                       "filters",  "frontier_priorities",
                                       "loggers",  "goal"};
  SearchOptions Options;
  parseSettings(In, ";", "}", ArrayRef(Keys).drop_back(!IsForAnalysis),
                [&](unsigned Key) {
                  switch (Key) {
                  case Strategy:
                    Options.IsDepthFirst = In.expectOneOf({"BFS", "DFS"}) == 1U;
                    break;
                  case Temporality:
                    Options.IsTimed =
                        In.expectOneOf({"timed", "untimed"}) == 0U;
                    break;
                  case Filters:
                    return parseFilters(In, Options);
                  case Priorities:
                    return parsePriorities(In, Options);
                  case Loggers:
                    return parseLoggers(In, Options);
                  default:
                    if (In.expectOneOf({"Pass", "WeakPass"}) == 1U)
                      Options.Goal = Verdict::WeakPass;
                  }
                });
  return Options;
}
