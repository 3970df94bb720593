//===- Server.cpp - Requests in, answers out, as JSON Lines ---------------===//

#include "ts/Driver/Serve/Server.h"
#include "Request.h"
#include "llvm/Support/Errno.h"
#include <unistd.h>

using namespace ts;

/// Room for the largest source and state, escaped.
static constexpr size_t MaxLineBytes = 4 * limits::FileBytes;

namespace {
class Server {
public:
  Server(int Input, raw_ostream &Out, raw_ostream &Err,
         const ServerOptions &Defaults, WorkerPool::Options Pool);
  void run();

private:
  bool hasRoom() const {
    return !Workers.isSaturated() && Workers.getPendingBytes() < MaxLineBytes;
  }
  void readMore();
  void takeLines();
  void submitLine();

  int Input;
  raw_ostream &Out;
  Dispatcher Workers;
  std::array<char, 1 << 16> Chunk;
  StringRef Unread;
  std::string Line;
  bool IsTooLong = false, HasEnded = false;
};
} // namespace

static Answer giveUp(StringRef Id, JobEnd End, bool MayBeWritten) {
  if (!MayBeWritten)
    return answerWithout(Id, Verdict::Unknown, describe(End));
  return answerWithoutWorker({.Id = Id.str(), .WantsJSON = true}, "",
                             describe(End), MayBeWritten);
}

Server::Server(int Input, raw_ostream &Out, raw_ostream &Err,
               const ServerOptions &Defaults, WorkerPool::Options Pool)
    : Input(Input), Out(Out),
      Workers(
          Pool, [&Defaults](Journal &Notes) { answerRequest(Defaults, Notes); },
          giveUp, /*AreJSON=*/true, Out, Err) {}

void Server::submitLine() {
  std::string Request = std::exchange(Line, {});
  if (std::exchange(IsTooLong, false)) {
    Out << answerWithout("null", Verdict::Error,
                         "the request is longer than the limit of " +
                             std::to_string(MaxLineBytes >> 20) + " MiB")
               .Out;
    return;
  }
  if (StringRef(Request).starts_with("\xEF\xBB\xBF"))
    Request.erase(0, 3);
  if (!StringRef(Request).trim().empty())
    Workers.submit(std::move(Request));
}

void Server::takeLines() {
  while (!Unread.empty() && hasRoom()) {
    size_t End = Unread.find('\n');
    StringRef Piece = Unread.take_front(End);
    Unread = Unread.substr(Piece.size() + 1);
    IsTooLong |= Line.size() + Piece.size() > MaxLineBytes;
    if (!IsTooLong)
      Line += Piece;
    if (End != StringRef::npos)
      submitLine();
  }
}

void Server::readMore() {
  ssize_t Size = llvm::sys::RetryAfterSignal(-1, ::read, Input, Chunk.data(),
                                             Chunk.size());
  if (Size < 0 && errno == EAGAIN)
    return;
  HasEnded = Size <= 0;
  // The last line needs no newline.
  Unread = HasEnded ? "\n" : StringRef(Chunk.data(), Size);
}

void Server::run() {
  while (!HasEnded || !Unread.empty() || !Workers.isIdle()) {
    takeLines();
    Out.flush();
    if (Workers.wait(!HasEnded && Unread.empty() && hasRoom() ? Input : -1))
      readMore();
  }
  Out.flush();
}

void ts::serve(int Input, raw_ostream &Out, raw_ostream &Err,
               const OptionLayers &Layers, WorkerPool::Options Pool) {
  CheckOptions Usual = llvm::cantFail(Layers.resolve());
  Usual.Given.clear();
  if (Usual.Language.empty())
    Usual.Language = getLanguages().front().Name;
  ServerOptions Defaults{Layers,
                         llvm::cantFail(CheckConfig::parse(std::move(Usual)))};
  Server(Input, Out, Err, Defaults, Pool).run();
}
