//===- Streams.cpp - Input, and output of single items --------------------===//

// A byte of input is a function of its stream and of how many bytes went before
// it. Whatever else may happen to a stream, such as a seek, starts a new epoch,
// in which the bytes are unrelated to the earlier ones.

#include "Stubs.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

void binary::disturbStreams(Writer &W, Expr Key) {
  W.set(Scratch::Epoch, W.answer("epoch", {W.get(Scratch::Epoch), Key}));
}

bool binary::namesErrno(const Writer &W) {
  return llvm::is_contained(llvm::make_second_range(W.P.Stubbed),
                            "__errno_location");
}

void binary::setError(Writer &W, Expr Key) {
  if (!namesErrno(W))
    return;
  Expr Place = W.word(LibraryRegion.start());
  Expr Number = extract(W.answer("errno", Key), 0, 32);
  W.add({.TheKind = Site::Store, .Bytes = 4, .IsSilent = true},
        {Place.V, choose(eq(Number, 0), loadSilently(W, Place, 4), Number).V});
}

static Expr getPosition(Writer &W, Expr Stream) {
  W.P.ReadsStreams = true;
  return W.wrap(W.getBuilder().createOp(
      Op::Read, {W.get(Scratch::Consumed).V, Stream.V}));
}

static void setPosition(Writer &W, Expr Stream, Expr Position) {
  W.set(Scratch::Consumed,
        W.wrap(W.getBuilder().createOp(
            Op::Write, {W.get(Scratch::Consumed).V, Stream.V, Position.V})));
}

static Expr getByte(Writer &W, Expr Stream, Expr Position) {
  return W.add({Site::Answer, InputAnswer.str()},
               {Stream.V, W.get(Scratch::Epoch).V, Position.V},
               Type::getBits(8));
}

/// How many bytes are left of a buffered stream, whose end is for good.
static Expr countLeft(Writer &W, Expr Stream) {
  Expr Size = W.answer(InputSizeAnswer, {Stream, W.get(Scratch::Epoch)});
  Expr Position = getPosition(W, Stream);
  return choose(ult(Position, Size), Size - Position, 0);
}

/// Fills the first Scratch::Length bytes of \p Buffer from Scratch::Token, and
/// leaves the position there as it is.
static void fillBuffer(Writer &W, const Operand &Buffer, const Operand &Limit) {
  auto Fill = [Buffer](Writer &W, Expr Offset) {
    Expr Stream = W.get(Scratch::Token);
    Expr Byte = getByte(W, Stream, getPosition(W, Stream) + Offset);
    auto *Asking = cast<Instruction>(Byte.V);
    SourceLoc Loc = Asking->getLoc();
    Loc.Length = W.P.NumInputStores < UINT16_MAX ? ++W.P.NumInputStores : 0;
    Asking->setLoc(Loc);
    W.add({.TheKind = Site::Store, .Bytes = 1, .InputNumber = Loc.Length},
          {(Buffer(W) + Offset).V, Byte.V});
  };
  // A few bytes are filled one by one, so that their addresses are constants.
  constexpr uint64_t Few = 16;
  W.switchOn(Limit(W), 0, [=](Writer &W, std::optional<uint64_t> Known) {
    if (!Known || *Known > Few)
      return forEachByte(
          W, Buffer, Scratch::Length, 1,
          [Fill](Writer &W, Expr Offset, unsigned) { Fill(W, Offset); });
    for (uint64_t Offset = 0; Offset < *Known; ++Offset)
      W.when(ult(W.word(Offset), W.get(Scratch::Length)),
             [&] { Fill(W, W.word(Offset)); });
  });
}

void binary::readBytes(const StubCall &C, Expr Stream, unsigned Buffer) {
  constexpr int64_t LastError = 4095;
  Writer &W = C.W;
  Expr Count = W.answer("available", {Stream, C.choose()});
  Expr Limit = C.get(Buffer + 1);
  W.set(Scratch::Token, Stream);
  W.set(Scratch::Digest, Count);
  W.set(Scratch::Length, choose(lt(Count, 0), W.word(0),
                                choose(ult(Count, Limit), Count, Limit)));
  fillBuffer(W, C.argument(Buffer), C.argument(Buffer + 1));
  Stream = W.get(Scratch::Token);
  setPosition(W, Stream, getPosition(W, Stream) + W.get(Scratch::Length));
  Count = W.get(Scratch::Digest);
  Expr Failure = C.IsSystemCall
                     ? choose(lt(Count, -LastError), W.word(-1), Count)
                     : W.word(-1);
  C.give(choose(lt(Count, 0), Failure, W.get(Scratch::Length)));
  if (!C.IsSystemCall)
    W.when(lt(Count, 0), [&] { setError(W, W.get(Scratch::Digest)); });
}

/// Past the end nothing more is read, so the position may go on as asked. It is
/// then a constant if the sizes are.
static void readItems(const StubCall &C) {
  Writer &W = C.W;
  Expr Stream = C.get(3), Wanted = C.get(1) * C.get(2);
  Expr Left = countLeft(W, Stream);
  W.set(Scratch::Token, Stream);
  W.set(Scratch::Digest, Wanted);
  W.set(Scratch::Length, choose(ult(Left, Wanted), Left, Wanted));
  fillBuffer(W, C.argument(0), Scratch::Digest);
  Stream = W.get(Scratch::Token);
  Expr Before = getPosition(W, Stream), After = Before + W.get(Scratch::Digest);
  setPosition(W, Stream, choose(ult(After, Before), W.word(-1), After));
  Expr Length = W.get(Scratch::Length);
  C.give(choose(
      eq(Length, W.get(Scratch::Digest)) & ne(Length, 0), C.get(2),
      choose(eq(C.get(1), 0), W.word(0), emit(Op::UDiv, Length, C.get(1)))));
}

static Expr getStandardStream(Writer &W, StringRef Name) {
  return loadSilently(W, W.word(W.P.Memory.findImportedVariable(Name)),
                      W.P.Machine.getWordBytes());
}

static void readCharacter(const StubCall &C, Expr Stream) {
  Writer &W = C.W;
  Expr Position = getPosition(W, Stream), HasMore = ne(countLeft(W, Stream), 0);
  setPosition(W, Stream, choose(eq(Position, -1), Position, Position + 1));
  C.give(choose(
      HasMore, extend(getByte(W, Stream, Position), W.P.Machine.WordBits), -1));
}

static void writeCharacter(const StubCall &C, Expr Stream) {
  Writer &W = C.W;
  Expr Character = C.get(0) & 0xff, Outcome = StubCall{W, "putc"}.choose();
  W.add({Site::Event, "putc"}, {Character.V, Stream.V});
  C.give(choose(eq(Outcome, -1), Outcome, Character));
  setError(W, Outcome);
}

static void writeItems(const StubCall &C) {
  Writer &W = C.W;
  W.set(Scratch::Length, C.get(1) * C.get(2));
  W.add({Site::Event, C.Name}, {C.get(3).V, W.get(Scratch::Length).V});
  sendBytes(W, C.argument(0), Scratch::Length);
  C.give(W.answer(C.Name, {C.choose(), C.get(1)}));
}

/// The numbers are a stream too, as the next caller gets those that follow.
static void drawNumber(const StubCall &C) {
  Writer &W = C.W;
  Expr Stream = W.word(LibraryRegion.start()),
       Position = getPosition(W, Stream);
  setPosition(W, Stream, Position + 1);
  C.give(W.answer(C.Name, {W.get(Scratch::Epoch), Position}) & INT32_MAX);
}

ArrayRef<Model> binary::getStreamModels() {
  static constexpr StringRef Reads =
      "silently gets the next bytes of its stream";
  static constexpr StringRef Writes =
      "is an event with its byte and its stream";
  static const Model Models[] = {
      {"read", [](const StubCall &C) { readBytes(C, C.get(0), 1); }, Reads,
       /*Overrides=*/true},
      {"fread", readItems, Reads, /*Overrides=*/true},
      {"getc fgetc", [](const StubCall &C) { readCharacter(C, C.get(0)); },
       Reads},
      {"getchar",
       [](const StubCall &C) {
         readCharacter(C, getStandardStream(C.W, "stdin"));
       },
       Reads},
      {"putc fputc", [](const StubCall &C) { writeCharacter(C, C.get(1)); },
       Writes},
      {"putchar",
       [](const StubCall &C) {
         writeCharacter(C, getStandardStream(C.W, "stdout"));
       },
       Writes},
      {"fwrite", writeItems,
       "is an event with its destination and bytes, and an arbitrary result",
       /*Overrides=*/true},
      {"rand random", drawNumber,
       "silently gives any number that is not negative"}};
  return Models;
}
