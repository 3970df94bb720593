//===- StubCall.cpp - Arguments, buffers and texts of stubs ---------------===//

#include "Stubs.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::machine;

static constexpr unsigned PieceBytes = PieceWidth / 8 - 1;
static constexpr uint32_t MaxUnrolledBytes = 256;

Operand Operand::argument(unsigned Index, bool IsSystemCall) {
  return Operand([=](Writer &W) {
    const Description &Machine = W.P.Machine;
    ArrayRef<Register> Registers =
        IsSystemCall ? Machine.SystemCallArguments : Machine.Arguments;
    if (Index < Registers.size())
      return W.wrap(W.read(Registers[Index]));
    return loadSilently(
        W,
        W.wrap(W.read(Machine.StackPointer)) +
            (Machine.StackArgumentOffset + 4 * (Index - Registers.size())),
        4);
  });
}

Expr binary::loadSilently(Writer &W, Expr Address, unsigned Bytes) {
  return W.add({.TheKind = Site::Load, .Bytes = Bytes, .IsSilent = true},
               Address.V, Type::getBits(8 * Bytes));
}

void binary::forEachByte(Writer &W, const Operand &Length, unsigned Widest,
                         const ByteMover &Body) {
  if (!W.P.Opts.Observed.empty() && !W.P.Opts.ObservesFinalMemory)
    Widest = 1;
  W.switchOn(Length(W), 0, [=](Writer &W, std::optional<uint32_t> Known) {
    if (Known && *Known <= MaxUnrolledBytes) {
      for (uint32_t Offset = 0, Bytes = 0; Offset < *Known; Offset += Bytes)
        Body(W, W.word(Offset), Bytes = *Known - Offset < Widest ? 1 : Widest);
      return;
    }
    W.set(Scratch::Index, W.word(0));
    W.loop([&] { return ult(W.get(Scratch::Index), Length(W)); },
           [&] {
             Body(W, W.get(Scratch::Index), 1);
             W.set(Scratch::Index, W.get(Scratch::Index) + 1);
           });
  });
}

void binary::measureString(Writer &W, const Operand &Pointer) {
  W.switchOn(Pointer(W), 0, [=](Writer &W, std::optional<uint32_t> Known) {
    auto Text = Known ? W.P.File.readString(*Known) : std::nullopt;
    W.set(Scratch::Length, W.word(Text ? Text->size() : 0));
    if (!Text)
      W.loop(
          [&] {
            return ne(loadSilently(W, Pointer(W) + W.get(Scratch::Length)), 0);
          },
          [&] { W.set(Scratch::Length, W.get(Scratch::Length) + 1); });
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
    W.set(Scratch::Digest,
          W.add({Site::Answer, "digest"}, {W.get(Scratch::Digest).V, Piece.V},
                Type::getBits(32)));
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
                       function_ref<Expr()> HasMore) {
  W.set(Scratch::Index, W.word(0));
  W.set(Scratch::Piece, getEmptyPiece(W));
  W.loop(HasMore, [&] {
    Expr Piece =
        appendByte(W.get(Scratch::Piece),
                   loadSilently(W, Pointer(W) + W.get(Scratch::Index)));
    W.set(Scratch::Piece, Piece);
    W.set(Scratch::Index, W.get(Scratch::Index) + 1);
    W.when(ne(lshr(Piece, 8 * PieceBytes), 0), [&] {
      sendPiece(W, W.get(Scratch::Piece), Sink);
      W.set(Scratch::Piece, getEmptyPiece(W));
    });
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
      Pointer(W), MaxStrings, [=](Writer &W, std::optional<uint32_t> Known) {
        if (auto Text = Known ? W.P.File.readString(*Known) : std::nullopt)
          return sendConstantText(W, *Text, Sink);
        sendInLoop(W, Pointer, Sink, [&] {
          return ne(loadSilently(W, Pointer(W) + W.get(Scratch::Index)), 0);
        });
      });
}

void binary::sendBytes(Writer &W, const Operand &Pointer,
                       const Operand &Length) {
  W.switchOn(Length(W), 0, [=](Writer &W, std::optional<uint32_t> Known) {
    if (Known && *Known <= MaxUnrolledBytes)
      return sendKnownLength(W, *Known, TextSink::Events, [&](size_t Offset) {
        return loadSilently(W, Pointer(W) + Offset);
      });
    sendInLoop(W, Pointer, TextSink::Events,
               [&] { return ult(W.get(Scratch::Index), Length(W)); });
  });
}

std::string binary::decodeText(const BigInt &Piece) {
  std::string Text;
  for (BigInt Rest = Piece; Rest > 1; Rest = Rest >> 8)
    Text.insert(Text.begin(), char((Rest & 0xff).getSmall()));
  return Text;
}
