//===- Stubs.h - Library functions and system calls -------------*- C++ -*-===//
#ifndef TS_BINARY_STUBS_H
#define TS_BINARY_STUBS_H

#include "Routine.h"

namespace ts::binary {
/// A piece of text is a 1, followed by its bytes.
inline constexpr unsigned PieceWidth = 256;

/// By address: the imports, and the file's functions that a stub replaces.
std::map<uint64_t, std::string> findStubbedFunctions(const Input &Source,
                                                     const Options &Opts);
/// Writes what the function \p Name at \p Address does, and its return.
void writeStub(Writer &W, const std::string &Name, uint32_t Address);
void writeSystemCall(Writer &W);
/// Lists the calls that have no stub, and notes in \p P where what is not
/// modelled of them may matter.
std::vector<GuessedCall> reviewUndeclaredCalls(Program &P);

/// An argument, or a variable of a stub. Unlike a value, it can be used in any
/// block.
class Operand {
public:
  Operand(Scratch Variable)
      : Get([Variable](Writer &W) { return W.get(Variable); }) {}
  /// The word of a call's arguments at \p Index, in a register or on the stack.
  static Operand argument(unsigned Index, bool IsSystemCall = false);
  Expr operator()(Writer &W) const { return Get(W); }

private:
  explicit Operand(std::function<Expr(Writer &)> Get) : Get(std::move(Get)) {}
  std::function<Expr(Writer &)> Get;
};

/// Where the pieces of a text go: to the observer, or into Scratch::Digest.
enum class TextSink : uint8_t { Events, Digest };
void sendString(Writer &W, const Operand &Pointer, TextSink Sink);
void sendBytes(Writer &W, const Operand &Pointer, const Operand &Length);
/// Sends the format in argument \p Index, and the arguments that it uses.
void sendFormatted(Writer &W, unsigned Index);
void sendConstantText(Writer &W, StringRef Text, TextSink Sink);

/// Runs \p Body for each offset into \p Buffer below \p Length, with the number
/// of bytes to move there. That is at most \p Widest, and 1 if memory is being
/// watched.
using ByteMover = std::function<void(Writer &, Expr Offset, unsigned Bytes)>;
void forEachByte(Writer &W, const Operand &Buffer, const Operand &Length,
                 unsigned Widest, const ByteMover &Body);
Expr loadSilently(Writer &W, Expr Address, unsigned Bytes = 1);
/// Sets Scratch::Length to that of the string.
void measureString(Writer &W, const Operand &Pointer);
} // namespace ts::binary

#endif // TS_BINARY_STUBS_H
