//===- Jobs.cpp - Work that may have to be killed -------------------------===//

#include "ts/Support/Jobs.h"
#include "ts/Support/Deadline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <array>
#include <cstring>

using namespace ts;

namespace {
enum class Topic : uint8_t { Request, Stage, Slow, Memo, Answer, LastAnswer };

/// All that passes between a worker and its parent has this form. Both are the
/// same program, so the numbers go as they lie in memory.
struct Packet {
  Topic About;
  /// An answer's status, the clock at a stage's start, or a count of answers.
  int64_t Number = 0;
  std::array<StringRef, 3> Texts;

  std::string pack() const;
  static Packet unpack(StringRef Bytes);
};

struct PacketHeader {
  Topic About;
  int64_t Number;
  std::array<size_t, 3> Sizes;
};
} // namespace

std::string Packet::pack() const {
  PacketHeader Header{
      About, Number, {Texts[0].size(), Texts[1].size(), Texts[2].size()}};
  std::string Bytes;
  Bytes.reserve(sizeof(Header) + Texts[0].size() + Texts[1].size() +
                Texts[2].size());
  Bytes.append(reinterpret_cast<const char *>(&Header), sizeof(Header));
  for (StringRef Text : Texts)
    Bytes += Text;
  return Bytes;
}

Packet Packet::unpack(StringRef Bytes) {
  PacketHeader Header;
  assert(Bytes.size() >= sizeof(Header) && "the pool delivers whole messages");
  std::memcpy(&Header, Bytes.data(), sizeof(Header));
  Bytes = Bytes.drop_front(sizeof(Header));
  Packet Result{Header.About, Header.Number};
  for (auto [Text, Size] : llvm::zip_equal(Result.Texts, Header.Sizes)) {
    Text = Bytes.take_front(Size);
    Bytes = Bytes.drop_front(Size);
  }
  return Result;
}

static std::string packAnswer(Topic About, const Answer &A) {
  return Packet{About, static_cast<int>(A.Status), {A.Out, A.Err, A.Data}}
      .pack();
}

void Answer::print(raw_ostream &OutStream, raw_ostream &ErrStream) const {
  OutStream << Out;
  if (Err.empty())
    return;
  OutStream.flush();
  (ErrStream << Err).flush();
}

std::string ts::printToString(bool HasColors,
                              function_ref<void(raw_ostream &)> Print) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS.enable_colors(HasColors);
  // JSON comes a character at a time.
  OS.SetBufferSize(1000);
  Print(OS);
  OS.flush();
  return Text;
}

Job::Job(StringRef Message, WorkerChannel &Channel) : Channel(Channel) {
  Packet Given = Packet::unpack(Message);
  NumEarlierAnswers = Given.Number;
  Request = Given.Texts[0];
  EarlierMemo = Given.Texts[1];
  Losses = Given.Texts[2];
}

std::optional<JobEnd> Job::begin(const Twine &Stage,
                                 std::optional<double> Seconds) {
  std::string Name = Stage.str();
  for (StringRef Loss : llvm::split(Losses, '\n'))
    if (!Loss.empty() && Loss.drop_front() == Name)
      return static_cast<JobEnd>(Loss.front() - '0');
  int64_t Now = Deadline::Clock::now().time_since_epoch().count();
  Channel.post(Packet{Topic::Stage, Now, {Name}}.pack());
  if (Seconds)
    Channel.limitTime(*Seconds + GraceSeconds);
  else
    Channel.liftTimeLimit();
  return std::nullopt;
}

void Job::markStageAsSlow() { Channel.post(Packet{Topic::Slow}.pack()); }
void Job::post(const Answer &A) { Channel.post(packAnswer(Topic::Answer, A)); }
void Job::send(const Answer &A) { Channel.send(packAnswer(Topic::Answer, A)); }

void Job::finish(const Answer &A) {
  Channel.post(packAnswer(Topic::LastAnswer, A));
}

void Job::setMemo(StringRef Text) {
  Channel.post(Packet{Topic::Memo, 0, {Text}}.pack());
}

struct JobRunner::Task {
  std::string Request;
  EndHandler OnEnd;
  AnswerHandler OnAnswer;
  JobRecord Record;
  /// As in Job.
  std::string Losses;
  std::optional<Deadline::Clock::duration> Start;
  int64_t NumAnswers = 0;
  unsigned NumDeaths = 0;

  void receive(const Packet &P);
  void loseStage(JobEnd End) {
    if (!Record.Stage.empty())
      Losses += char('0' + static_cast<int>(End)) + Record.Stage + '\n';
    Record.Stage.clear();
  }
};

void JobRunner::Task::receive(const Packet &P) {
  if (P.About == Topic::Stage) {
    Record.Stage = P.Texts[0];
    Start = Start.value_or(Deadline::Clock::duration(P.Number));
  } else if (P.About == Topic::Slow) {
    loseStage(JobEnd::TimedOut);
  } else if (P.About == Topic::Memo) {
    Record.Memo = P.Texts[0];
  } else {
    ++NumAnswers;
    Record.HasLastAnswer = P.About == Topic::LastAnswer;
    Answer A{static_cast<ExitStatus>(P.Number), P.Texts[0].str(),
             P.Texts[1].str(), P.Texts[2].str()};
    if (OnAnswer)
      OnAnswer(std::move(A));
    else
      Record.Answers.push_back(std::move(A));
  }
}

JobRunner::JobRunner(WorkerPool::Options Options, Handler Work,
                     Recovery OnDeath)
    : Pool(Options,
           [Work = std::move(Work)](StringRef Message, WorkerChannel &Channel) {
             Job Current(Message, Channel);
             Work(Current);
           }),
      OnDeath(OnDeath) {}

void JobRunner::submit(std::string Request, EndHandler OnEnd,
                       AnswerHandler OnAnswer) {
  start(std::make_shared<Task>(
      Task{std::move(Request), std::move(OnEnd), std::move(OnAnswer)}));
}

void JobRunner::start(std::shared_ptr<Task> T) {
  Packet Request{
      Topic::Request, T->NumAnswers, {T->Request, T->Record.Memo, T->Losses}};
  Pool.submit({Request.pack(),
               [Same = T.get()](StringRef Bytes) {
                 Same->receive(Packet::unpack(Bytes));
               },
               [this, T](JobEnd End) { end(T, End); }});
}

void JobRunner::end(std::shared_ptr<Task> T, JobEnd End) {
  // Each stage is fatal at most once; the rest allows for kills from outside.
  constexpr unsigned MaxDeaths = 24;
  JobRecord &Record = T->Record;
  Record.End = Record.HasLastAnswer ? JobEnd::Finished : End;
  bool WouldRecur = Record.Stage.empty() && End != JobEnd::Crashed;
  if (Record.End != JobEnd::Finished && OnDeath == Resume && !WouldRecur &&
      ++T->NumDeaths < MaxDeaths) {
    T->loseStage(End);
    return start(std::move(T));
  }
  if (T->Start)
    Record.Seconds = std::chrono::duration<double>(
                         Deadline::Clock::now().time_since_epoch() - *T->Start)
                         .count();
  T->OnEnd(Record);
}

JobRecord ts::runJob(unsigned Megabytes, JobRunner::Handler Work,
                     JobRunner::AnswerHandler OnAnswer) {
  JobRecord Result;
  JobRunner Runner({1, Megabytes}, std::move(Work));
  Runner.submit(
      "", [&](JobRecord &Record) { Result = std::move(Record); },
      std::move(OnAnswer));
  while (Runner.getNumPending())
    Runner.wait();
  return Result;
}
