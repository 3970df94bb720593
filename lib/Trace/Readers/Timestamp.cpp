//===- Timestamp.cpp - The times in logs ----------------------------------===//

#include "Readers/Timestamp.h"
#include "llvm/ADT/StringExtras.h"
#include <chrono>

using namespace ts;
using namespace ts::trace;

/// Takes \p Digits digits, and then one of \p Separators if it is there.
static std::optional<unsigned> consumeField(StringRef &Text, size_t Digits,
                                            StringRef Separators) {
  unsigned Value;
  if (Text.size() < Digits || Text.take_front(Digits).getAsInteger(10, Value))
    return std::nullopt;
  Text = Text.drop_front(Digits);
  if (!Text.empty() && Separators.contains(Text.front()))
    Text = Text.drop_front();
  return Value;
}

static std::optional<Timestamp> parseDate(StringRef Text) {
  namespace chrono = std::chrono;
  std::optional<unsigned> Year = consumeField(Text, 4, "-/"),
                          Month = consumeField(Text, 2, "-/"),
                          Day = consumeField(Text, 2, "Tt "),
                          Hour = consumeField(Text, 2, ":"),
                          Minute = consumeField(Text, 2, ":"),
                          Second = consumeField(Text, 2, "");
  if (!Year || !Month || !Day || !Hour || !Minute || !Second || *Hour > 23 ||
      *Minute > 59 || *Second > 60)
    return std::nullopt;
  chrono::year_month_day Date{chrono::year(*Year), chrono::month(*Month),
                              chrono::day(*Day)};
  if (!Date.ok())
    return std::nullopt;
  int64_t Minutes =
      (int64_t(chrono::sys_days(Date).time_since_epoch().count()) * 24 +
       *Hour) *
          60 +
      *Minute;

  std::optional<Rational> Fraction = Rational();
  if (Text.consume_front(".") || Text.consume_front(",")) {
    StringRef Digits = Text.take_while(llvm::isDigit);
    Fraction = Rational::parse(("0." + Digits).str());
    Text = Text.drop_front(Digits.size());
  }
  Text = Text.ltrim();
  Timestamp::Kind Kind = Text.empty() ? Timestamp::Local : Timestamp::Absolute;
  if (bool IsAhead = Text.consume_front("+");
      IsAhead || Text.consume_front("-")) {
    std::optional<unsigned> Hours = consumeField(Text, 2, ":");
    if (!Hours)
      return std::nullopt;
    int64_t Offset = *Hours * 60 + consumeField(Text, 2, "").value_or(0);
    Minutes += IsAhead ? -Offset : Offset;
  }
  if (!Fraction ||
      !(Text.empty() || Text.equals_insensitive("Z") || Text == "UTC"))
    return std::nullopt;
  return Timestamp{Rational(Minutes * 60 + *Second) + *Fraction, Kind};
}

std::optional<Timestamp> trace::parseTimestamp(StringRef Text) {
  // The years 2001 and 2128. Another number, such as 20260105230000 or a
  // machine's uptime in nanoseconds, would get the wrong unit.
  constexpr int64_t FirstDate = 1'000'000'000, LastDate = 5 * FirstDate;
  std::optional<Rational> Number = Rational::parse(Text);
  if (!Number)
    return parseDate(Text);
  if (Number->isNegative())
    return std::nullopt;
  if (*Number < FirstDate)
    return Timestamp{*Number};
  for (int64_t PerSecond : {1, 1'000, 1'000'000, 1'000'000'000})
    if (Rational Seconds = *Number / PerSecond;
        Seconds >= FirstDate && Seconds < LastDate)
      return Timestamp{Seconds, Timestamp::Absolute};
  return std::nullopt;
}
