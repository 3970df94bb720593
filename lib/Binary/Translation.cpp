//===- Translation.cpp - Instructions, jumps, calls and returns -----------===//

#include "Stubs/Stubs.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

static constexpr unsigned MaxJumpTargets = 1024;
static constexpr size_t MaxLiftedInstructions = 200'000;

/// \p Body is null if a function begins there.
static void jumpTo(Writer &W, const Outline *Body, Position Target) {
  W.getBuilder().createBr(W.R.linkTo(W.In, Body, Target));
}

/// The entry's result, from the registers that its type goes in.
static Expr readResult(Writer &W) {
  const machine::Description &Machine = W.P.Machine;
  Type Ty = W.R.Code.getReturnType();
  ArrayRef<Register> Registers =
      Ty.isShownAsFloat() && !Machine.FloatResults.empty()
          ? Machine.FloatResults
          : Machine.Results;
  Expr First = W.wrap(W.read(Registers[0]));
  if (Ty.getWidth() <= First.getWidth())
    return extract(First, 0, Ty.getWidth());
  Expr Second = W.wrap(W.read(Registers[1]));
  return Machine.IsBigEndian ? concatenate({Second, First})
                             : concatenate({First, Second});
}

/// A jump to where a pending call resumes is a return, whatever makes it.
static bool tryToReturn(Writer &W, Position Target) {
  if (Target.Address == FinalReturnPointer) {
    SmallVector<Value *, 1> Result;
    if (!W.R.Code.getReturnType().isVoid())
      Result.push_back(readResult(W).V);
    W.add({Site::Return}, Result);
    return true;
  }
  for (Context *Call = &W.In; Call->Caller; Call = Call->Caller)
    if (Call->Continuation == Target) {
      W.getBuilder().createBr(W.R.createBlock(
          {.In = Call->Caller,
           .Address = Target.Address,
           .Write = [Target](Writer &W) { jumpTo(W, W.Body, Target); },
           .Arrival = Routine::Node::Resumed,
           .Body = Call->CallerBody}));
      return true;
    }
  return false;
}

/// Gives \p Write a context of its own.
static void call(Writer &W, Position Callee, uint64_t From, Position Next,
                 std::function<void(Writer &)> Write) {
  if (W.In.getDepth() + 1 == origin::NumFrames) {
    W.add({Site::Unsupported, "calls are nested too deeply"});
    return;
  }
  Context &Inner = W.R.Contexts.emplace_back(
      Context{&W.In, W.In.Path, Callee, Next, W.Body,
              W.Body ? W.Body->findStepAt(From) : nullptr});
  Inner.Path.push_back(From);
  W.getBuilder().createBr(W.R.createBlock({.In = &Inner,
                                           .Address = 0,
                                           .Write = std::move(Write),
                                           .Arrival = Routine::Node::Entered}));
}

static void callAt(Writer &W, Position Callee, uint64_t From, Position Next) {
  // This is one way for code to learn its own address.
  if (Callee == Next && !(W.Body && W.Body->findStepAt(From)->Callee))
    return jumpTo(W, W.Body, Next);
  for (const Context *Call = &W.In; Call; Call = Call->Caller)
    if (Call->Callee == Callee && !findSummary(W.P, Callee)) {
      W.add({.TheKind = Site::Call, .Callee = &W.P.getRecursive(Callee)});
      return jumpTo(W, W.Body, Next);
    }
  call(W, Callee, From, Next,
       [Callee](Writer &W) { jumpTo(W, nullptr, Callee); });
}

/// Scratch::Token has the pointer, for a case that is not known.
static void dispatch(Writer &W, Expr Pointer, bool MayLeave,
                     Site::CaseWriter WriteCase) {
  W.set(Scratch::Token, Pointer);
  W.add({.TheKind = Site::Switch,
         .WriteCase = std::move(WriteCase),
         .MaxTested = MaxJumpTargets,
         .WithholdsDefault = MayLeave && W.P.Memory.isRelinked()},
        Pointer.V);
}

static Position findTarget(const Writer &W, uint64_t Pointer) {
  return Position::fromPointer(W.P.File.Arch, W.P.Memory.findCode(Pointer));
}

static std::optional<Position> findDirectTarget(const Writer &W, Expr Pointer) {
  if (const auto *Known = dyn_cast<Constant>(Pointer.V))
    return Position::fromPointer(W.P.File.Arch, Known->getValue().getSmall());
  return std::nullopt;
}

/// Such a jump is a call, if the function has given up its frame.
static void jumpToUnknown(Writer &W) {
  const machine::Description &Machine = W.P.Machine;
  constexpr StringRef Reason = "the target of this jump is not known";
  if (!W.P.Memory.isRelinked()) {
    W.add({Site::Unsupported, Reason.str()});
    return;
  }
  uint64_t Return =
      W.In.Caller ? W.In.Continuation.getPointer() : FinalReturnPointer;
  Expr Stack = W.wrap(W.read(Machine.StackPointer));
  W.add({Site::Requirement, Reason.str()},
        (eq(W.wrap(W.read(Machine.LinkRegister)), W.word(Return)) &
         eq(Stack, W.word(W.In.EntryStackPointer)))
            .V);
  callThroughPointer(W, W.get(Scratch::Token));
}

void binary::jumpIndirectly(Writer &W, Expr Pointer, bool MayLeave) {
  dispatch(W, Pointer, MayLeave,
           [MayLeave](Writer &W, std::optional<uint64_t> Known) {
             if (!Known && MayLeave)
               return jumpToUnknown(W);
             if (!Known) {
               W.add(
                   {Site::Unsupported, "the target of this jump is not known"});
               return;
             }
             if (tryToReturn(W, Position::fromPointer(W.P.File.Arch, *Known)))
               return;
             Position Target = findTarget(W, *Known);
             bool IsLabel = W.Body && !W.P.Memory.Pointees.contains(*Known) &&
                            W.Body->findStep(Target);
             jumpTo(W, IsLabel ? W.Body : nullptr, Target);
           });
}

void binary::returnToCaller(Writer &W) {
  jumpIndirectly(W, W.wrap(W.read(W.P.Machine.LinkRegister)),
                 /*MayLeave=*/false);
}

void binary::callPointer(Writer &W, Expr Pointer, uint64_t From,
                         Position Next) {
  dispatch(
      W, Pointer, /*MayLeave=*/true,
      [From, Next](Writer &W, std::optional<uint64_t> Known) {
        if (Known &&
            (W.P.Memory.isRelinked() ||
             !tryToReturn(W, Position::fromPointer(W.P.File.Arch, *Known))))
          return callAt(W, findTarget(W, *Known), From, Next);
        if (Known)
          return;
        if (!W.P.Memory.isRelinked()) {
          W.add({Site::Unsupported, "the target of this call is not known"});
          return;
        }
        call(W, {}, From, Next, [From](Writer &W) {
          W.attributeTo(From);
          callThroughPointer(W, W.get(Scratch::Token));
        });
      });
}

static void refuseInstruction(Writer &W, const machine::MachineInstruction &I) {
  Program &P = W.P;
  std::string Problem =
      (I.IsValid ? "unsupported instruction '" + P.Code.Lifter->print(I) + "'"
                 : "undecodable instruction") +
      " at " + elf::formatAddress(I.At.Address) + " (bytes";
  for (uint8_t Byte : P.File.getCode(I.At.Address).take_front(I.getSize()))
    Problem += " " + llvm::toHex(Byte, /*LowerCase=*/true);
  Problem += ")";
  if (!P.Opts.SkipsUnsupported) {
    W.add({Site::Unsupported, Problem});
    return;
  }
  P.Warnings.insert("skipped the " + Problem);
  P.Unsound.insert("-unsupported=skip");
}

/// What the outline has computed holds only if the registers have been kept.
static void requireExpected(Writer &W, const Outline::Step &Planned) {
  for (auto [R, Address] : Planned.Expected) {
    Expr Held = W.wrap(W.read(R));
    if (R == W.P.Machine.TablePointer || Held.V->getType() != W.P.Word)
      continue;
    Expr IsKept = eq(Held, W.word(FragmentMarker)) | eq(Held, W.word(Address));
    for (uint64_t Placed : W.P.Memory.getPlaces(Address))
      IsKept = IsKept | eq(Held, W.word(Placed));
    W.add({Site::Requirement, "a register that holds an address was not kept"},
          IsKept.V);
  }
}

static void noteJump(Writer &W, Position From, Position To) {
  if (isPollingLoop(W.P.Code, To, From))
    W.P.Polls.insert({To.Address, From.Address});
}

static void translateBody(Writer &W, const machine::MachineInstruction &I) {
  Program &P = W.P;
  const Outline::Step *Planned = W.Body ? W.Body->findStep(I.At) : nullptr;
  if (Planned)
    requireExpected(W, *Planned);
  W.Relinked = Planned;
  W.NumAccesses = 0;
  machine::Effect Done = P.Code.Lifter->lift(I, W);
  W.Relinked = nullptr;
  for (Register Index : llvm::concat<const Register>(P.Machine.FloatArguments,
                                                     P.Machine.OtherArguments))
    P.UsesFloats |= !P.Machine.isGeneral(Index) && W.hasUsed(Index);
  if (Planned && !Planned->Problem.empty() &&
      Done.TheKind != machine::Effect::Unsupported) {
    W.add({Site::Unsupported, Planned->Problem.str()});
    return;
  }
  Expr Target = W.wrap(Done.Target);
  std::optional<Position> Direct =
      Target.V ? findDirectTarget(W, Target) : std::nullopt;
  if (Planned && Planned->Callee)
    Direct = Position::fromPointer(P.File.Arch, *Planned->Callee);
  else if (Planned && Planned->Label)
    Direct = Planned->Label;
  switch (Done.TheKind) {
  case machine::Effect::Next:
    return;
  case machine::Effect::Jump:
    if (!Direct)
      return jumpIndirectly(W, Target, /*MayLeave=*/true);
    noteJump(W, I.At, *Direct);
    return jumpTo(W, Planned && Planned->Callee ? nullptr : W.Body, *Direct);
  case machine::Effect::Call:
    return Direct ? callAt(W, *Direct, I.At.Address, I.Next)
                  : callPointer(W, Target, I.At.Address, I.Next);
  case machine::Effect::SystemCall:
    return writeSystemCall(W);
  case machine::Effect::Trap:
    W.add({Site::Trap, "trap"});
    return;
  case machine::Effect::Unsupported:
    return refuseInstruction(W, I);
  }
}

/// \returns whether the code at \p At is to be lifted.
static bool enterCode(Writer &W, Position At) {
  Program &P = W.P;
  auto Refuse = [&](const Twine &Reason) {
    W.add({Site::Unsupported, Reason.str()});
    return false;
  };
  bool HasCode = !P.File.getCode(At.Address).empty();
  auto Stub = P.Stubbed.find(At.Address);
  std::optional<Places> Summary = W.Body ? std::nullopt : findSummary(P, At);
  if (!W.In.Path.empty() && (Stub != P.Stubbed.end() || Summary || !HasCode))
    W.attributeTo(W.In.Path.back());
  if (Stub != P.Stubbed.end()) {
    writeStub(W, Stub->second, At.Address);
    return false;
  }
  if (Summary) {
    callSummary(W, *Summary);
    return false;
  }
  if (!HasCode)
    return Refuse("control passes to " + elf::formatAddress(At.Address) +
                  ", where there is no code");
  if (++P.NumInstructions > MaxLiftedInstructions)
    return Refuse("the program is too large, with calls inlined");
  if (P.Memory.isRelinked() && !(W.Body && W.Body->findStep(At))) {
    if (!W.Body && isTooLargeToInline(P, At))
      return Refuse("this function is too large, with calls inlined");
    W.Body = &P.Memory.enter(At.getPointer());
    if (!W.In.Body)
      W.In.Body = W.Body;
    // A loop that comes back here is then within the function.
    jumpTo(W, W.Body, W.Body->Entry);
    return false;
  }
  return true;
}

void binary::translate(Writer &W, Position At) {
  Program &P = W.P;
  if (!enterCode(W, At))
    return;
  if (P.Source.Marked.contains(At.Address))
    IRBuilder(W.getBuilder()).at(SourceLoc::atAddress(At.Address)).createStep();
  machine::MachineInstruction I =
      P.Code.Lifter->decode(P.File.getCode(At.Address), At);
  if (Value *Guard = P.Code.Lifter->liftGuard(I, W))
    W.when(W.wrap(Guard), [&] { translateBody(W, I); });
  else
    translateBody(W, I);
  if (W.isOpen())
    jumpTo(W, W.Body, I.Next);
}
