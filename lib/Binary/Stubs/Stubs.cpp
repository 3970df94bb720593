//===- Stubs.cpp - Which stub replaces a function -------------------------===//

#include "Stubs.h"
#include "Imports.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

void binary::makeSilentCall(const StubCall &C, const Stub &Declared) {
  Writer &W = C.W;
  W.set(Scratch::Digest, Declared.IsStateful ? C.choose() : W.word(0));
  if (Declared.IsStateful && Declared.Arguments->empty()) {
    C.give(W.get(Scratch::Digest));
    W.set(Scratch::Digest, StubCall{W, "registers of " + C.Name}.choose());
    return;
  }
  for (auto [Index, Letter] : llvm::enumerate(*Declared.Arguments))
    if (Letter == 's')
      sendString(W, C.argument(Index), TextSink::Digest);
    else if (Letter == 'i')
      W.set(Scratch::Digest,
            W.answer("digest", {W.get(Scratch::Digest), C.get(Index)}));
  Expr Result = W.answer(C.Name, W.get(Scratch::Digest));
  if (size_t Buffer = Declared.Arguments->find('o'); Buffer != StringRef::npos)
    readBytes(C, Result, Buffer);
  else
    C.give(Result);
}

void binary::makeEvent(const StubCall &C, StringRef Letters) {
  Writer &W = C.W;
  SmallVector<Value *> Words;
  for (auto [Index, Letter] : llvm::enumerate(Letters))
    if (Letter == 'i')
      Words.push_back(C.get(Index).V);
    else if (Letter == 'e' && namesErrno(W))
      Words.push_back(loadSilently(W, W.word(LibraryRegion.start()), 4).V);
  W.add({Site::Event, C.Name}, Words);
  for (auto [Index, Letter] : llvm::enumerate(Letters))
    if (Letter == 's')
      sendString(W, C.argument(Index), TextSink::Events);
    else if (Letter == 'b')
      sendBytes(W, C.argument(Index), C.argument(Index + 1));
    else if (Letter == 'f')
      sendFormatted(W, Index);
  if (size_t Buffer = Letters.find('o'); Buffer != StringRef::npos)
    return readBytes(C, Buffer ? C.get(0) : W.word(0), Buffer);
  C.give(C.choose());
  W.set(Scratch::Digest, StubCall{W, "registers of " + C.Name}.choose());
  if (!C.IsSystemCall)
    setError(W, W.get(Scratch::Digest));
  if (changesStreams(C.Name))
    disturbStreams(W, W.get(Scratch::Digest));
}

static const Model *findModel(StringRef Name) {
  for (ArrayRef<Model> Group : {getHeapModels(), getStreamModels(),
                                getStringModels(), getProcessModels()})
    for (const Model &Known : Group)
      if (llvm::is_contained(llvm::split(Known.Names, ' '), Name))
        return &Known;
  return nullptr;
}

static const LibraryStub *findMachineStub(StringRef Name) {
  const LibraryStub *Known = findLibraryStub(Name);
  return Known && Known->fitsMachineCode() ? Known : nullptr;
}

static bool isUsersStub(StringRef Name, const Options &Opts) {
  return Opts.Ignored.contains(Name.str()) || findStub(Opts.Declared, Name);
}

bool binary::replacesDefinition(StringRef Function, const Options &Opts) {
  auto Overrides = [](const auto *Known) { return Known && Known->Overrides; };
  return !Function.empty() &&
         (Overrides(findModel(Function)) ||
          Overrides(findMachineStub(Function)) ||
          isUsersStub(Function, Opts)) &&
         !Opts.Unstubbed.contains(Function.str());
}

/// A stub must not hide a change from a user who has asked for nothing.
static bool hidesChange(const elf::Symbol &S, const Options &Opts,
                        const AddressSpace &Memory) {
  if (!Opts.HeedsFirstContents || !Memory.Graph || isUsersStub(S.Name, Opts))
    return false;
  Places At;
  for (Version In : BothVersions) {
    const elf::Symbol *Own = Memory.Plan.Files[In]->findSymbol(S.Name);
    if (!Own || !Own->IsCode)
      return false;
    At[In] = Own->getCodePointer();
  }
  return !Memory.Graph->matchFunctions(At).IsSame;
}

std::map<uint64_t, std::string>
binary::findStubbedFunctions(const Input &Source, const Options &Opts,
                             const AddressSpace &Memory) {
  std::map<uint64_t, std::string> Found = Source.File.Imports;
  const elf::Symbol *StartUp = Source.File.findSymbol("__libc_start_main");
  bool HoldsLibrary = StartUp && StartUp->IsCode;
  for (const elf::Symbol &S : Source.File.Symbols) {
    if (!S.IsCode || S.Address == (Source.Entry & ~uint64_t(1)))
      continue;
    bool IsReplaced = replacesDefinition(S.Name, Opts) ||
                      (HoldsLibrary && !Opts.Unstubbed.contains(S.Name) &&
                       (findModel(S.Name) || findMachineStub(S.Name)));
    if (IsReplaced && (&S == StartUp || !hidesChange(S, Opts, Memory)))
      Found[S.Address] = S.Name;
  }
  Found[ExitPointer] = "exit";
  return Found;
}

std::vector<Register>
binary::listScratchRegisters(const machine::Description &Machine,
                             unsigned NumResults) {
  std::vector<Register> Found;
  for (Register R = 0; R < Machine.Registers.size(); ++R)
    if (R != Machine.StackPointer && R != Machine.LinkRegister &&
        !llvm::is_contained(Machine.CalleeSaved, R) &&
        !llvm::is_contained(ArrayRef(Machine.Results).take_front(NumResults),
                            R))
      Found.push_back(R);
  return Found;
}

void binary::clobber(Writer &W, ArrayRef<Register> Registers,
                     ArrayRef<Value *> Key) {
  for (Register R : Registers) {
    const machine::RegisterInfo &Info = W.P.Machine.Registers[R];
    W.write(R, W.add({.TheKind = Site::Answer,
                      .Name = Info.Name + " after a call",
                      .IsLeftByCall = true},
                     Key, Info.Ty)
                   .V);
  }
}

/// Its result may be wide, or a float.
static std::string writeDeclared(const StubCall &C, const Stub &Declared,
                                 bool IsImported) {
  Writer &W = C.W;
  const machine::Description &Machine = W.P.Machine;
  if (Declared.IsEvent)
    makeEvent(C, *Declared.Arguments);
  else
    makeSilentCall(C, Declared);
  if (Declared.Result)
    C.give(W.wrap(W.getBuilder().getConstant(
        W.P.Word, normalize(W.P.Word, *Declared.Result))));
  std::vector<Register> Changed = listScratchRegisters(Machine, 1);
  // A compiler may count on what its own function leaves alone.
  if (!IsImported)
    llvm::erase_if(Changed, [&](Register R) {
      return !findStub(W.P.Opts.Declared, C.Name) ||
             !llvm::is_contained(llvm::concat<const Register>(
                                     Machine.Results, Machine.FloatResults),
                                 R);
    });
  if (W.isOpen())
    clobber(W, Changed,
            W.answer("rest of " + C.Name, W.get(Scratch::Digest)).V);
  return (Declared.IsEvent ? "is an event" : "is silent") +
         (", with the arguments '" + *Declared.Arguments + "'");
}

static std::string writeImport(const StubCall &C) {
  Writer &W = C.W;
  const machine::Description &Machine = W.P.Machine;
  if (mayReturnTwice(C.Name) && W.P.Memory.isRelinked()) {
    W.add({Site::Unsupported, C.Name + " may return twice"});
    return "is not modelled";
  }
  W.P.Memory.checkVersion(C.Name);
  W.P.UsesThreadLocals |= C.Name == "__aeabi_read_tp";
  std::optional<unsigned> Arity = findArity(C.Name);
  OutsideCall Call{ArrayRef(Machine.Arguments).take_front(Arity.value_or(~0U)),
                   Arity.has_value(),
                   !Arity || *Arity > Machine.Arguments.size()};
  if (!Arity)
    llvm::append_range(Call.Registers,
                       llvm::concat<const Register>(Machine.FloatArguments,
                                                    Machine.OtherArguments));
  makeOutsideCall(C, std::move(Call));
  if (W.isOpen())
    clobber(W, listScratchRegisters(Machine, 1), W.get(Scratch::Digest).V);
  return (Arity ? "is an event with its arguments"
                : "is an event with all its argument registers") +
         std::string(W.P.Memory.isRelinked()
                         ? " and memory, and changes memory alike on both sides"
                         : ", and an arbitrary result; memory that it uses is "
                           "ignored");
}

static std::string writeLibraryFunction(const StubCall &C, bool IsImported) {
  Writer &W = C.W;
  if (writeMathFunction(C))
    return "has its usual effect";
  const Model *Known = findModel(C.Name);
  const LibraryStub *OfLibrary = findMachineStub(C.Name);
  if (!Known && !OfLibrary)
    return writeImport(C);
  // A callee that is an event may share the state that a model has.
  if (W.P.Opts.For == Purpose::ProofByCalls && !(Known && Known->StandsAlone)) {
    W.P.HasSummaries = true;
    return writeImport(C);
  }
  if (isBufferedOutput(C.Name))
    W.set(Scratch::IsBuffered, W.truth(true));
  if (!Known) {
    std::string Meaning = writeDeclared(C, *OfLibrary, IsImported);
    return OfLibrary->Meaning.empty() ? Meaning : OfLibrary->Meaning.str();
  }
  Known->Write(C);
  if (IsImported && W.isOpen())
    clobber(
        W,
        listScratchRegisters(W.P.Machine, C.Name.ends_with("divmod") ? 2 : 1),
        {});
  return Known->Meaning.empty() ? "has its usual effect" : Known->Meaning.str();
}

/// \returns what it is taken to do.
static std::string writeStubBody(const StubCall &C, bool IsImported) {
  if (C.W.P.Opts.Ignored.contains(C.Name))
    return "is ignored";
  if (const Stub *Declared = findStub(C.W.P.Opts.Declared, C.Name))
    return writeDeclared(C, *Declared, IsImported);
  narrowArguments(C);
  std::string Meaning = writeLibraryFunction(C, IsImported);
  narrowResult(C);
  return Meaning;
}

void binary::writeStub(Writer &W, const std::string &Name, uint64_t Address) {
  Program &P = W.P;
  // What `main` returns to is no call of the program's.
  if (Address == ExitPointer)
    return findModel(Name)->Write({W, Name});
  std::string Meaning =
      writeStubBody({W, Name}, P.File.Imports.contains(Address));
  P.Assumptions.insert(Name + " " + Meaning);
  if (!P.File.Imports.contains(Address) && !P.Opts.Ignored.contains(Name))
    P.Replaced.insert(Name);
  if (W.isOpen())
    returnToCaller(W);
}
