//===- Server.cpp - Requests in, answers out, as JSON Lines ---------------===//

#include "ts/Driver/Server.h"
#include "Request.h"
#include "llvm/Support/Errno.h"
#include <unistd.h>

using namespace ts;

/// Room for the largest source and state, escaped.
static constexpr size_t MaxLineBytes = 4 * limits::FileBytes;

namespace {
class Server {
public:
  Server(int Input, raw_ostream &Out, const CheckOptions &Defaults,
         WorkerPool::Options Options)
      : Input(Input), Out(Out),
        Pool(Options,
             [this, &Defaults](StringRef Line, WorkerChannel &Channel) {
               answerRequest(Line, Defaults, Solvers, Channel);
             }) {}
  void run();

private:
  bool hasRoom() const {
    return !Pool.isSaturated() && PendingBytes < MaxLineBytes;
  }
  void readMore();
  void takeLines();
  void submitLine();
  void reply(StringRef Message) { Out << Message.drop_front(); }

  int Input;
  raw_ostream &Out;
  SolverContext Solvers;
  WorkerPool Pool;
  std::array<char, 1 << 16> Chunk;
  StringRef Unread;
  std::string Line;
  size_t PendingBytes = 0;
  bool IsTooLong = false, HasEnded = false;
};
} // namespace

void Server::submitLine() {
  std::string Request = std::exchange(Line, {});
  if (std::exchange(IsTooLong, false))
    return reply(answerWithout("null", Verdict::Error,
                               "the request is longer than the limit of " +
                                   std::to_string(MaxLineBytes >> 20) +
                                   " MiB"));
  if (StringRef(Request).starts_with("\xEF\xBB\xBF"))
    Request.erase(0, 3);
  if (StringRef(Request).trim().empty())
    return;

  // Empty once the answer is out.
  auto Id = std::make_shared<std::string>("null");
  auto OnMessage = [this, Id](StringRef Message) {
    *Id = Message.front() == RequestId ? Message.drop_front() : "";
    if (Id->empty())
      reply(Message);
  };
  auto OnEnd = [this, Id, Size = Request.size()](JobEnd End) {
    PendingBytes -= Size;
    if (!Id->empty())
      reply(answerWithout(*Id, Verdict::Unknown, describe(End)));
  };
  PendingBytes += Request.size();
  Pool.submit({std::move(Request), OnMessage, OnEnd});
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
  while (!HasEnded || !Unread.empty() || Pool.getNumPending()) {
    takeLines();
    Out.flush();
    if (Pool.wait(!HasEnded && Unread.empty() && hasRoom() ? Input : -1))
      readMore();
  }
  Out.flush();
}

void ts::serve(int Input, raw_ostream &Out, const CheckOptions &Defaults,
               WorkerPool::Options Pool) {
  Server(Input, Out, Defaults, Pool).run();
}
