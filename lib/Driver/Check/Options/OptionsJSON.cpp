//===- OptionsJSON.cpp - The options, to and from JSON --------------------===//

#include "OptionFields.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/PolicyOptions.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using llvm::createStringError;
using Strings = std::vector<std::string>;

/// Whether one string is one item of the list, and not a comma list of them.
static bool takesWholeString(StringRef Key) {
  return llvm::is_contained(
      {"pre", "invariant", "post", "preserve", "declassify", "source-prefix"},
      Key);
}

template <typename T>
static Error readField(StringRef, const json::Value &Given, T &Field) {
  json::Path::Root Root;
  return fromJSON(Given, Field, Root) ? Error::success() : Root.getError();
}

static Error readField(StringRef, const json::Value &Given, uint64_t &Field) {
  json::Path::Root Ignored;
  return fromJSON(Given, Field, Ignored)
             ? Error::success()
             : createStringError("expected a natural number");
}

/// A list may also be written as its flag takes it.
static Error readField(StringRef Key, const json::Value &Given,
                       Strings &Field) {
  std::optional<StringRef> Text = Given.getAsString();
  SmallVector<StringRef> Items;
  if (Text && takesWholeString(Key))
    Items.push_back(*Text);
  else if (Text)
    Text->split(Items, ',', -1, /*KeepEmpty=*/false);
  else if (!Given.getAsNull() || !takesWholeString(Key))
    return readField<Strings>(Key, Given, Field);
  Field = Strings(Items.begin(), Items.end());
  return Error::success();
}

static Error readField(StringRef Key, const json::Value &Given,
                       GlobLists &Field) {
  const json::Array *Items = Given.getAsArray();
  if (Items && !Items->empty() && Items->front().getAsArray())
    return readField<GlobLists>(Key, Given, Field);
  Field.resize(1);
  return readField(Key, Given, Field.front());
}

static Error readField(StringRef, const json::Value &Given,
                       NamedValues &Field) {
  Field.clear();
  return readArguments(Given, Field);
}

/// No message shows the value, which may be a secret.
static Error addValue(StringRef Flag, StringRef Name,
                      std::optional<BigInt> Value, NamedValues &Values) {
  // A parameter of C that a global hides is written with a '%'.
  if (!tinyscript::isName(Name.drop_front(Name.starts_with("%"))))
    return createStringError(Flag + " takes name=integer, and " + quote(Name) +
                             " is not a name");
  if (!Value || Value->bitLength() > limits::NumberBits)
    return createStringError(Flag + " takes name=integer, of at most " +
                             Twine(limits::NumberBits) + " bits, and " +
                             quote(Name) + " is given something else");
  Values.emplace_back(Name, std::move(*Value));
  return Error::success();
}

Error ts::parseAssignment(StringRef Flag, StringRef Text, NamedValues &Values) {
  auto [Name, Digits] = Text.split('=');
  return addValue(Flag, Name.trim(), BigInt::parse(Digits.trim()), Values);
}

Error ts::readArguments(const json::Value &JSON, NamedValues &Values) {
  if (const json::Object *Object = JSON.getAsObject()) {
    for (const auto *Entry : json::sortedElements(*Object))
      if (Error E = addValue("an argument", Entry->first,
                             readInteger(Entry->second), Values))
        return E;
    return Error::success();
  }
  // A value may come from a stranger, so a comma in it starts no other.
  Strings Assignments;
  if (std::optional<StringRef> One = JSON.getAsString())
    Assignments.push_back(One->str());
  else if (json::Path::Root Root; !fromJSON(JSON, Assignments, Root))
    return createStringError("the arguments must be an object of integers");
  for (const std::string &Text : Assignments)
    if (Error E = parseAssignment("an argument", Text, Values))
      return E;
  return Error::success();
}

static Error rejectOption(StringRef Key) {
  std::string Advice;
  unsigned Least = std::min<size_t>(Key.size() / 3, 3) + 1;
  forEachField([&](StringRef Name, auto) {
    unsigned Distance = Key.edit_distance_insensitive(Name, true, Least);
    if (Distance < Least) {
      Least = Distance;
      Advice = "; did you mean " + quote(Name) + "?";
    }
  });
  return createStringError("unknown option " + quote(Key) + Advice);
}

Error CheckOptions::readJSON(StringRef Key, const json::Value &Value) {
  std::optional<std::string> Fault;
  bool IsKnown = false;
  forEachField([&](StringRef Name, auto Member) {
    if (Name != Key)
      return;
    IsKnown = true;
    if (Error E = readField(Key, Value, this->*Member))
      Fault = "option " + quote(Key) + ": " + llvm::toString(std::move(E));
  });
  if (!IsKnown)
    return rejectOption(Key);
  if (Fault && Key == "arguments" && Value.getAsObject())
    *Fault += "; this option takes globs, and 'arg' takes values";
  Given.push_back(Key.str());
  return Fault ? createStringError(*Fault) : Error::success();
}

Error CheckOptions::readJSON(const json::Object &Object) {
  for (const auto &[Key, Value] : Object)
    if (Error E = readJSON(Key, Value))
      return E;
  return Error::success();
}

template <typename T> static json::Value writeField(StringRef, const T &Field) {
  return Field;
}

static json::Value writeField(StringRef Key, const Strings &Field) {
  if (takesWholeString(Key) && Field.size() == 1)
    return toUTF8(Field.front());
  return json::Array(llvm::map_range(Field, toUTF8));
}

static json::Value writeField(StringRef, const GlobLists &Field) {
  return Field.size() == 1 ? json::Value(Field.front()) : json::Value(Field);
}

static json::Value writeField(StringRef, const NamedValues &Field) {
  json::Object Values;
  for (const auto &[Name, Value] : Field)
    Values[Name] = Value.toString();
  return Values;
}

std::string CheckOptions::toWitnessJSON() const {
  CheckOptions Shown = *this;
  SmallVector<StringRef, 1> Prefixes = getSourcePrefixes();
  Shown.SourcePrefixes = {llvm::join(Prefixes, ",")};
  // To a check, a secret argument is an arbitrary input.
  std::erase_if(Shown.Arguments, [&](const auto &Argument) {
    StringRef Name = Argument.first;
    if (!isSecretName(Name, Prefixes))
      return false;
    Shown.Inputs.push_back(Name.str());
    Shown.ArgumentNames.push_back(Name.str());
    return true;
  });

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  json::OStream J(OS);
  J.object([&] {
    forEachMeaningField(
        [&]<typename T>(StringRef Key, T CheckOptions::*Member) {
          if (Shown.*Member != T() || Key == "step-bound")
            J.attribute(Key, writeField(Key, Shown.*Member));
        });
  });
  return Text;
}
