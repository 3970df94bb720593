//===- Request.cpp - Both ends of the line to ts-cc -----------------------===//

#include "ts/Frontend/C/Request.h"
#include "ts/IR/TextFormat.h"
#include "ts/Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace ts;
using namespace ts::c;
using llvm::sys::RetryAfterSignal;

namespace {
/// A line of hexadecimal fields, since paths and sources need not be UTF-8.
class Message {
public:
  Message() = default;
  explicit Message(std::string Line) : Line(std::move(Line)) {}

  void put(StringRef Field) { Line += llvm::toHex(Field) + ' '; }
  void putNumber(uint64_t Number) { put(std::to_string(Number)); }
  std::string take() {
    StringRef Field = StringRef(Line).substr(Taken).split(' ').first;
    Taken += Field.size() + 1;
    return llvm::fromHex(Field);
  }
  uint32_t takeNumber() { return std::strtoul(take().c_str(), nullptr, 10); }
  std::string getLine() const { return Line + '\n'; }

private:
  std::string Line;
  size_t Taken = 0;
};

/// A running `TOOL -serve`.
class Connection {
public:
  explicit Connection(StringRef Tool) : Tool(Tool) {}
  ~Connection() { stop(); }
  Expected<Message> exchange(const Message &Request);

private:
  Error start();
  void stop();

  std::string Tool;
  pid_t Owner = 0, Child = 0;
  int Socket = -1;
};
} // namespace

/// Each side sends one line and then waits, so nothing is read past it.
static std::optional<Message> receive(int Descriptor) {
  std::string Line;
  for (char Buffer[1 << 14]; !Line.ends_with('\n');) {
    ssize_t Size =
        RetryAfterSignal(-1, ::read, Descriptor, +Buffer, sizeof(Buffer));
    if (Size <= 0)
      return std::nullopt;
    Line.append(Buffer, Size);
  }
  Line.pop_back();
  return Message(std::move(Line));
}

Error Connection::start() {
  std::string Self = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  llvm::ErrorOr<std::string> Path =
      llvm::sys::findProgramByName(Tool, llvm::sys::path::parent_path(Self));
  if (!Path && !(Path = llvm::sys::findProgramByName(Tool)))
    return llvm::createStringError(
        "this file needs " + Tool +
        ", which is neither beside this program nor on the PATH");
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDOUT_FILENO);
  char Flag[] = "-serve";
  char *Arguments[] = {Path->data(), Flag, nullptr};
  int Status =
      posix_spawn(&Child, Path->c_str(), &Actions, nullptr, Arguments, environ);
  posix_spawn_file_actions_destroy(&Actions);
  close(Ends[1]);
  Socket = Ends[0];
  if (Status != 0)
    return llvm::createStringError("cannot start " + Tool + ": " +
                                   llvm::sys::StrError(Status));
  Owner = getpid();
  return Error::success();
}

void Connection::stop() {
  if (Socket >= 0)
    close(std::exchange(Socket, -1));
  // After a fork, the compiler is still the parent's.
  if (std::exchange(Owner, 0) == getpid()) {
    kill(Child, SIGKILL);
    RetryAfterSignal(-1, ::waitpid, Child, nullptr, 0);
  }
}

Expected<Message> Connection::exchange(const Message &Request) {
  if (Owner != getpid())
    if (stop(); Error E = start())
      return E;
  std::string Line = Request.getLine();
  for (StringRef Rest = Line; !Rest.empty();) {
    ssize_t Sent = RetryAfterSignal(-1, ::send, Socket, Rest.data(),
                                    Rest.size(), MSG_NOSIGNAL);
    if (Sent < 0)
      break;
    Rest = Rest.drop_front(Sent);
  }
  if (std::optional<Message> Reply = receive(Socket))
    return std::move(*Reply);
  stop();
  return llvm::createStringError(Tool +
                                 " stopped on this file, which may be too "
                                 "large or too deeply nested");
}

static auto textsOf(auto &O) {
  return std::array{&O.Standard, &O.Entry,       &O.IntWidth,
                    &O.Target,   &O.Competition, &O.BuildDirectory};
}
static auto listsOf(auto &O) {
  return std::array{&O.Checks,   &O.IncludeDirectories, &O.Defines,
                    &O.Included, &O.SystemDirectories,  &O.Undefines,
                    &O.Linked,   &O.Unlinked,           &O.InMemory};
}
static auto switchesOf(auto &O) {
  return std::array{&O.Modular,          &O.KeepsEffects,
                    &O.HasUnsignedChar,  &O.IgnoresAssertions,
                    &O.MallocNeverFails, &O.UsesMemory,
                    &O.TakesPointers,    &O.ListsPrototypes};
}
static auto textsOfDiagnostic(auto &D) {
  return std::array{&D.File, &D.Message, &D.Excerpt, &D.Caret};
}

Expected<std::unique_ptr<Module>>
c::requestLowering(StringRef Tool, StringRef Name, StringRef Contents,
                   const CompileOptions &Options) {
  Message Request;
  Request.put(Name);
  Request.put(Contents);
  for (const bool *Switch : switchesOf(Options))
    Request.putNumber(*Switch);
  for (const std::string *Text : textsOf(Options))
    Request.put(*Text);
  for (const std::vector<std::string> *List : listsOf(Options)) {
    Request.putNumber(List->size());
    for (const std::string &Item : *List)
      Request.put(Item);
  }

  thread_local llvm::StringMap<Connection> Running;
  Expected<Message> Reply =
      Running.try_emplace(Tool, Tool).first->second.exchange(Request);
  if (!Reply)
    return Reply.takeError();
  std::vector<Diagnostic> Problems(Reply->takeNumber());
  for (Diagnostic &D : Problems) {
    D.Level = static_cast<Severity>(Reply->takeNumber());
    D.Loc = {Reply->takeNumber(), Reply->takeNumber()};
    for (std::string *Text : textsOfDiagnostic(D))
      *Text = Reply->take();
  }
  if (llvm::is_contained(
          llvm::map_range(Problems, std::mem_fn(&Diagnostic::Level)),
          Severity::Error))
    return llvm::make_error<DiagnosticError>(std::move(Problems));
  Expected<SourceFile> IR = SourceFile::create(
      "<the IR of " + Name.str() + ">", Reply->take(), MaxGeneratedBytes);
  Expected<std::unique_ptr<Module>> M = IR ? parseModule(*IR) : IR.takeError();
  if (M)
    (*M)->Warnings = std::move(Problems);
  return M;
}

static Message answer(Message Request, Lowerer Lower) {
  std::string Name = Request.take();
  std::string Contents = Request.take();
  CompileOptions Options;
  for (bool *Switch : switchesOf(Options))
    *Switch = Request.takeNumber() != 0;
  for (std::string *Text : textsOf(Options))
    *Text = Request.take();
  for (std::vector<std::string> *List : listsOf(Options))
    for (List->resize(Request.takeNumber()); std::string & Item : *List)
      Item = Request.take();

  Expected<std::unique_ptr<Module>> M =
      Lower(Name, std::move(Contents), Options);
  std::vector<Diagnostic> Problems =
      M ? (*M)->Warnings : takeDiagnostics(M.takeError(), Name);
  Message Reply;
  Reply.putNumber(Problems.size());
  for (const Diagnostic &D : Problems) {
    for (uint32_t Number :
         {static_cast<uint32_t>(D.Level), D.Loc.Line, D.Loc.Column})
      Reply.putNumber(Number);
    for (const std::string *Text : textsOfDiagnostic(D))
      Reply.put(*Text);
  }
  if (M)
    Reply.put(toText(**M));
  return Reply;
}

void c::serveRequests(Lowerer Lower, raw_ostream &OS) {
  // A worker that is killed for its time must not leave a busy compiler behind.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  while (std::optional<Message> Request = receive(STDIN_FILENO))
    (OS << answer(std::move(*Request), Lower).getLine()).flush();
}

Expected<Dialect> CompileOptions::parseDialect() const {
  Expected<Dialect> Rules = Dialect::parse(IntWidth, Checks, DefaultChecks);
  if (!Rules)
    return Rules;
  Rules->ChecksAssertions = !IgnoresAssertions;
  Rules->MallocMayFail = !MallocNeverFails;
  if (Competition.empty())
    return Rules;
  constexpr size_t MaxPropertyBytes = 1 << 20;
  Expected<std::string> Property = StringRef(Competition).ends_with(".prp")
                                       ? readFile(Competition, MaxPropertyBytes)
                                       : Competition;
  if (Error E =
          Property ? Rules->followCompetition(*Property) : Property.takeError())
    return E;
  return Rules;
}
