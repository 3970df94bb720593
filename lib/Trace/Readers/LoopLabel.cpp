//===- LoopLabel.cpp - The count in the label of a loop -------------------===//

// A label is prose. To read a count as a comment would let a log with too many
// rounds pass, so what looks like one is either understood or refused.

#include "Readers/LoopLabel.h"
#include "llvm/ADT/StringExtras.h"
#include <re2/re2.h>

using namespace ts;
using namespace ts::trace;

/// A pattern for the words that count rounds.
static std::string getRoundsPattern() {
  return R"((?:times?|x|attempts?|tries|retries|rounds?|iterations?)\b)";
}

/// In lower case, with digits for small numbers, and without rates or
/// durations.
static std::string normalizeLabel(StringRef Label) {
  static constexpr const char *Numbers[] = {"one",  "two", "three", "four",
                                            "five", "six", "seven", "eight",
                                            "nine", "ten"};
  static const RE2 Twice(R"(\btwice\b)"),
      Once(R"(\b(most|least|exactly) once\b)"), OrMore(R"((\d+) or more\b)"),
      Rate(
          R"([\d.]+ ?(?:times?|x) ?(?:/|(?:an?|per|each|every) )|)"
          R"((?:[\d.]+ ?(?:-|to) ?)?[\d.]+ ?)"
          R"((?:m?s|(?:milli)?sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?|days?)\b)");
  std::string Text = Label.lower();
  RE2::GlobalReplace(&Text, Twice, "2 times");
  RE2::GlobalReplace(&Text, Once, R"(\1 1 time)");
  for (auto [Index, Word] : llvm::enumerate(Numbers))
    if (StringRef(Text).contains(Word))
      RE2::GlobalReplace(&Text, "\\b" + std::string(Word) + "\\b",
                         std::to_string(Index + 1));
  RE2::GlobalReplace(&Text, OrMore, R"(at least \1)");
  RE2::GlobalReplace(&Text, Rate, "period ");
  return StringRef(Text).trim("()[]:. ").str();
}

/// Takes each bound such as `at most 3` or `max retries = 3` out of \p Text.
static RoundCount takeBounds(std::string &Text) {
  static const RE2 Bound(
      R"(\b(exactly|at least|min(?:imum)?|at most|up ?to|no more than|)"
      R"(max(?:imum)?)(?:\.| of)?[ _]?(?:)" +
      getRoundsPattern() + R"()? ?[:=]? ?(\d{1,9}) ?(?:)" + getRoundsPattern() +
      R"(|$|[)\]]|[,;:.] |(?:and|but|or|until|while|with)\b))");
  // In a label that says no more than `up to 3 redirects`, those are rounds.
  static const RE2 Noun(R"(^((?:exactly|at \w+|up to|max\.?) \d+) [a-z]+$)");
  RE2::Replace(&Text, Noun, R"(\1)");
  RoundCount Count;
  std::string Word;
  for (unsigned Number; RE2::PartialMatch(Text, Bound, &Word, &Number);
       RE2::Replace(&Text, Bound, " ")) {
    bool IsLower = Word == "at least" || Word.starts_with("min");
    if (IsLower || Word == "exactly")
      Count.Least = std::max(Count.Least, Number);
    if (!IsLower)
      Count.Most = std::min(Count.Most.value_or(Number), Number);
  }
  return Count;
}

std::optional<RoundCount> trace::readLoopLabel(StringRef Label) {
  constexpr size_t LongestLabel = 1000;
  static const RE2 Range(
      R"((\d{1,9}) ?(?:\.\.|,|-|to) ?(0|[1-9]\d{0,8}|[*n]) ?(?:)" +
      getRoundsPattern() + ")?"),
      Fixed(R"((?:repeat )?x? ?(\d{1,9}) ?(?:times?|x|rounds?|iterations?)?)"),
      Attempts(R"((?:re)?try x? ?(\d{1,9}) ?(?:times?|x)?|)"
               R"((\d{1,9}) (?:attempts?|tries|retries))"),
      Unclear(
          R"(\b\d+ ?)" + getRoundsPattern() +
          R"(|\bx ?\d+\b|\d+ ?(?:\.\.|to) ?\d|^\d+(?: [a-z]+)?$|)"
          R"(^(?:exactly|at \w+|up to|max\.?) \d|(?:more|less|fewer) than \d+$)");
  if (Label.size() > LongestLabel)
    return std::nullopt;
  std::string Text = normalizeLabel(Label), Most, Other;
  RoundCount Count;
  if (RE2::FullMatch(Text, Range, &Count.Least, &Most)) {
    if (llvm::isDigit(Most.front()))
      Count.Most = std::stoul(Most);
    return Count;
  }
  if (RE2::FullMatch(Text, Fixed, &Count.Least))
    return RoundCount{Count.Least, Count.Least};
  // Attempts stop at the first that succeeds.
  if (RE2::FullMatch(Text, Attempts, &Most, &Other))
    return RoundCount{0, static_cast<unsigned>(std::stoul(Most + Other))};
  Count = takeBounds(Text);
  if (RE2::PartialMatch(Text, Unclear))
    return std::nullopt;
  return Count;
}
