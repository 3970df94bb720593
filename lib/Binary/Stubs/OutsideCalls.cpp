//===- OutsideCalls.cpp - Calls of code that is not lifted ----------------===//

// An import with no stub, a pointer from outside and a function that both files
// have in common are alike: the call is an event on its arguments and on all
// memory outside the stack, and both sides get the same results and the same
// memory back. That covers whatever the callee does, whatever state it keeps.

#include "Imports.h"
#include "Stubs.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

/// A function of this size is cheaper to inline, and may not keep to the ABI.
static constexpr uint64_t SmallFunction = 48;

static void shareMemory(Program &P) {
  if (P.Memory.isRelinked() && !std::exchange(P.CallsOutside, true))
    P.HasGrown = true;
}

void binary::admitInterrupts(Writer &W) {
  if (!W.P.Memory.isRelinked() || W.P.Opts.seeksWitness())
    return;
  shareMemory(W.P);
  W.add({.TheKind = Site::Event,
         .Name = InterruptEvent.str(),
         .Outside = OutsideCall{.IsDeclared = true}});
}

void binary::makeOutsideCall(const StubCall &C, OutsideCall Call, Expr Target) {
  Writer &W = C.W;
  Program &P = W.P;
  shareMemory(P);
  SmallVector<Value *> Words;
  if ((Call.HasTarget = Target.V))
    Words.push_back(Target.V);
  for (Register R : Call.Registers)
    Words.push_back(W.read(R));
  W.add({.TheKind = Site::Event, .Name = C.Name, .Outside = std::move(Call)},
        Words);

  bool Returns = !neverReturns(C.Name), MayBeCaught = false;
  for (const Context *Pending = &W.In; Pending; Pending = Pending->Caller)
    if (Pending->Made) {
      MayBeCaught |= Pending->Made->HasHandler;
      Returns &=
          C.IsSystemCall || Pending != &W.In || !Pending->Made->NeverReturns;
    }
  if (MayBeCaught)
    W.add({Site::Requirement,
           "this call may throw, and handlers are not modelled"},
          (~W.add({Site::Choice, C.Name + " throws"}, {}, Type::getBool())).V);
  if (!Returns) {
    W.add({Site::Exit}, W.word(0).V);
    return;
  }
  Expr Number = StubCall{W, "registers of " + C.Name}.choose();
  W.set(Scratch::Digest, Number);
  disturbStreams(W, Number);
  if (!C.IsSystemCall)
    W.set(Scratch::IsBuffered, W.truth(true));
  W.write(P.Machine.Results[0], W.add({.TheKind = Site::Choice,
                                       .Name = C.Name + "()",
                                       .MayBePointer = P.CallsOutside},
                                      {}, P.Word)
                                    .V);
}

void binary::callThroughPointer(Writer &W, Expr Pointer) {
  const machine::Description &Machine = W.P.Machine;
  OutsideCall Call{.TakesStack = true};
  llvm::append_range(Call.Registers,
                     llvm::concat<const Register>(Machine.Arguments,
                                                  Machine.FloatArguments,
                                                  Machine.OtherArguments));
  makeOutsideCall({W, PointerCallEvent.str()}, std::move(Call), Pointer);
  W.P.Assumptions.insert(
      "a call through a pointer from outside is an event with "
      "its argument registers and memory, and changes memory "
      "alike on both sides");
  if (!W.isOpen())
    return;
  clobber(W, listScratchRegisters(Machine, 1), W.get(Scratch::Digest).V);
  returnToCaller(W);
}

static std::optional<Places> findTwin(const Program &P, Position At) {
  MatchGraph *Graph = P.Memory.Graph;
  if (!Graph || P.Stubbed.contains(At.Address))
    return std::nullopt;
  Version Own = P.Memory.Own;
  SmallVector<uint64_t, 1> Twins =
      Graph->findTwins(Own, {Referent::Function, At.getPointer()});
  if (Twins.empty())
    return std::nullopt;
  Places Both{At.getPointer(), At.getPointer()};
  Both[!Own] = Twins.front();
  return Both;
}

std::optional<Places> binary::findSummary(const Program &P, Position At) {
  std::optional<Places> Both =
      P.Opts.For == Purpose::ProofByCalls ? findTwin(P, At) : std::nullopt;
  if (!Both)
    return std::nullopt;
  bool IsSmall = llvm::all_of(BothVersions, [&](Version In) {
    const Outline &Body = P.Memory.Graph->Files[In].getOutline((*Both)[In]);
    return Body.Calls.empty() && Body.Steps.size() <= SmallFunction &&
           !Body.HasUnliftedCode && !Body.HasLoop;
  });
  return IsSmall ? std::nullopt : Both;
}

bool binary::isTooLargeToInline(const Program &P, Position At) {
  constexpr uint64_t MaxSize = 20'000;
  return findTwin(P, At) &&
         !P.Memory.Graph->Files[P.Memory.Own].Map.HoldsLibrary &&
         P.Memory.Graph->Files[P.Memory.Own]
                 .getInterface(At.getPointer())
                 .Size > MaxSize;
}

void binary::callSummary(Writer &W, Places Functions) {
  Program &P = W.P;
  MatchGraph &Graph = *P.Memory.Graph;
  Interface Either;
  for (Version In : BothVersions) {
    const Interface &Own = Graph.Files[In].getInterface(Functions[In]);
    Either.Reads |= Own.Reads;
    Either.Writes |= Own.Writes;
    Either.TakesStack |= Own.TakesStack;
  }
  OutsideCall Call{.IsDeclared = true, .TakesStack = Either.TakesStack};
  std::vector<Register> Changed;
  for (Register R : listScratchRegisters(P.Machine, 0)) {
    if (Either.Reads[R] && !P.Machine.Registers[R].Ty.isBool())
      Call.Registers.push_back(R);
    if (Either.Writes[R])
      Changed.push_back(R);
  }
  // No import has such a name.
  std::string Name = "call of " + elf::formatAddress(Functions[Old]);
  Register Result = P.Machine.Results[0];
  Value *Before = W.read(Result);
  makeOutsideCall({W, Name}, std::move(Call));
  P.HasSummaries = true;
  P.Assumptions.insert(
      "a function that is the same in both files does the same for the same "
      "arguments and memory");
  if (!W.isOpen())
    return;
  if (!Either.Writes[Result])
    W.write(Result, Before);
  llvm::erase(Changed, Result);
  clobber(W, Changed, W.get(Scratch::Digest).V);
  returnToCaller(W);
}

static void noteIgnoredMemory(Program &P, const Site &S,
                              const AddressRanges &Written) {
  origin::Set Pointers =
      origin::Frames | origin::Heap | origin::ReadOnly | origin::Writable;
  if (P.followsPointers())
    Pointers |= origin::Other;
  if (S.Operand->From & Pointers)
    P.Unsound.insert("ignoring what " + S.Name + " may do with pointers");
  if (S.Outside->MayUseStack)
    P.Unsound.insert("ignoring what " + S.Name + " may take from the stack");
  if (overlaps(Written, elf::ImportRegion) ||
      llvm::any_of(P.File.Copies, [&](const elf::CopiedVariable &Copy) {
        return overlaps(Written, Copy.Range);
      }))
    P.Unsound.insert("ignoring what " + S.Name +
                     " may do with imported variables");
}

std::vector<GuessedCall>
binary::reviewOutsideCalls(Program &P, const AddressRanges &Written) {
  std::vector<GuessedCall> Calls;
  for (const Routine &R : P.Routines)
    for (auto [I, S] : R.SiteOf) {
      if (!S->Outside || !S->Operand)
        continue;
      if (!P.CallsOutside)
        noteIgnoredMemory(P, *S, Written);
      GuessedCall &Guess =
          Calls.emplace_back(S->Name, I->getLoc().getAddress());
      if (S->Outside->HasTarget)
        Guess.Evident.insert(Guess.Registers.emplace_back("target"));
      for (Register Index : S->Outside->Registers) {
        Guess.Registers.push_back(P.Machine.Registers[Index].Name);
        if (S->Outside->Evident.contains(Index))
          Guess.Evident.insert(Guess.Registers.back());
      }
    }
  return Calls;
}
