//===- State.h - Variables that outlast a run -------------------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_STATE_H
#define TS_DRIVER_GATE_STATE_H

#include "ts/Support/JSON.h"
#include <map>

namespace ts {
/// A whole state, or the part of one that a run names.
struct State {
  static constexpr int FormatVersion = 1;
  struct Variable {
    BigInt Value;
    bool IsTainted = false;

    friend bool operator==(const Variable &, const Variable &) = default;
  };

  /// Reads \p Text, a part of \p Source. A variable that does not say whether
  /// it is tainted is so if its name starts with one of \p SourcePrefixes. No
  /// error shows a value.
  static Expected<State> parse(const SourceFile &Source, StringRef Text,
                               ArrayRef<StringRef> SourcePrefixes);
  /// On one line, or with a line for each variable.
  std::string toJSON(bool OneLine) const;
  /// The same, or nothing if it would be too large to be read again.
  std::optional<std::string> toReadableJSON(bool OneLine) const;

  const Variable *find(StringRef Name) const {
    auto Found = Variables.find(Name);
    return Found == Variables.end() ? nullptr : &Found->second;
  }
  /// Those of \p Names that exist.
  State select(ArrayRef<std::string> Names) const;
  void update(const State &Changes);

  friend bool operator==(const State &, const State &) = default;

  std::map<std::string, Variable, std::less<>> Variables;
};
} // namespace ts

#endif // TS_DRIVER_GATE_STATE_H
