//===- Stubs.cpp - Library functions and system calls ---------------------===//

#include "Stubs.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::machine;

namespace {
/// One call of a stub, as it is being written.
struct StubCall {
  Operand argument(unsigned Index) const {
    return Operand::argument(Index, IsSystemCall);
  }
  Expr get(unsigned Index) const { return argument(Index)(W); }
  void give(Expr Result, unsigned Index = 0) const {
    W.write(W.P.Machine.Results[Index], Result.V);
  }
  /// Any value, but the same for the nth call on each side.
  Expr choose() const {
    return W.add({Site::Choice, Name + "()"}, {}, Type::getBits(32));
  }

  Writer &W;
  std::string Name;
  bool IsSystemCall = false;
};

/// A function that does more than a stub can say.
struct Model {
  /// Separated by spaces.
  StringRef Names;
  void (*Write)(const StubCall &);
  /// For the report. It says what is ignored.
  StringRef Meaning;
  /// Whether it also replaces a function that the file defines. All do if the
  /// file holds the C library.
  bool Overrides = true;
};
} // namespace

static constexpr StringRef UnknownFunction =
    "is an event with all its argument registers, and an arbitrary result; "
    "memory that it uses is ignored";

/// Fills the first Scratch::Length bytes of \p Buffer from the environment.
static void fillBuffer(Writer &W, const Operand &Buffer) {
  forEachByte(W, Buffer, Scratch::Length, 1,
              [Buffer](Writer &W, Expr Offset, unsigned) {
                Expr Byte = W.add({Site::Answer, "input"},
                                  {W.get(Scratch::Token).V, Offset.V},
                                  Type::getBits(8));
                W.store((Buffer(W) + Offset).V, Byte.V);
              });
}

/// Gets up to \p Limit items from \p Source, whose number goes in
/// Scratch::Digest. If that is negative, the call has failed.
static void askForInput(const StubCall &C, Expr Source, Expr Limit) {
  Writer &W = C.W;
  constexpr Type Word = Type::getBits(32);
  Expr Token = W.add({Site::Answer, "stream"}, {Source.V, C.choose().V}, Word);
  Expr Count = W.add({Site::Answer, "available"}, Token.V, Word);
  W.set(Scratch::Token, Token);
  W.set(Scratch::Digest, Count);
  W.set(Scratch::Length, choose(lt(Count, 0), W.word(0),
                                choose(ult(Count, Limit), Count, Limit)));
}

static void readBytes(const StubCall &C, Expr Source, unsigned Buffer) {
  Writer &W = C.W;
  askForInput(C, Source, C.get(Buffer + 1));
  fillBuffer(W, C.argument(Buffer));
  C.give(choose(lt(W.get(Scratch::Digest), 0), W.word(-1),
                W.get(Scratch::Length)));
}

static void readItems(const StubCall &C) {
  Writer &W = C.W;
  askForInput(C, C.get(3), C.get(1) * C.get(2));
  fillBuffer(W, C.argument(0));
  C.give(choose(eq(C.get(1), 0), W.word(0),
                emit(Op::UDiv, W.get(Scratch::Length), C.get(1))));
}

/// Gives a function of the arguments that \p Declared lists.
static void makeSilentCall(const StubCall &C, const Stub &Declared) {
  constexpr Type Word = Type::getBits(32);
  Writer &W = C.W;
  if (Declared.IsStateful && Declared.Arguments->empty())
    return C.give(C.choose());
  W.set(Scratch::Digest, Declared.IsStateful ? C.choose() : W.word(0));
  for (auto [Index, Letter] : llvm::enumerate(*Declared.Arguments))
    if (Letter == 's')
      sendString(W, C.argument(Index), TextSink::Digest);
    else if (Letter == 'i')
      W.set(Scratch::Digest,
            W.add({Site::Answer, "digest"},
                  {W.get(Scratch::Digest).V, C.get(Index).V}, Word));
  Expr Result = W.add({Site::Answer, C.Name}, W.get(Scratch::Digest).V, Word);
  if (size_t Buffer = Declared.Arguments->find('o'); Buffer != StringRef::npos)
    readBytes(C, Result, Buffer);
  else
    C.give(Result);
}

static void makeEvent(const StubCall &C, StringRef Signature) {
  SmallVector<Value *> Words;
  for (auto [Index, Letter] : llvm::enumerate(Signature))
    if (Letter == 'i')
      Words.push_back(C.get(Index).V);
  C.W.add({Site::Event, C.Name}, Words);
  for (auto [Index, Letter] : llvm::enumerate(Signature))
    if (Letter == 's')
      sendString(C.W, C.argument(Index), TextSink::Events);
    else if (Letter == 'b')
      sendBytes(C.W, C.argument(Index), C.argument(Index + 1));
    else if (Letter == 'f')
      sendFormatted(C.W, Index);
  if (size_t Buffer = Signature.find('o'); Buffer != StringRef::npos)
    readBytes(C, C.W.word(0), Buffer);
  else
    C.give(C.choose());
}

static void writeItems(const StubCall &C) {
  Writer &W = C.W;
  W.set(Scratch::Length, C.get(1) * C.get(2));
  W.add({Site::Event, C.Name}, {C.get(3).V, W.get(Scratch::Length).V});
  sendBytes(W, C.argument(0), Scratch::Length);
  C.give(W.add({Site::Answer, C.Name}, {C.choose().V, C.get(1).V},
               Type::getBits(32)));
}

/// Blocks lie whole pages apart, so that their addresses seldom depend on
/// small changes of size.
static void allocate(const StubCall &C, Expr Size) {
  constexpr int64_t Page = 4096;
  Writer &W = C.W;
  Expr Top = W.get(Scratch::HeapTop);
  Expr Fits = ult(Size, HeapRegion.size()) &
              ule(Top + Size, HeapRegion.end() - 2 * Page);
  W.set(Scratch::HeapTop, Top + choose(Fits, (Size + 2 * Page - 1) & -Page, 0));
  C.give(choose(Fits & ne(C.choose(), -1), Top, 0));
}

static void copyBytes(const StubCall &C, const Operand &Length) {
  forEachByte(C.W, C.argument(0), Length, 4,
              [To = C.argument(0), From = C.argument(1)](Writer &W, Expr Offset,
                                                         unsigned Bytes) {
                W.store((To(W) + Offset).V,
                        W.load((From(W) + Offset).V, Bytes));
              });
}

static void moveBytes(const StubCall &C) {
  forEachByte(C.W, C.argument(0), C.argument(2), 1,
              [To = C.argument(0), From = C.argument(1),
               Length = C.argument(2)](Writer &W, Expr Offset, unsigned) {
                Offset = choose(ult(To(W) - From(W), Length(W)),
                                Length(W) - 1 - Offset, Offset);
                W.store((To(W) + Offset).V, W.load((From(W) + Offset).V, 1));
              });
}

/// \p Filler is the index of an argument; without one, the bytes become zero.
static void setBytes(const StubCall &C, unsigned Length,
                     std::optional<unsigned> Filler) {
  forEachByte(C.W, C.argument(0), C.argument(Length), 4,
              [Filler](Writer &W, Expr Offset, unsigned Bytes) {
                Expr Byte = Filler ? Operand::argument(*Filler)(W) : W.word(0);
                SmallVector<Expr, 4> Copies(Bytes, extract(Byte, 0, 8));
                W.store((Operand::argument(0)(W) + Offset).V,
                        concatenate(Copies).V);
              });
}

static void allocateZeros(const StubCall &C) {
  Writer &W = C.W;
  Expr Size = multiplyWide(C.get(0), C.get(1), /*IsSigned=*/false);
  W.set(Scratch::Length, extract(Size, 0, 32));
  allocate(C, choose(eq(lshr(Size, 32), 0), W.get(Scratch::Length), -1));
  W.when(ne(C.get(0), 0), [&] {
    forEachByte(W, C.argument(0), Scratch::Length, 4,
                [](Writer &W, Expr Offset, unsigned Bytes) {
                  W.store((Operand::argument(0)(W) + Offset).V,
                          extract(W.word(0), 0, 8 * Bytes).V);
                });
  });
}

static void parseNumber(const StubCall &C) {
  Writer &W = C.W;
  W.set(Scratch::Token, C.get(0));
  makeSilentCall(C, {.Arguments = "s_i"});
  W.when(ne(C.get(1), 0), [&] {
    W.set(Scratch::Digest, W.add({Site::Answer, "digits"},
                                 W.get(Scratch::Digest).V, Type::getBits(32)));
    measureString(W, Scratch::Token);
    Expr Used = W.get(Scratch::Digest), Limit = W.get(Scratch::Length);
    W.store(C.get(1).V,
            (W.get(Scratch::Token) + choose(ult(Used, Limit), Used, Limit)).V);
  });
}

static void copyAndPad(const StubCall &C) {
  Writer &W = C.W;
  W.set(Scratch::Index, W.word(0));
  W.set(Scratch::Digest, W.word(1));
  W.loop([&] { return ult(W.get(Scratch::Index), C.get(2)); },
         [&] {
           W.when(ne(W.get(Scratch::Digest), 0), [&] {
             W.set(
                 Scratch::Digest,
                 extend(W.wrap(W.load((C.get(1) + W.get(Scratch::Index)).V, 1)),
                        32));
           });
           W.store((C.get(0) + W.get(Scratch::Index)).V,
                   extract(W.get(Scratch::Digest), 0, 8).V);
           W.set(Scratch::Index, W.get(Scratch::Index) + 1);
         });
}

static void copyString(const StubCall &C) {
  measureString(C.W, C.argument(1));
  C.W.set(Scratch::Length, C.W.get(Scratch::Length) + 1);
  copyBytes(C, Scratch::Length);
}

static void compareBytes(const StubCall &C, bool StopsAtNul, bool HasLimit) {
  Writer &W = C.W;
  W.set(Scratch::Index, W.word(0));
  W.set(Scratch::Length, HasLimit ? C.get(2) : W.word(-1));
  W.set(Scratch::Digest, W.word(0));
  W.loop([&] { return ult(W.get(Scratch::Index), W.get(Scratch::Length)); },
         [&] {
           Expr Index = W.get(Scratch::Index);
           Expr A = extend(W.wrap(W.load((C.get(0) + Index).V, 1)), 32),
                B = extend(W.wrap(W.load((C.get(1) + Index).V, 1)), 32);
           W.set(Scratch::Digest, A - B);
           W.set(Scratch::Index, Index + 1);
           W.when(StopsAtNul ? ne(A, B) | eq(A, 0) : ne(A, B),
                  [&] { W.set(Scratch::Length, W.word(0)); });
         });
  C.give(W.get(Scratch::Digest));
}

static void divide(const StubCall &C, bool IsSigned) {
  C.W.when(eq(C.get(1), 0), [&] { C.W.add({Site::Trap, "division by zero"}); });
  Expr A = C.get(0), B = C.get(1);
  C.give(emit(IsSigned ? Op::Div : Op::UDiv, A, B));
  if (C.Name.ends_with("mod"))
    C.give(emit(IsSigned ? Op::Rem : Op::URem, A, B), 1);
}

static void exitWithMessage(const StubCall &C) {
  Writer &W = C.W;
  W.add({Site::Event, C.Name});
  W.when(ne(C.get(1), 0), [&] { sendFormatted(W, 1); });
  W.add({Site::Exit}, C.get(0).V);
}

/// The C library's start-up, which calls `main` and exits with its result.
static void startMain(const StubCall &C) {
  Writer &W = C.W;
  const Description &Machine = W.P.Machine;
  const elf::Symbol *Main = W.P.File.findSymbol("main");
  // PowerPC passes a table whose second word is the function.
  Expr Callee = Main ? W.word(Main->Address | Main->IsThumb)
                : Machine.Arch == Architecture::ARM
                    ? C.get(0)
                    : loadSilently(W, C.get(5) + 4, 4);
  static constexpr StringRef Parameters[] = {"argc", "argv", "envp"};
  for (auto [Index, Name] : llvm::enumerate(Parameters))
    W.write(Machine.Arguments[Index],
            W.add({Site::Answer, Name.str()}, {}, Type::getBits(32)).V);
  W.write(Machine.LinkRegister, W.word(ExitPointer).V);
  callPointer(W, Callee, W.In.Path.empty() ? 0 : W.In.Path.back(),
              {ExitPointer});
}

static const Model Models[] = {
    {"fwrite", writeItems,
     "is an event with its destination and bytes, and an arbitrary result"},
    {"read", [](const StubCall &C) { readBytes(C, C.get(0), 1); },
     "silently gets arbitrary bytes; errno is ignored"},
    {"fread", readItems, "silently gets arbitrary bytes; errno is ignored"},
    {"strtol strtoul", parseNumber,
     "is an arbitrary function of its text and base; errno is ignored", false},
    {"calloc", allocateZeros, "silently gives null or a fresh block of zeros",
     false},
    {"malloc", [](const StubCall &C) { allocate(C, C.get(0)); },
     "silently gives null or a fresh block, from a heap of 160 MiB"},
    {"free", [](const StubCall &) {}, "does nothing; misuse of it is ignored",
     false},
    {"exit", [](const StubCall &C) { C.W.add({Site::Exit}, C.get(0).V); },
     "ends the run; exit handlers are ignored"},
    {"_exit _Exit",
     [](const StubCall &C) { C.W.add({Site::Exit}, C.get(0).V); },
     "ends the run", false},
    {"abort __stack_chk_fail __assert_fail",
     [](const StubCall &C) { C.W.add({Site::Trap, C.Name}); },
     "ends the run in failure"},
    {"err errx", exitWithMessage,
     "is an event with its message, and ends the run"},
    {"__libc_start_main", startMain,
     "calls main and exits; constructors and exit handlers are ignored"},
    {"memcpy __aeabi_memcpy __aeabi_memcpy4 __aeabi_memcpy8",
     [](const StubCall &C) { copyBytes(C, C.argument(2)); }, "copies forwards"},
    {"memset", [](const StubCall &C) { setBytes(C, 2, 1); }},
    {"__aeabi_memset __aeabi_memset4 __aeabi_memset8",
     [](const StubCall &C) { setBytes(C, 1, 2); }},
    {"__aeabi_memclr __aeabi_memclr4 __aeabi_memclr8",
     [](const StubCall &C) { setBytes(C, 1, std::nullopt); }},
    {"__aeabi_idiv __aeabi_idivmod",
     [](const StubCall &C) { divide(C, true); }},
    {"__aeabi_uidiv __aeabi_uidivmod",
     [](const StubCall &C) { divide(C, false); }},
    {"memmove", moveBytes, "", false},
    {"strcpy", copyString, "", false},
    {"strncpy", copyAndPad, "", false},
    {"strlen",
     [](const StubCall &C) {
       measureString(C.W, C.argument(0));
       C.give(C.W.get(Scratch::Length));
     },
     "", false},
    {"strcmp", [](const StubCall &C) { compareBytes(C, true, false); }, "",
     false},
    {"strncmp", [](const StubCall &C) { compareBytes(C, true, true); }, "",
     false},
    {"memcmp bcmp", [](const StubCall &C) { compareBytes(C, false, true); }, "",
     false},
};

static const Model *findModel(StringRef Name) {
  for (const Model &Known : Models)
    if (llvm::is_contained(llvm::split(Known.Names, ' '), Name))
      return &Known;
  return nullptr;
}

static const LibraryStub *findMachineStub(StringRef Name) {
  const LibraryStub *Known = findLibraryStub(Name);
  return Known && Known->fitsMachineCode() ? Known : nullptr;
}

std::map<uint64_t, std::string>
binary::findStubbedFunctions(const Input &Source, const Options &Opts) {
  std::map<uint64_t, std::string> Found = Source.File.Imports;
  const elf::Symbol *StartUp = Source.File.findSymbol("__libc_start_main");
  bool HoldsLibrary = StartUp && StartUp->IsCode;
  for (const elf::Symbol &S : Source.File.Symbols) {
    if (!S.IsCode)
      continue;
    auto Applies = [&](const auto *Known) {
      return Known && (HoldsLibrary || Known->Overrides);
    };
    bool IsReplaced =
        Applies(findModel(S.Name)) || Applies(findMachineStub(S.Name)) ||
        Opts.Ignored.contains(S.Name) || findStub(Opts.Declared, S.Name);
    if (IsReplaced && !Opts.Unstubbed.contains(S.Name) &&
        S.Address != (Source.Entry & ~1u))
      Found[S.Address] = S.Name;
  }
  Found[ExitPointer] = "_exit";
  return Found;
}

static void makeUnknownEvent(const StubCall &C,
                             std::vector<Register> Registers) {
  SmallVector<Value *> Words;
  for (Register Index : Registers)
    Words.push_back(C.W.read(Index));
  C.W.add({.TheKind = Site::Event,
           .Name = C.Name,
           .Undeclared = {{std::move(Registers)}}},
          Words);
  C.give(C.choose());
}

/// Gives arbitrary values to the registers that a call need not keep, but for
/// the first \p NumResults. They depend on \p Key, if there is one.
static void clobberRegisters(Writer &W, unsigned NumResults,
                             ArrayRef<Value *> Key = {}) {
  const Description &Machine = W.P.Machine;
  for (auto [Index, Info] : llvm::enumerate(Machine.Registers))
    if (Index != Machine.StackPointer && Index != Machine.LinkRegister &&
        !llvm::is_contained(Machine.CalleeSaved, Index) &&
        !llvm::is_contained(ArrayRef(Machine.Results).take_front(NumResults),
                            Index))
      W.write(
          Index,
          W.add({Site::Answer, Info.Name + " after a call"}, Key, Info.Ty).V);
}

/// \returns what it is taken to do; or nothing, if there is no stub.
static std::optional<std::string> writeKnownStub(const StubCall &C) {
  const Stub *Declared = findStub(C.W.P.Opts.Declared, C.Name);
  const LibraryStub *OfLibrary = Declared ? nullptr : findMachineStub(C.Name);
  if (OfLibrary)
    Declared = OfLibrary;
  if (Declared) {
    if (Declared->IsEvent)
      makeEvent(C, *Declared->Arguments);
    else
      makeSilentCall(C, *Declared);
    if (Declared->Result)
      C.give(C.W.word(Declared->Result->wrapUnsigned(32).getSmall()));
    if (OfLibrary && !OfLibrary->Meaning.empty())
      return OfLibrary->Meaning.str();
    return (Declared->IsEvent ? "is an event" : "is silent") +
           (", with the arguments '" + *Declared->Arguments + "'");
  }
  const Model *Known = findModel(C.Name);
  if (!Known)
    return std::nullopt;
  Known->Write(C);
  return Known->Meaning.empty() ? "has its usual effect" : Known->Meaning.str();
}

/// \returns what it is taken to do.
static std::string writeStubBody(const StubCall &C, bool IsImported) {
  Writer &W = C.W;
  const Description &Machine = W.P.Machine;
  if (W.P.Opts.Ignored.contains(C.Name))
    return "is ignored";
  if (std::optional<std::string> Meaning = writeKnownStub(C)) {
    // A compiler may count on what its own function leaves alone.
    if (IsImported && W.isOpen())
      clobberRegisters(W, C.Name.ends_with("divmod") ? 2 : 1);
    return *Meaning;
  }
  std::vector<Register> Registers = Machine.Arguments;
  llvm::append_range(Registers, Machine.FloatArguments);
  makeUnknownEvent(C, std::move(Registers));
  // Some of them may hold the rest of its result.
  clobberRegisters(W, 1, StubCall{W, "registers of " + C.Name}.choose().V);
  return UnknownFunction.str();
}

void binary::writeStub(Writer &W, const std::string &Name, uint32_t Address) {
  Program &P = W.P;
  // What `main` returns to is no call of the program's, and takes no stub.
  if (Address == ExitPointer) {
    W.add({Site::Exit}, W.read(P.Machine.Arguments[0]));
    return;
  }
  std::string Meaning =
      writeStubBody({W, Name}, P.File.Imports.contains(Address));
  P.Assumptions.insert(Name + " " + Meaning);
  if (!P.File.Imports.contains(Address) && !P.Opts.Ignored.contains(Name))
    P.Replaced.insert(Name);
  if (W.isOpen())
    jumpIndirectly(W, W.wrap(W.read(P.Machine.LinkRegister)));
}

static void writeNumberedCall(Writer &W, std::optional<uint32_t> Number) {
  // Linux has the same numbers on both architectures, but for exit_group.
  static constexpr std::tuple<uint32_t, StringRef, StringRef> Table[] = {
      {2, "fork", ""},     {3, "read", "ioi"},   {4, "write", "ibi"},
      {5, "open", "sii"},  {6, "close", "i"},    {10, "unlink", "s"},
      {12, "chdir", "s"},  {19, "lseek", "iii"}, {20, "getpid", ""},
      {23, "setuid", "i"}, {24, "getuid", ""},   {27, "alarm", "i"},
      {29, "pause", ""},   {36, "sync", ""},     {37, "kill", "ii"},
      {41, "dup", "i"},    {45, "brk", "i"},     {63, "dup2", "ii"}};
  const Description &Machine = W.P.Machine;
  uint32_t ExitGroup = Machine.Arch == Architecture::ARM ? 248 : 234;
  StubCall C{W, "syscall", /*IsSystemCall=*/true};
  Expr Given =
      Number ? W.word(*Number) : W.wrap(W.read(Machine.SystemCalls.Number));
  W.when(eq(Given, 1) | eq(Given, ExitGroup),
         [&] { W.add({Site::Exit}, C.get(0).V); });
  if (Number == 1 || Number == ExitGroup)
    return;

  for (auto [Known, Name, Signature] : Table)
    if (Number == Known) {
      C.Name += " " + Name.str();
      W.P.Assumptions.insert(C.Name + " is an event, with the arguments '" +
                             Signature.str() + "'");
      return makeEvent(C, Signature);
    }
  W.P.Assumptions.insert("any other system call " + UnknownFunction.str());
  W.add({Site::Event, "syscall number"}, W.read(Machine.SystemCalls.Number));
  makeUnknownEvent(C, Machine.SystemCalls.Arguments);
}

void binary::writeSystemCall(Writer &W) {
  constexpr unsigned MaxNumbers = 16;
  const Description &Machine = W.P.Machine;
  W.switchOn(W.wrap(W.read(Machine.SystemCalls.Number)), MaxNumbers,
             writeNumberedCall);
  for (Register Index : llvm::drop_begin(Machine.SystemCalls.Results)) {
    const RegisterInfo &Clobbered = Machine.Registers[Index];
    W.write(Index, W.add({Site::Answer, "syscall " + Clobbered.Name},
                         W.read(Machine.Results[0]), Clobbered.Ty)
                       .V);
  }
}

std::vector<GuessedCall> binary::reviewUndeclaredCalls(Program &P) {
  origin::Set Pointers =
      origin::Frames | origin::Heap | origin::ReadOnly | origin::Writable;
  if (P.followsPointers())
    Pointers |= origin::Other;
  std::vector<GuessedCall> Calls;
  for (const Routine &R : P.Routines)
    for (auto [I, S] : R.SiteOf) {
      if (!S->Undeclared || !S->Operand)
        continue;
      const UndeclaredCall &Call = *S->Undeclared;
      if (S->Operand->From & Pointers)
        P.Unsound.insert("ignoring what " + S->Name + " may do with pointers");
      if (Call.MayUseStack && S->Name != "syscall")
        P.Unsound.insert("ignoring what " + S->Name +
                         " may take from the stack");
      GuessedCall &Guess =
          Calls.emplace_back(S->Name, I->getLoc().getAddress());
      for (auto [Position, Index] : llvm::enumerate(Call.Registers)) {
        Guess.Registers.push_back(P.Machine.Registers[Index].Name);
        if (Call.Evident.contains(Position))
          Guess.Evident.insert(Guess.Registers.back());
      }
    }
  return Calls;
}
