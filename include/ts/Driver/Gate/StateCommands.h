//===- StateCommands.h - The operator's view of a state ---------*- C++ -*-===//
#ifndef TS_DRIVER_GATE_STATECOMMANDS_H
#define TS_DRIVER_GATE_STATECOMMANDS_H

#include "ts/Driver/Check/Config.h"

namespace ts {
/// What ts-state does. Each command takes a database or a JSON file.
struct StateCommands {
  /// Fills \p To, which must have no variables yet.
  Error import(StringRef From, StringRef To) const;
  /// As JSON, secrets included, to a file; or, for "-", to \p Out.
  Error exportTo(StringRef From, StringRef To, raw_ostream &Out) const;
  /// Those that match \p Globs, or all.
  Error show(StringRef Path, ArrayRef<std::string> Globs, bool ShowsSecrets,
             bool AsJSON, raw_ostream &OS) const;
  /// Unless \p IsTainted says otherwise, a variable keeps its taint.
  Error set(StringRef Path, const NamedValues &Values,
            std::optional<bool> IsTainted) const;
  Error unset(StringRef Path, ArrayRef<std::string> Names) const;
  /// The entries after revision \p Since, as JSON Lines.
  Error printLog(StringRef Path, uint64_t Since, raw_ostream &OS) const;

  /// Of these, the source prefixes and the timeout count.
  CheckConfig Config;
  /// For the log.
  std::string User;
};
} // namespace ts

#endif // TS_DRIVER_GATE_STATECOMMANDS_H
