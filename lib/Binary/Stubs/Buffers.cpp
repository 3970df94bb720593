//===- Buffers.cpp - Arguments, buffers and texts of stubs ----------------===//

#include "Stubs.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::machine;

static constexpr unsigned PieceBytes = PieceWidth / 8 - 1;
static constexpr uint64_t MaxUnrolledBytes = 320;

Operand Operand::argument(unsigned Index, bool IsSystemCall) {
  return Operand([=](Writer &W) {
    const Description &Machine = W.P.Machine;
    ArrayRef<Register> Registers =
        IsSystemCall ? Machine.SystemCalls.Arguments : Machine.Arguments;
    if (Index < Registers.size())
      return W.wrap(W.read(Registers[Index]));
    unsigned Bytes = Machine.getWordBytes();
    return loadSilently(
        W,
        W.wrap(W.read(Machine.StackPointer)) +
            (Machine.StackArgumentOffset + Bytes * (Index - Registers.size())),
        Bytes);
  });
}

Expr binary::loadSilently(Writer &W, Expr Address, unsigned Bytes) {
  return W.add({.TheKind = Site::Load, .Bytes = Bytes, .IsSilent = true},
               Address.V, Type::getBits(8 * Bytes));
}

/// How far a buffer at \p Start can reach in its stack frame; 0 if it is not on
/// the stack, or if that is too far to unroll.
static uint64_t findRoom(const Writer &W, std::optional<uint64_t> Start) {
  if (!Start || !StackRegion.contains(*Start))
    return 0;
  uint64_t End = StackRegion.end();
  for (const Context *Call = &W.In; Call; Call = Call->Caller) {
    if (Call->EntryStackPointer > *Start)
      End = std::min<uint64_t>(End, Call->EntryStackPointer);
    for (AddressRange Save : Call->Saves)
      if (Save.end() > *Start)
        End = std::clamp<uint64_t>(Save.start(), *Start, End);
  }
  return End - *Start <= MaxUnrolledBytes ? End - *Start : 0;
}

/// Runs \p Body while \p HasMore holds at Scratch::Index, which counts from 0.
/// Within a stack frame each turn gets its own code, as no invariant of a loop
/// would relate two buffers that lie at different places.
static void
walk(Writer &W, const Operand &Buffer,
     const std::function<Expr(Writer &)> &HasMore,
     const std::function<void(Writer &, std::optional<uint64_t>)> &Body) {
  W.switchOn(Buffer(W), 0, [=](Writer &W, std::optional<uint64_t> Start) {
    uint64_t Room = findRoom(W, Start);
    W.set(Scratch::Going, W.truth(true));
    for (uint64_t Offset = 0; Offset < Room; ++Offset) {
      W.set(Scratch::Index, W.word(Offset));
      W.set(Scratch::Going, HasMore(W) & W.get(Scratch::Going));
      W.when(W.get(Scratch::Going), [&] { Body(W, Offset); });
    }
    W.set(Scratch::Index, W.word(Room));
    W.when(W.get(Scratch::Going), [&] {
      W.loop([&] { return HasMore(W); },
             [&] {
               Body(W, std::nullopt);
               W.set(Scratch::Index, W.get(Scratch::Index) + 1);
             });
    });
  });
}

static auto isBelow(const Operand &Length) {
  return [Length](Writer &W) { return ult(W.get(Scratch::Index), Length(W)); };
}

static auto isInString(const Operand &Pointer) {
  return [Pointer](Writer &W) {
    return ne(loadSilently(W, Pointer(W) + W.get(Scratch::Index)), 0);
  };
}

void binary::forEachByte(Writer &W, const Operand &Buffer,
                         const Operand &Length, unsigned Widest,
                         const ByteMover &Body) {
  if (!W.P.Opts.Observed.empty() && !W.P.Opts.ObservesFinalMemory)
    Widest = 1;
  W.switchOn(Length(W), 0, [=](Writer &W, std::optional<uint64_t> Known) {
    if (Known && *Known <= MaxUnrolledBytes) {
      for (uint64_t Offset = 0, Bytes = 0; Offset < *Known; Offset += Bytes)
        Body(W, W.word(Offset), Bytes = *Known - Offset < Widest ? 1 : Widest);
      return;
    }
    walk(W, Buffer, isBelow(Length),
         [Body](Writer &W, std::optional<uint64_t>) {
           Body(W, W.get(Scratch::Index), 1);
         });
  });
}

void binary::measureString(Writer &W, const Operand &Pointer) {
  W.switchOn(Pointer(W), 0, [=](Writer &W, std::optional<uint64_t> Known) {
    auto Text = Known ? W.P.Memory.readString(*Known) : std::nullopt;
    W.set(Scratch::Length, W.word(Text ? Text->size() : 0));
    if (!Text)
      walk(W, Pointer, isInString(Pointer),
           [](Writer &W, std::optional<uint64_t>) {
             W.set(Scratch::Length, W.get(Scratch::Index) + 1);
           });
  });
}

static Expr getEmptyPiece(Writer &W) {
  return W.wrap(W.getBuilder().getConstant(Type::getBits(PieceWidth), 1));
}

static Expr appendByte(Expr Piece, Expr Byte) {
  return Piece << 8 | extend(Byte, PieceWidth);
}

static void sendPiece(Writer &W, Expr Piece, TextSink Sink) {
  if (Sink == TextSink::Events)
    W.add({Site::Event, TextEvent.str()}, Piece.V);
  else
    W.set(Scratch::Digest, W.answer("digest", {W.get(Scratch::Digest), Piece}));
}

/// Sends each piece once it is full, and then the rest, even if that is empty.
static void sendKnownLength(Writer &W, size_t Length, TextSink Sink,
                            function_ref<Expr(size_t)> GetByte) {
  Expr Piece = getEmptyPiece(W);
  for (size_t Offset = 0; Offset < Length;) {
    Piece = appendByte(Piece, GetByte(Offset));
    if (++Offset % PieceBytes == 0)
      sendPiece(W, std::exchange(Piece, getEmptyPiece(W)), Sink);
  }
  sendPiece(W, Piece, Sink);
}

/// The same as a loop, while \p HasMore holds at Scratch::Index.
static void sendInLoop(Writer &W, const Operand &Pointer, TextSink Sink,
                       const std::function<Expr(Writer &)> &HasMore) {
  W.set(Scratch::Piece, getEmptyPiece(W));
  walk(W, Pointer, HasMore, [=](Writer &W, std::optional<uint64_t> Offset) {
    Expr Piece =
        appendByte(W.get(Scratch::Piece),
                   loadSilently(W, Pointer(W) + W.get(Scratch::Index)));
    W.set(Scratch::Piece, Piece);
    auto Flush = [&] {
      sendPiece(W, W.get(Scratch::Piece), Sink);
      W.set(Scratch::Piece, getEmptyPiece(W));
    };
    if (!Offset)
      W.when(ne(lshr(Piece, 8 * PieceBytes), 0), Flush);
    else if ((*Offset + 1) % PieceBytes == 0)
      Flush();
  });
  sendPiece(W, W.get(Scratch::Piece), Sink);
}

void binary::sendConstantText(Writer &W, StringRef Text, TextSink Sink) {
  sendKnownLength(W, Text.size(), Sink, [&](size_t Offset) {
    return extract(W.word(Text[Offset]), 0, 8);
  });
}

void binary::sendString(Writer &W, const Operand &Pointer, TextSink Sink) {
  constexpr unsigned MaxStrings = 32;
  W.switchOn(
      Pointer(W), MaxStrings, [=](Writer &W, std::optional<uint64_t> Known) {
        if (auto Text = Known ? W.P.Memory.readString(*Known) : std::nullopt)
          return sendConstantText(W, *Text, Sink);
        sendInLoop(W, Pointer, Sink, isInString(Pointer));
      });
}

void binary::sendBytes(Writer &W, const Operand &Pointer,
                       const Operand &Length) {
  W.switchOn(Length(W), 0, [=](Writer &W, std::optional<uint64_t> Known) {
    if (Known && *Known <= MaxUnrolledBytes)
      return sendKnownLength(W, *Known, TextSink::Events, [&](size_t Offset) {
        return loadSilently(W, Pointer(W) + Offset);
      });
    sendInLoop(W, Pointer, TextSink::Events, isBelow(Length));
  });
}

std::string binary::decodeText(const BigInt &Piece) {
  std::string Text;
  for (BigInt Rest = Piece; Rest > 1; Rest = Rest >> 8)
    Text.insert(Text.begin(), char((Rest & 0xff).getSmall()));
  return Text;
}
