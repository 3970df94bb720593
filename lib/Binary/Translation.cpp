//===- Translation.cpp - Instructions, jumps, calls and returns -----------===//

#include "Stubs.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;

static constexpr unsigned MaxJumpTargets = 1024;
static constexpr size_t MaxLiftedInstructions = 200'000;

static void jumpTo(Writer &W, Position Target) {
  W.getBuilder().createBr(W.R.linkTo(W.In, Target));
}

/// A jump to where a pending call resumes is a return, whatever makes it.
static bool tryToReturn(Writer &W, Position Target) {
  const Program &P = W.P;
  if (Target.getPointer() == FinalReturnPointer) {
    SmallVector<Value *, 1> Result;
    if (P.Opts.ObservesReturn && !W.R.IsRecursive)
      Result.push_back(W.read(P.Machine.Results[0]));
    W.add({Site::Return}, Result);
    return true;
  }
  for (Context *Call = &W.In; Call->Caller; Call = Call->Caller)
    if (Call->Continuation == Target) {
      W.getBuilder().createBr(
          W.R.createBlock({.In = Call->Caller,
                           .Address = Target.Address,
                           .Write = [Target](Writer &W) { jumpTo(W, Target); },
                           .Arrival = Routine::Node::Resumed}));
      return true;
    }
  return false;
}

static void callAt(Writer &W, Position Callee, uint32_t From, Position Next) {
  // This is how PowerPC code learns its own address.
  if (Callee == Next)
    return jumpTo(W, Next);
  for (const Context *Call = &W.In; Call; Call = Call->Caller)
    if (Call->Callee == Callee) {
      W.add({.TheKind = Site::Call, .Callee = &W.P.getRecursive(Callee)});
      return jumpTo(W, Next);
    }
  if (W.In.getDepth() + 1 == origin::NumFrames) {
    W.add({Site::Unsupported, "calls are nested too deeply"});
    return;
  }
  Context &Inner =
      W.R.Contexts.emplace_back(Context{&W.In, W.In.Path, Callee, Next});
  Inner.Path.push_back(From);
  W.getBuilder().createBr(
      W.R.createBlock({.In = &Inner,
                       .Address = 0,
                       .Write = [Callee](Writer &W) { jumpTo(W, Callee); },
                       .Arrival = Routine::Node::Entered}));
}

static void dispatch(Writer &W, Expr Pointer, StringRef Verb,
                     std::function<void(Writer &, Position)> Go) {
  auto WriteCase = [Verb, Go = std::move(Go)](Writer &W,
                                              std::optional<uint32_t> Known) {
    Position Target = Position::fromPointer(W.P.File.Arch, Known.value_or(0));
    if (!Known)
      W.add({Site::Unsupported,
             ("the target of this " + Verb + " is not known").str()});
    else if (!tryToReturn(W, Target))
      Go(W, Target);
  };
  W.add({.TheKind = Site::Switch,
         .WriteCase = WriteCase,
         .MaxTested = MaxJumpTargets},
        Pointer.V);
}

static std::optional<Position> findDirectTarget(const Writer &W, Expr Pointer) {
  if (const auto *Known = dyn_cast<Constant>(Pointer.V))
    return Position::fromPointer(W.P.File.Arch, Known->getValue().getSmall());
  return std::nullopt;
}

void binary::jumpIndirectly(Writer &W, Expr Pointer) {
  dispatch(W, Pointer, "jump", jumpTo);
}

void binary::callPointer(Writer &W, Expr Pointer, uint32_t From,
                         Position Next) {
  if (std::optional<Position> Callee = findDirectTarget(W, Pointer))
    return callAt(W, *Callee, From, Next);
  dispatch(W, Pointer, "call", [From, Next](Writer &W, Position Callee) {
    callAt(W, Callee, From, Next);
  });
}

static void refuseInstruction(Writer &W, const machine::MachineInstruction &I) {
  Program &P = W.P;
  std::string Problem =
      (I.IsValid ? "unsupported instruction '" + P.Lifter->print(I) + "'"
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

static void translateBody(Writer &W, const machine::MachineInstruction &I) {
  machine::Effect Done = W.P.Lifter->lift(I, W);
  W.P.UsesFloats |=
      llvm::any_of(W.P.Machine.FloatArguments,
                   [&](Register Index) { return W.hasUsed(Index); });
  Expr Target = W.wrap(Done.Target);
  switch (Done.TheKind) {
  case machine::Effect::Next:
    return;
  case machine::Effect::Jump:
    if (std::optional<Position> Direct = findDirectTarget(W, Target))
      return jumpTo(W, *Direct);
    return jumpIndirectly(W, Target);
  case machine::Effect::Call:
    return callPointer(W, Target, I.At.Address, I.Next);
  case machine::Effect::SystemCall:
    return writeSystemCall(W);
  case machine::Effect::Trap:
    W.add({Site::Trap, "trap"});
    return;
  case machine::Effect::Unsupported:
    return refuseInstruction(W, I);
  }
}

void binary::translate(Writer &W, Position At) {
  Program &P = W.P;
  ArrayRef<uint8_t> Bytes = P.File.getCode(At.Address);
  auto Stub = P.Stubbed.find(At.Address);
  if (!W.In.Path.empty() && (Stub != P.Stubbed.end() || Bytes.empty()))
    W.attributeTo(W.In.Path.back());
  if (Stub != P.Stubbed.end())
    return writeStub(W, Stub->second, At.Address);
  if (Bytes.empty()) {
    W.add({Site::Unsupported, "control passes to " +
                                  elf::formatAddress(At.Address) +
                                  ", where there is no code"});
    return;
  }
  if (++P.NumInstructions > MaxLiftedInstructions) {
    W.add({Site::Unsupported, "the program is too large, with calls inlined"});
    return;
  }

  if (P.Source.Marked.contains(At.Address))
    IRBuilder(W.getBuilder()).at(SourceLoc::atAddress(At.Address)).createStep();
  machine::MachineInstruction I = P.Lifter->decode(Bytes, At);
  if (Value *Guard = P.Lifter->liftGuard(I, W))
    W.when(W.wrap(Guard), [&] { translateBody(W, I); });
  else
    translateBody(W, I);
  if (W.isOpen())
    jumpTo(W, I.Next);
}
