//===- State.h - The variables that scripts share ---------------*- C++ -*-===//
#ifndef TS_DRIVER_STATE_H
#define TS_DRIVER_STATE_H

#include "ts/Support/JSON.h"
#include "ts/Support/SourceFile.h"
#include <map>

namespace ts {
struct State {
  static constexpr int FormatVersion = 1;
  struct Variable {
    BigInt Value;
    bool IsTainted = false;

    friend bool operator==(const Variable &, const Variable &) = default;
  };

  /// A variable that does not say whether it is tainted is so if its name
  /// starts with \p SourcePrefix. No error shows a value. \p Source, if given,
  /// is the text of \p JSON, for the places of errors.
  static Expected<State> fromJSON(const json::Value &JSON,
                                  StringRef SourcePrefix,
                                  const SourceFile *Source = nullptr);
  static Expected<State> parse(const SourceFile &Source,
                               StringRef SourcePrefix);
  /// On one line, or with a line for each variable.
  std::string toJSON(bool OneLine) const;

  std::map<std::string, Variable, std::less<>> Variables;
};

/// A state on disk, locked against every other StateFile while this one lives.
class StateFile {
public:
  /// Waits for the lock.
  static Expected<std::unique_ptr<StateFile>> lock(StringRef Path);
  StateFile(const StateFile &) = delete;
  ~StateFile();

  /// A file that does not exist holds the empty state.
  Expected<State> read(StringRef SourcePrefix) const;
  /// Readers see the old text or the new, even after a crash.
  Error replace(StringRef Text) const;

private:
  StateFile(std::string Path, int Lock) : Path(std::move(Path)), Lock(Lock) {}

  std::string Path;
  int Lock;
};
} // namespace ts

#endif // TS_DRIVER_STATE_H
