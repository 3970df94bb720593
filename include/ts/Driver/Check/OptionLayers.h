//===- OptionLayers.h - Rules files, flags and requests ---------*- C++ -*-===//
#ifndef TS_DRIVER_CHECK_OPTIONLAYERS_H
#define TS_DRIVER_CHECK_OPTIONLAYERS_H

#include "ts/Driver/Check/Options.h"

namespace ts {
/// The three places that options come from. A request replaces what the flags
/// say, and neither can take a rule of a file away.
class OptionLayers {
public:
  explicit OptionLayers(CheckOptions Flags = {}) : Flags(std::move(Flags)) {}

  /// The rules of every file hold, each in full.
  Error addRulesFile(StringRef Path);

  /// Whether a file does, so that no request may release more than it allows.
  bool demandsNoninterference() const;

  /// The options in force, which are not parsed. Their Given keys are those
  /// of \p Request, if there is one, and otherwise those of the flags.
  Expected<CheckOptions>
  resolve(const llvm::json::Object *Request = nullptr) const;

private:
  CheckOptions Flags;
  std::optional<CheckOptions> Rules;
};
} // namespace ts

#endif // TS_DRIVER_CHECK_OPTIONLAYERS_H
