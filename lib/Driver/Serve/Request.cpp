//===- Request.cpp - Answering one request of the server ------------------===//

#include "Request.h"
#include "ts/Report/Report.h"
#include "ts/Support/Text.h"

using namespace ts;
using llvm::createStringError;

namespace {
class Request {
public:
  Request(StringRef Line, StringRef Id, const ServerOptions &Defaults)
      : Line(Line), Defaults(Defaults),
        Run{.IsVerified = true, .Id = Id.str(), .WantsJSON = true} {}

  Error read(const json::Object &Fields);
  Error answer(Journal &Notes);

private:
  const CheckConfig &getConfig() const { return Own ? *Own : Defaults.Usual; }
  Error readOptions(const json::Object &Fields);
  Error readField(StringRef Key, const json::Value &Value);
  Error readState();
  Expected<std::vector<CheckResult>> verify(Journal &Notes) const;

  StringRef Line;
  const ServerOptions &Defaults;
  std::string File = "script";
  std::optional<StringRef> Source;
  /// Unset if the server's own will do.
  std::optional<CheckConfig> Own;
  bool Runs = false;
  GateRequest Run;
};
} // namespace

static bool isIdentifier(const json::Value &V) {
  return V.getAsString() || V.getAsInteger() || V.getAsUINT64();
}

static std::string spell(const json::Value &V) {
  std::string Text;
  llvm::raw_string_ostream(Text) << V;
  return Text;
}

Error Request::readOptions(const json::Object &Fields) {
  const json::Object *Given = Fields.getObject("options");
  const json::Value *Arguments = Fields.get("arguments");
  if (!Given && !Arguments)
    return Error::success();
  Expected<CheckOptions> Options =
      Given ? Defaults.Layers.resolve(Given) : Defaults.Usual.getOptions();
  if (!Options)
    return Options.takeError();
  if (Error E = Arguments ? readArguments(*Arguments, Options->Arguments)
                          : Error::success())
    return E;
  // The name is only a label, which may come from whoever wrote the script.
  if (Options->Language.empty())
    Options->Language = Defaults.Usual.Lang->Name;
  if (Defaults.Layers.demandsNoninterference())
    Run.Standing = &Defaults.Usual;
  return CheckConfig::parse(std::move(*Options)).moveInto(Own);
}

Error Request::readState() {
  Expected<SourceFile> Text =
      SourceFile::create("request", Line.str(), Line.size());
  if (!Text)
    return Text.takeError();
  return forEachMember(*Text, Text->getText(), [&](const JSONMember &Member) {
    return Member.Key != "state"
               ? Error::success()
               : State::parse(*Text, Member.Value,
                              getConfig().Policies.SourcePrefixes)
                     .moveInto(Run.GivenState);
  });
}

Error Request::readField(StringRef Key, const json::Value &Value) {
  auto Require = [&](bool IsRight, StringRef Kind) {
    return IsRight ? Error::success()
                   : createStringError(quote(Key) + " must be " + Kind);
  };
  json::Path::Root Ignored;
  if (Key == "source")
    return Require((Source = Value.getAsString()).has_value(), "a string");
  if (Key == "file")
    return Require(fromJSON(Value, File, Ignored), "a string");
  if (Key == "run")
    return Require(fromJSON(Value, Runs, Ignored), "true or false");
  if (Key == "max-steps")
    return Require(fromJSON(Value, Run.Run.MaxSteps, Ignored),
                   "a natural number");
  if (Key == "state-file")
    return Require(fromJSON(Value, Run.StatePath, Ignored) &&
                       !Run.StatePath.empty() && Run.StatePath != "-" &&
                       !StringRef(Run.StatePath).contains('\0'),
                   "a path");
  if (Key == "user" || Key == "key") {
    std::string &Field = Key == "user" ? Run.User : Run.Key;
    Field = Value.getAsString() ? Value.getAsString()->str() : spell(Value);
    return Require(isIdentifier(Value) && !Field.empty(),
                   "an integer, or a string that is not empty");
  }
  if (Key == "state")
    return readState();
  if (Key == "options" || Key == "arguments")
    return Require(Value.getAsObject(), "an object");
  return Key == "id" ? Error::success()
                     : createStringError("unknown field " + quote(Key));
}

Error Request::read(const json::Object &Fields) {
  if (Error E = checkKeysAreUnique(Line, "request"))
    return E;
  if (Error E = readOptions(Fields))
    return E;
  for (const auto &[Key, Value] : Fields)
    if (Error E = readField(Key, Value))
      return E;
  if (!Source)
    return createStringError("a request needs a 'source'");
  if (Run.GivenState && !Run.StatePath.empty())
    return createStringError("give 'state' or 'state-file', not both");
  if (!Runs && Run.hasState())
    return createStringError("a state needs \"run\": true");

  if (Own && !Own->getOptions().Given.empty()) {
    OptionUse Use{Runs ? OptionUse::ChecksAndRuns : OptionUse::Checks,
                  Run.hasState()};
    Run.Warnings =
        findIdleOptions(*Own, Use.add(Own->findLanguage(File), *Own));
  }
  for (StringRef Key : {"max-steps", "user", "key"})
    if (!Runs && Fields.get(Key))
      Run.Warnings.push_back(quote(Key) +
                             " has no effect without \"run\": true");
  return Error::success();
}

Answer ts::answerWithout(StringRef Id, Verdict Overall, StringRef Reason) {
  return makeVerdictAnswer(Id, Overall, [&](json::OStream &J) {
    J.attribute("reason", toUTF8(Reason));
  });
}

Expected<std::vector<CheckResult>> Request::verify(Journal &Notes) const {
  const CheckConfig &Config = getConfig();
  double Timeout = Config.getOptions().Timeout;
  PropertyList Properties = Config.getProperties(Config.findLanguage(File));
  std::vector<CheckResult> Results;
  if (std::optional<JobEnd> Loss = Notes.Work.begin("load", Timeout)) {
    for (const Policy *Property : Properties)
      Results.push_back(makeLostResult(File, *Property, *Loss, Timeout));
    return Results;
  }
  Expected<Program> P = Program::load(File, *Source, Config);
  if (!P)
    return P.takeError();
  Checker Verifier(Notes.Solvers, Config);
  for (const Policy *Property : Properties)
    Results.push_back(Verifier.checkAsStage(Notes.Work, *P, *Property));
  return Results;
}

Error Request::answer(Journal &Notes) {
  if (Runs) {
    runAtGate(InputFile::create(File, Source->str(), getConfig()), getConfig(),
              std::move(Run), Notes);
    return Error::success();
  }
  Expected<std::vector<CheckResult>> Results = verify(Notes);
  if (!Results)
    return Results.takeError();
  Verdict Overall = combineVerdicts(*Results);
  Notes.answer(makeVerdictAnswer(Run.Id, Overall, [&](json::OStream &J) {
    J.attributeArray("results", [&] {
      for (const CheckResult &Result : *Results)
        writeJSON(Result, J);
    });
    if (Overall == Verdict::Unknown)
      J.attribute("reason", toUTF8(findReason(*Results)));
    writeWarnings(Run.Warnings, J);
  }));
  return Error::success();
}

void ts::answerRequest(const ServerOptions &Defaults, Journal &Notes) {
  StringRef Line = Notes.Work.getRequest();
  std::string Id = "null";
  auto ReadAndAnswer = [&]() -> Error {
    Expected<json::Value> Parsed = parseJSON(Line, "request");
    if (!Parsed)
      return Parsed.takeError();
    const json::Object *Fields = Parsed->getAsObject();
    const json::Value *Given = Fields ? Fields->get("id") : nullptr;
    if (!Given || !isIdentifier(*Given))
      return createStringError("a request is an object with an 'id', which is "
                               "a string or an integer");
    Id = spell(*Given);
    Notes.setId(Id);
    Request R(Line, Id, Defaults);
    if (Error E = R.read(*Fields))
      return E;
    return R.answer(Notes);
  };
  Error E = ReadAndAnswer();
  if (!E)
    return;
  // The rules file of a request may have changed since a worker died with it.
  std::string Reason = llvm::toString(std::move(E));
  Notes.answer(Notes.getDoubt().empty()
                   ? answerWithout(Id, Verdict::Error, Reason)
                   : answerWithoutWorker({.Id = Id, .WantsJSON = true}, "",
                                         Reason, /*MayBeWritten=*/true));
}
