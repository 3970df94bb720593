//===- Replay.cpp - Running a witness again -------------------------------===//

#include "ts/Driver/Gate/Replay.h"
#include "ts/Driver/Gate/Execute.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using llvm::createStringError;

static Expected<StoredWitness> readWitness(const json::Object &Record,
                                           const json::Object &Fields) {
  if (std::optional<int64_t> Version = Fields.getInteger("version");
      Version && Version != Witness::FormatVersion)
    return createStringError("witness version " + Twine(*Version) +
                             " is unknown; this release reads version " +
                             Twine(Witness::FormatVersion));
  StoredWitness W{Record.getString("file").value_or("").str()};
  StringRef Property = Fields.getString("property")
                           .value_or(Record.getString("property").value_or(""));
  if (Property.empty() || !Fields.getObject("inputs"))
    return createStringError(R"(a witness needs a "property" and "inputs")");
  CheckOptions Options;
  if (const json::Object *Given = Fields.getObject("options"))
    if (Error E = Options.readJSON(*Given))
      return E;
  Options.Policies = {Property.str()};
  if (Error E = CheckConfig::parse(std::move(Options)).moveInto(W.Config))
    return E;
  W.Property = W.Config.Chosen.front();

  bool AreIntegers = true;
  auto Read = [&](const json::Value &V) {
    std::optional<BigInt> Number =
        V.getAsString() ? parseValue(*V.getAsString()) : readInteger(V);
    AreIntegers &= Number.has_value();
    return Number.value_or(0);
  };
  for (StringRef Key : {"inputs", "undefined"})
    if (const json::Object *Values = Fields.getObject(Key))
      for (const auto &[Name, Value] : *Values)
        W.Values.emplace_back(Name.str(), Read(Value));
  if (const json::Array *Choices = Fields.getArray("choices"))
    llvm::append_range(W.Choices, llvm::map_range(*Choices, Read));
  if (!AreIntegers)
    return createStringError(
        "a witness's values must be integers, as decimal strings");
  return W;
}

Expected<std::vector<StoredWitness>>
ts::parseWitnesses(const SourceFile &Source) {
  StringRef Text = Source.getText();
  if (!Text.ltrim().starts_with("{"))
    return makeError(Source.getName(), {1, 1},
                     "expected the output of 'ts-verify -format=json'");
  SmallVector<StringRef> Pieces{Text};
  if (Text.ltrim().split('\n').first.rtrim().ends_with("}"))
    Pieces = llvm::to_vector(llvm::split(Text, '\n'));

  std::vector<StoredWitness> Witnesses;
  for (auto [Index, Piece] : llvm::enumerate(Pieces)) {
    if (Piece.trim().empty())
      continue;
    auto Line = static_cast<uint32_t>(Index + 1);
    Expected<json::Value> Value = parseJSON(Piece, Source.getName(), Line);
    if (!Value)
      return Value.takeError();
    const json::Object *Record = Value->getAsObject();
    const json::Object *Fields = !Record || Record->get("inputs")
                                     ? Record
                                     : Record->getObject("witness");
    if (Error E = Fields ? readWitness(*Record, *Fields)
                               .moveInto(Witnesses.emplace_back())
                         : Error::success())
      return makeError(Source.getName(), {Line, 1},
                       llvm::toString(std::move(E)));
  }
  if (Witnesses.empty())
    return makeError(Source.getName(), {},
                     "there is no violation here to replay");
  return Witnesses;
}

Expected<RunOutcome> ts::replay(const StoredWitness &W, StringRef Path,
                                const RunRequest &Request, double Timeout) {
  Expected<Program> P =
      Program::load(InputFile::read(Path, W.Config), W.Config);
  if (!P)
    return P.takeError();
  Expected<std::unique_ptr<Module>> M =
      P->instrumentFor(*W.Property, W.Config.Policies);
  if (!M)
    return M.takeError();
  RunInputs Inputs = bindInputs(*P, **M, W.Values);
  Inputs.Choices = W.Choices;
  RunOutcome Outcome{P->Source.getName().str()};
  Execution(*P, **M, Request, Outcome)
      .execute(Inputs, {.MaxSteps = Request.MaxSteps,
                        .Limit = Deadline::after(Timeout),
                        .IsReplay = true,
                        .PlainIterations = 1 << 20,
                        .LeapsUnseen = true});
  return Outcome;
}
