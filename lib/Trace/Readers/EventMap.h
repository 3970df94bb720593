//===- EventMap.h - The rules that turn lines into events -------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_EVENTMAP_H
#define TS_LIB_TRACE_READERS_EVENTMAP_H

#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <re2/re2.h>

namespace ts::trace {
/// A `-map` file. A slot holds what one line has for a name.
struct EventMap {
  /// A field of a JSON line, unless the rule's pattern has a group of its name.
  struct Slot {
    unsigned Field = 0;
    std::optional<unsigned> Group;
  };
  /// Text with values put in: each piece is a text, and then perhaps a value.
  using Template = SmallVector<std::pair<std::string, std::optional<Slot>>, 1>;
  /// A field, and the values of which it must have one. Nothing stands for
  /// null.
  using Condition =
      std::pair<unsigned, SmallVector<std::optional<std::string>, 1>>;

  struct EventTemplate {
    Template Lifeline, Message;
    bool IsSend = false;
    std::vector<Template> Arguments;
  };

  struct Rule {
    /// Whether it is for JSON lines only.
    bool HasMatch = false;
    std::vector<Condition> Conditions;
    std::unique_ptr<RE2> Pattern;
    SmallVector<EventTemplate, 1> Events;
    /// The fields that those are made from.
    SmallVector<unsigned> Needed;
    std::optional<Slot> Time;
    SourceLoc Loc;
  };

  static Expected<EventMap> parse(const SourceFile &Source);

  std::string Name;
  std::vector<Rule> Rules;
  /// The fields that the rules name, each with its number, and the other way.
  llvm::StringMap<unsigned> Fields;
  std::vector<std::string> FieldNames;
  /// The objects that those lie in: `a` and `a.b` for `a.b.c`.
  llvm::StringSet<> Parents;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_EVENTMAP_H
