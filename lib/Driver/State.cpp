//===- State.cpp - The state as JSON --------------------------------------===//

#include "ts/Driver/State.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"

using namespace ts;

/// LLVM's parser keeps no places, so point at where \p Key is written.
static Error complain(const SourceFile *Source, StringRef Key,
                      const Twine &Message) {
  if (!Source)
    return llvm::createStringError("bad state: " + Message);
  size_t Offset = Source->getText().find(("\"" + Key + "\"").str());
  return makeError(Source->getName(),
                   Source->locate(Source->getText().data() +
                                  (Offset == StringRef::npos ? 0 : Offset)),
                   Message);
}

/// \returns what is wrong, or nothing.
static std::string readVariable(const json::Value &JSON,
                                State::Variable &Result) {
  const json::Value *Value = &JSON;
  if (const json::Object *Fields = JSON.getAsObject()) {
    Value = Fields->get("value");
    std::optional<bool> Tainted = Fields->getBoolean("tainted");
    if (!Value || Fields->size() != 1U + Tainted.has_value())
      return R"(must have a "value", and at most "tainted": true or false)";
    Result.IsTainted = Tainted.value_or(Result.IsTainted);
  }
  std::optional<BigInt> Number = readInteger(*Value);
  if (!Number)
    return "must be an integer, written as a decimal string if it is large";
  Result.Value = *Number;
  return Number->bitLength() > limits::NumberBits
             ? "is larger than the limit of " +
                   std::to_string(limits::NumberBits) + " bits"
             : "";
}

Expected<State> State::fromJSON(const json::Value &JSON, StringRef SourcePrefix,
                                const SourceFile *Source) {
  const json::Object *Top = JSON.getAsObject();
  const json::Object *Variables = Top ? Top->getObject("variables") : nullptr;
  std::optional<BigInt> Version = Top && Top->get("version")
                                      ? readInteger(*Top->get("version"))
                                      : std::nullopt;
  if (Version && Version != FormatVersion)
    return complain(Source, "version",
                    "format version " + Version->toString().substr(0, 20) +
                        " is unknown; this release reads version " +
                        Twine(FormatVersion));
  if (!Version || !Variables || Top->size() != 2)
    return complain(
        Source, "",
        R"(a state is {"version": 1, "variables": {...}}, with no other key)");

  State Result;
  for (const auto *Entry : json::sortedElements(*Variables)) {
    StringRef Name = Entry->first;
    Variable V{.IsTainted = Name.starts_with(SourcePrefix)};
    std::string Fault = tinyscript::isName(Name)
                            ? readVariable(Entry->second, V)
                            : "is not a variable's name";
    if (!Fault.empty())
      return complain(Source, Name, quote(Name) + " " + Fault);
    Result.Variables.emplace(Name, std::move(V));
  }
  return Result;
}

Expected<State> State::parse(const SourceFile &Source, StringRef SourcePrefix) {
  Expected<json::Value> JSON = parseJSON(Source.getText(), Source.getName());
  if (!JSON)
    return JSON.takeError();
  return fromJSON(*JSON, SourcePrefix, &Source);
}

std::string State::toJSON(bool OneLine) const {
  // Names and digits need no escaping.
  std::string Text =
      "{\"version\": " + std::to_string(FormatVersion) + ", \"variables\": {";
  for (const char *Comma = ""; const auto &[Name, V] : Variables)
    Text += (Twine(std::exchange(Comma, ",")) + (OneLine ? "\"" : "\n  \"") +
             Name + R"(": {"value": ")" + V.Value.toString() +
             R"(", "tainted": )" + (V.IsTainted ? "true}" : "false}"))
                .str();
  return Text + (OneLine ? "}}" : "\n}}\n");
}
