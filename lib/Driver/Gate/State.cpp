//===- State.cpp - The state as JSON --------------------------------------===//

#include "ts/Driver/Gate/State.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/PolicyOptions.h"

using namespace ts;

static Error complain(const SourceFile &Source, StringRef Where,
                      const Twine &Message) {
  return makeError(Source.getName(), Source.locate(Where.begin()), Message);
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

/// Checks all of a state but its variables. \returns their text.
static Expected<StringRef> findVariables(const SourceFile &Source,
                                         StringRef Text) {
  constexpr StringRef Shape =
      R"(a state is {"version": 1, "variables": {...}}, with no other key)";
  SmallVector<JSONMember, 2> Members;
  if (Error E = forEachMember(Source, Text, [&](const JSONMember &Member) {
        Members.push_back(Member);
        return Error::success();
      }))
    return E;
  auto *Version = std::ranges::find(Members, "version", &JSONMember::Key);
  auto *Variables = std::ranges::find(Members, "variables", &JSONMember::Key);
  if (Version == Members.end())
    return complain(Source, Text, Shape);
  Expected<json::Value> Parsed = parseJSONIn(Source, Version->Value);
  if (!Parsed)
    return Parsed.takeError();
  std::optional<BigInt> Number = readInteger(*Parsed);
  if (Number && Number != State::FormatVersion)
    return complain(Source, Version->KeyText,
                    "format version " + Number->toString().substr(0, 20) +
                        " is unknown; this release reads version " +
                        Twine(State::FormatVersion));
  if (!Number || Variables == Members.end() || Members.size() != 2)
    return complain(Source, Text, Shape);
  return Variables->Value;
}

Expected<State> State::parse(const SourceFile &Source, StringRef Text,
                             ArrayRef<StringRef> SourcePrefixes) {
  State Result;
  auto ReadMember = [&](const JSONMember &Member) -> Error {
    StringRef Name = Member.Key;
    Expected<json::Value> Value = parseJSONIn(Source, Member.Value);
    if (!Value)
      return Value.takeError();
    Variable V{.IsTainted = isSecretName(Name, SourcePrefixes)};
    std::string Fault = tinyscript::isName(Name) ? readVariable(*Value, V)
                                                 : "is not a variable's name";
    if (!Fault.empty())
      return complain(Source, Member.KeyText, quote(Name) + " " + Fault);
    Result.Variables.emplace(Name, std::move(V));
    return Error::success();
  };
  Expected<StringRef> Variables = findVariables(Source, Text);
  if (Error E = Variables ? forEachMember(Source, *Variables, ReadMember)
                          : Variables.takeError())
    return E;
  return Result;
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

std::optional<std::string> State::toReadableJSON(bool OneLine) const {
  size_t LeastSize = 0;
  for (const auto &[Name, V] : Variables)
    LeastSize += V.Value.bitLength() / 4;
  if (LeastSize > limits::FileBytes)
    return std::nullopt;
  std::string Text = toJSON(OneLine);
  if (Text.size() > limits::FileBytes)
    return std::nullopt;
  return Text;
}

State State::select(ArrayRef<std::string> Names) const {
  State Part;
  for (const std::string &Name : Names)
    if (const Variable *V = find(Name))
      Part.Variables.emplace(Name, *V);
  return Part;
}

void State::update(const State &Changes) {
  for (const auto &[Name, V] : Changes.Variables)
    Variables[Name] = V;
}
