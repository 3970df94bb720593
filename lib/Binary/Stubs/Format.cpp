//===- Format.cpp - The arguments that a printf format uses ---------------===//

#include "Stubs.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::machine;

namespace {
/// Sends a call's variable arguments, one after another.
class VariableArguments {
public:
  VariableArguments(Writer &W, unsigned First) : W(W), NextWord(First) {}
  /// Consumes one directive of \p Format, less its '%'.
  /// \returns false if that is not understood.
  bool send(StringRef &Format);

private:
  void sendWord(unsigned Width = 32) {
    W.add({Site::Event, "argument"},
          extract(Operand::argument(NextWord++)(W), 0, Width).V);
  }
  /// A value of 64 bits.
  void sendWide() {
    if (W.P.Machine.WordBits == 64)
      return sendWord(64);
    NextWord += NextWord % 2;
    sendWord();
    sendWord();
  }
  bool sendDouble();

  Writer &W;
  unsigned NextWord, NextFloat = 0;
};
} // namespace

bool VariableArguments::sendDouble() {
  const Description &Machine = W.P.Machine;
  if (Machine.PassesVariadicFloatsAsWords)
    sendWide();
  else if (NextFloat == Machine.FloatArguments.size())
    return false;
  else
    W.add({Site::Event, "argument"},
          W.read(Machine.FloatArguments[NextFloat++]));
  return true;
}

bool VariableArguments::send(StringRef &Format) {
  StringRef Modifiers =
      Format.take_front(Format.find_first_not_of("-+ #'0123456789.*hljzt"));
  Format = Format.drop_front(Modifiers.size());
  if (Format.empty())
    return false;
  char Conversion = Format.front();
  Format = Format.drop_front();
  for (size_t Stars = Modifiers.count('*'); Stars; --Stars)
    sendWord();
  if (StringRef("aAeEfFgG").contains(Conversion))
    return sendDouble();
  if (Conversion == 's') {
    // With a precision, the text need not end in a NUL.
    if (Modifiers.find_first_of(".l") != StringRef::npos)
      return false;
    sendString(W, Operand::argument(NextWord++), TextSink::Events);
  } else if (!StringRef("diouxXcp").contains(Conversion))
    return Conversion == '%';
  else if (Modifiers.contains("ll") || Modifiers.contains('j'))
    sendWide();
  else if (Conversion == 'p' ||
           (Conversion != 'c' &&
            Modifiers.find_first_of("lzt") != StringRef::npos))
    sendWord(W.P.Machine.WordBits);
  else if (Modifiers.contains("hh") ||
           (Conversion == 'c' && !Modifiers.contains('l')))
    sendWord(8);
  else
    sendWord(Modifiers.contains('h') ? 16 : 32);
  return true;
}

static void sendConstantFormat(Writer &W, StringRef Format, unsigned First) {
  sendConstantText(W, Format, TextSink::Events);
  VariableArguments Arguments(W, First);
  while ((Format = Format.substr(Format.find('%'))).consume_front("%"))
    if (!Arguments.send(Format)) {
      W.add({Site::Unsupported,
             "this format has a directive that is not supported"});
      return;
    }
}

/// Such a format can be compared only as long as it has no directive. The first
/// argument may still show a difference.
static void sendVariableFormat(Writer &W, unsigned Index) {
  Operand Format = Operand::argument(Index);
  sendString(W, Format, TextSink::Events);
  auto Next = [&] {
    return loadSilently(W, Format(W) + W.get(Scratch::Index));
  };
  W.set(Scratch::Index, W.word(0));
  W.loop([&] { return ne(Next(), 0); },
         [&] {
           W.when(eq(Next(), '%'), [&] {
             W.add({Site::Event, "argument"},
                   Operand::argument(Index + 1)(W).V);
             W.add({Site::Unsupported, "this format is not a constant"});
           });
           W.set(Scratch::Index, W.get(Scratch::Index) + 1);
         });
}

void binary::sendFormatted(Writer &W, unsigned Index) {
  constexpr unsigned MaxFormats = 32;
  W.switchOn(Operand::argument(Index)(W), MaxFormats,
             [Index](Writer &W, std::optional<uint64_t> Known) {
               if (auto Text =
                       Known ? W.P.Memory.readString(*Known) : std::nullopt)
                 sendConstantFormat(W, *Text, Index + 1);
               else
                 sendVariableFormat(W, Index);
             });
}
