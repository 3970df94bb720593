//===- Process.cpp - Starting, ending and system calls --------------------===//

#include "Stubs.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

/// The status has 32 bits.
static void endRun(Writer &W, Expr Status) {
  W.add({Site::Exit}, extend(extract(Status, 0, 32), W.P.Machine.WordBits).V);
}

static void exitAndFlush(const StubCall &C) {
  Writer &W = C.W;
  W.when(W.get(Scratch::IsBuffered), [&] { W.add({Site::Event, "flush"}); });
  endRun(W, C.get(0));
}

static void exitWithMessage(const StubCall &C) {
  Writer &W = C.W;
  W.add({Site::Event, C.Name});
  W.when(ne(C.get(1), 0), [&] { sendFormatted(W, 1); });
  exitAndFlush(C);
}

static void exitWithError(const StubCall &C) {
  if (Writer &W = C.W; namesErrno(W))
    W.add({Site::Event, "errno"},
          loadSilently(W, W.word(LibraryRegion.start()), 4).V);
  exitWithMessage(C);
}

static void failStackCheck(const StubCall &C) {
  Writer &W = C.W;
  // The model lets a callee change the canary, which no real one would.
  if (W.P.Opts.seeksWitness() && W.P.CallsOutside)
    W.add({Site::Assumption}, W.truth(false).V);
  W.add({Site::Trap, C.Name});
}

/// The C library's start-up, which calls `main` and exits with its result.
static void startMain(const StubCall &C) {
  Writer &W = C.W;
  std::optional<unsigned> Table = W.P.Machine.StartupTableArgument;
  W.switchOn(
      C.get(Table.value_or(0)), 0,
      [Table](Writer &W, std::optional<uint64_t> Known) {
        const machine::Description &Machine = W.P.Machine;
        if (!Known) {
          W.add({Site::Unsupported,
                 "the start-up code does not tell where main is"});
          return;
        }
        // Nothing has run that could have changed the table.
        unsigned Bytes = Machine.getWordBytes();
        uint64_t Main =
            Table ? W.P.Memory.readNumber(*Known + Bytes, Bytes) : *Known;
        static constexpr StringRef Parameters[] = {"argc", "argv", "envp"};
        for (auto [Index, Name] : llvm::enumerate(Parameters)) {
          Expr Given = W.answer(Name, {});
          W.write(Machine.Arguments[Index],
                  (Index ? Given : Given & INT32_MAX).V);
        }
        W.write(Machine.LinkRegister, W.word(ExitPointer).V);
        callPointer(W, W.word(Main), W.In.Path.empty() ? 0 : W.In.Path.back(),
                    {ExitPointer});
      });
}

static void divide(const StubCall &C, bool IsSigned) {
  C.W.when(eq(C.get(1), 0), [&] { C.W.add({Site::Trap, "division by zero"}); });
  Expr A = C.get(0), B = C.get(1);
  C.give(emit(IsSigned ? Op::Div : Op::UDiv, A, B));
  if (C.Name.ends_with("mod"))
    C.give(emit(IsSigned ? Op::Rem : Op::URem, A, B), 1);
}

/// The loader has filled the pair in to suit this.
static void locateThreadLocal(const StubCall &C) {
  Writer &W = C.W;
  const machine::Description &Machine = W.P.Machine;
  if (!Machine.ThreadPointer) {
    W.add({Site::Unsupported, "this target has no threads"});
    return;
  }
  unsigned Bytes = Machine.getWordBytes();
  C.give(W.wrap(W.read(*Machine.ThreadPointer)) +
         loadSilently(W, C.get(0), Bytes) +
         loadSilently(W, C.get(0) + Bytes, Bytes));
}

ArrayRef<Model> binary::getProcessModels() {
  constexpr bool Overrides = true, StandsAlone = true;
  static const Model Models[] = {
      {"exit", exitAndFlush, "flushes what was written, and ends the run",
       Overrides, StandsAlone},
      {"_exit _Exit", [](const StubCall &C) { endRun(C.W, C.get(0)); },
       "ends the run", !Overrides, StandsAlone},
      {"abort __assert_fail",
       [](const StubCall &C) { C.W.add({Site::Trap, C.Name}); },
       "ends the run in failure", Overrides, StandsAlone},
      {"__stack_chk_fail", failStackCheck, "ends the run in failure", Overrides,
       StandsAlone},
      {"err", exitWithError,
       "is an event with its message and errno, and ends the run", Overrides},
      {"errx", exitWithMessage,
       "is an event with its message, and ends the run", Overrides},
      {"__libc_start_main", startMain, "calls main and exits", Overrides,
       StandsAlone},
      {"__aeabi_idiv __aeabi_idivmod",
       [](const StubCall &C) { divide(C, true); }, "", Overrides, StandsAlone},
      {"__aeabi_uidiv __aeabi_uidivmod",
       [](const StubCall &C) { divide(C, false); }, "", Overrides, StandsAlone},
      {"__errno_location",
       [](const StubCall &C) { C.give(C.W.word(LibraryRegion.start())); }, "",
       !Overrides, StandsAlone},
      {"__tls_get_addr __tls_get_addr_opt", locateThreadLocal, "", !Overrides,
       StandsAlone}};
  return Models;
}

/// As a stub file has them.
static std::optional<StringRef> findLetters(StringRef SystemCall) {
  static constexpr std::pair<StringRef, StringRef> Known[] = {
      {"fork", ""},   {"read", "ioi"}, {"write", "ibi"},  {"open", "sii"},
      {"close", "i"}, {"unlink", "s"}, {"chdir", "s"},    {"lseek", "iii"},
      {"getpid", ""}, {"setuid", "i"}, {"getuid", ""},    {"alarm", "i"},
      {"pause", ""},  {"sync", ""},    {"kill", "ii"},    {"dup", "i"},
      {"brk", "i"},   {"dup2", "ii"},  {"openat", "isii"}};
  for (auto [Name, Letters] : Known)
    if (Name == SystemCall)
      return Letters;
  return std::nullopt;
}

static void writeNumberedCall(Writer &W, std::optional<uint64_t> Number) {
  const machine::SystemCallConvention &Calls = W.P.Machine.SystemCalls;
  StubCall C{W, "syscall", /*IsSystemCall=*/true};
  for (auto [Ending, Name] : Calls.Names) {
    if (Name != "exit" && Name != "exit_group")
      continue;
    if (Number == Ending)
      return endRun(W, C.get(0));
    if (!Number)
      W.when(eq(W.wrap(W.read(Calls.Number)), Ending),
             [&] { endRun(W, C.get(0)); });
  }

  auto Named = Number ? Calls.Names.find(*Number) : Calls.Names.end();
  std::optional<StringRef> Letters =
      Named == Calls.Names.end() ? std::nullopt : findLetters(Named->second);
  if (!Letters) {
    W.P.Assumptions.insert("any other system call is an event with all its "
                           "argument registers");
    W.add({Site::Event, "syscall number"}, W.read(Calls.Number));
    return makeOutsideCall(C, {Calls.Arguments});
  }
  C.Name += " " + Named->second.str();
  W.P.Assumptions.insert(C.Name + " is an event, with the arguments '" +
                         Letters->str() + "'");
  if (W.P.Opts.For != Purpose::ProofByCalls)
    return makeEvent(C, *Letters);
  W.P.HasSummaries = true;
  makeOutsideCall(C, {ArrayRef(Calls.Arguments).take_front(Letters->size()),
                      /*IsDeclared=*/true});
}

void binary::writeSystemCall(Writer &W) {
  constexpr unsigned MaxNumbers = 16;
  constexpr int64_t LastError = 4095;
  const machine::SystemCallConvention &Calls = W.P.Machine.SystemCalls;
  if (Calls.Names.empty()) {
    W.add({Site::Unsupported, "nothing tells what this system call does"});
    return;
  }
  W.switchOn(W.wrap(W.read(Calls.Number)), MaxNumbers, writeNumberedCall);
  Expr Result = W.wrap(W.read(Calls.Results[0]));
  clobber(W, ArrayRef(Calls.Results).drop_front(), Result.V);
  if (!Calls.FailureFlag)
    return;
  Expr Failed = ule(W.word(-LastError), Result);
  W.write(*Calls.FailureFlag, Failed.V);
  W.write(Calls.Results[0], choose(Failed, W.word(0) - Result, Result).V);
}
