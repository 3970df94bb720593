//===- Request.cpp - Answering one request of the server ------------------===//

#include "Request.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Report/Report.h"
#include "ts/Support/Text.h"

using namespace ts;
using llvm::createStringError;

namespace {
struct Request {
  std::string File = "script";
  std::optional<StringRef> Source;
  CheckOptions Options;
  bool Runs = false;
  RunRequest Run{.IsVerified = true};

  Error read(const json::Object &Fields);
  Error readField(StringRef Key, const json::Value &Value);
};
} // namespace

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
    return Require(fromJSON(Value, Run.MaxSteps, Ignored), "a natural number");
  if (Key == "state-file")
    return Require(fromJSON(Value, Run.StatePath, Ignored) &&
                       !Run.StatePath.empty() && Run.StatePath != "-",
                   "a path");
  if (Key == "state")
    return State::fromJSON(Value, Options.SourcePrefix)
        .moveInto(Run.GivenState);
  if (Key == "options")
    return Require(Value.getAsObject(), "an object");
  return Key == "id" ? Error::success()
                     : createStringError("unknown field " + quote(Key));
}

Error Request::read(const json::Object &Fields) {
  if (const json::Object *Given = Fields.getObject("options"))
    if (Error E = Options.readJSON(*Given))
      return E;
  for (const auto &[Key, Value] : Fields)
    if (Error E = readField(Key, Value))
      return E;
  if (!Source)
    return createStringError("a request needs a 'source'");
  if (Run.GivenState && !Run.StatePath.empty())
    return createStringError("give 'state' or 'state-file', not both");
  if (!Runs && (Run.GivenState || !Run.StatePath.empty()))
    return createStringError("a state needs \"run\": true");
  // The name is only a label, which may come from whoever wrote the script.
  if (Options.Language.empty())
    Options.Language = getLanguages().front().Name;
  return Options.validate();
}

static std::string makeAnswer(StringRef Id, Verdict Answer,
                              function_ref<void(json::OStream &)> WriteFields) {
  std::string Text(1, RequestAnswer);
  llvm::raw_string_ostream OS(Text);
  OS.SetBufferSize(4096);
  json::OStream J(OS);
  J.object([&] {
    J.attributeBegin("id");
    J.rawValue(Id);
    J.attributeEnd();
    J.attribute("verdict", getName(Answer));
    WriteFields(J);
  });
  (OS << '\n').flush();
  return Text;
}

std::string ts::answerWithout(StringRef Id, Verdict Answer, StringRef Reason) {
  return makeAnswer(Id, Answer, [&](json::OStream &J) {
    J.attribute("reason", toUTF8(Reason));
  });
}

/// A bounded result is no proof, so it counts as unknown.
static Verdict combine(ArrayRef<CheckResult> Results) {
  ExitStatus Worst = ExitStatus::Holds;
  for (const CheckResult &R : Results)
    Worst = worstOf(Worst, R.getExitStatus());
  return Worst == ExitStatus::Holds       ? Verdict::Satisfies
         : Worst == ExitStatus::Violation ? Verdict::Violates
         : Worst == ExitStatus::Unknown   ? Verdict::Unknown
                                          : Verdict::Error;
}

static Expected<std::string> verifyAndRun(StringRef Id, const Request &R,
                                          SolverContext &Solvers,
                                          WorkerChannel &Channel) {
  Expected<RunOutcome> Outcome =
      runScript(SourceFile::create(R.File, R.Source->str()), R.Options, R.Run,
                Solvers, Channel);
  if (!Outcome)
    return Outcome.takeError();
  return makeAnswer(Id, combine(Outcome->Checks), [&](json::OStream &J) {
    writeJSONFields(*Outcome, J);
    if (!R.Run.GivenState || !Outcome->NewState)
      return;
    J.attributeBegin("state");
    J.rawValue(Outcome->NewState->toJSON(/*OneLine=*/true));
    J.attributeEnd();
  });
}

static Expected<std::string> verifyOnly(StringRef Id, const Request &R,
                                        SolverContext &Solvers,
                                        WorkerChannel &Channel) {
  Channel.limitTime(R.Options.Timeout + GraceSeconds);
  Expected<Program> P =
      Program::load(SourceFile::create(R.File, R.Source->str()), R.Options);
  if (!P)
    return P.takeError();
  Checker Verifier(Solvers, R.Options);
  std::vector<CheckResult> Results;
  for (const std::string &Property : getProperties(R.File, R.Options)) {
    Channel.limitTime(R.Options.Timeout + GraceSeconds);
    Results.push_back(Verifier.check(*P, Property));
  }
  return makeAnswer(Id, combine(Results), [&](json::OStream &J) {
    J.attributeArray("results", [&] {
      for (const CheckResult &Result : Results)
        writeJSON(Result, J);
    });
  });
}

void ts::answerRequest(StringRef Line, const CheckOptions &Defaults,
                       SolverContext &Solvers, WorkerChannel &Channel) {
  std::string Id = "null";
  auto Answer = [&]() -> Expected<std::string> {
    Expected<json::Value> Parsed = parseJSON(Line, "request");
    if (!Parsed)
      return Parsed.takeError();
    const json::Object *Fields = Parsed->getAsObject();
    const json::Value *Given = Fields ? Fields->get("id") : nullptr;
    if (!Given || (!Given->getAsString() && !Given->getAsInteger() &&
                   !Given->getAsUINT64()))
      return createStringError("a request is an object with an 'id', which is "
                               "a string or an integer");
    Id.clear();
    llvm::raw_string_ostream(Id) << *Given;
    Channel.post(static_cast<char>(RequestId) + Id);
    Request R{.Options = Defaults};
    if (Error E = R.read(*Fields))
      return E;
    return (R.Runs ? verifyAndRun : verifyOnly)(Id, R, Solvers, Channel);
  }();
  Channel.post(Answer ? *Answer
                      : answerWithout(Id, Verdict::Error,
                                      llvm::toString(Answer.takeError())));
}
