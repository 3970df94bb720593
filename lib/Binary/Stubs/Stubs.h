//===- Stubs.h - Library functions and system calls -------------*- C++ -*-===//
#ifndef TS_LIB_BINARY_STUBS_STUBS_H
#define TS_LIB_BINARY_STUBS_STUBS_H

#include "../Routine.h"

namespace ts::binary {
/// A piece of text is a 1, followed by its bytes.
inline constexpr unsigned PieceWidth = 256;

/// By address: the imports, and the file's functions that a stub replaces.
std::map<uint64_t, std::string>
findStubbedFunctions(const Input &Source, const Options &Opts,
                     const AddressSpace &Memory);
/// Writes what the function \p Name at \p Address does, and its return.
void writeStub(Writer &W, const std::string &Name, uint64_t Address);
void writeSystemCall(Writer &W);

/// The pair that the function at \p At is of, if its calls are to be events.
std::optional<Places> findSummary(const Program &P, Position At);
/// Whether it is the same in both files, and not worth the time to inline.
bool isTooLargeToInline(const Program &P, Position At);
/// Each writes such a call and its return.
void callSummary(Writer &W, Places Functions);
void callThroughPointer(Writer &W, Expr Pointer);
/// After an instruction that decides when interrupts come: a handler may see
/// and change memory here.
void admitInterrupts(Writer &W);
/// Lists the calls whose arguments are guessed, and notes in \p P where what is
/// not modelled of them may matter. \p Written is as in a footprint.
std::vector<GuessedCall> reviewOutsideCalls(Program &P,
                                            const AddressRanges &Written);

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
    return W.add({Site::Choice, Name + "()"}, {}, W.P.Word);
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
  bool Overrides = false;
  /// Whether it shares no state with other calls, or ends the run. It then
  /// applies even where those are events.
  bool StandsAlone = false;
};
/// From Heap.cpp, Streams.cpp, Strings.cpp and Process.cpp.
ArrayRef<Model> getHeapModels(), getStreamModels(), getStringModels(),
    getProcessModels();

/// An event with the arguments that \p Letters list, as a stub file has them.
void makeEvent(const StubCall &C, StringRef Letters);
/// Gives a function of the arguments that \p Declared lists, and leaves a
/// digest of them in Scratch::Digest.
void makeSilentCall(const StubCall &C, const Stub &Declared);
/// An event with \p Call's registers, which may use and change memory too. It
/// leaves the number of the call in Scratch::Digest.
void makeOutsideCall(const StubCall &C, OutsideCall Call, Expr Target = {});
/// Has \p Registers depend on \p Key, if there is one, and on nothing else.
void clobber(Writer &W, ArrayRef<Register> Registers, ArrayRef<Value *> Key);
/// Those that a call need not keep, but for the first \p NumResults.
std::vector<Register> listScratchRegisters(const machine::Description &Machine,
                                           unsigned NumResults);
/// Reads from \p Stream into argument \p Buffer, whose size follows it, and
/// gives the count or a failure.
void readBytes(const StubCall &C, Expr Stream, unsigned Buffer);
bool namesErrno(const Writer &W);
/// May set `errno`, as \p Key decides.
void setError(Writer &W, Expr Key);
/// What is read after this is unrelated to what came before.
void disturbStreams(Writer &W, Expr Key);

/// \returns false, and writes nothing, if it has no exact model here.
bool writeMathFunction(const StubCall &C);
/// Before and after a function of the C library that takes or returns an `int`.
void narrowArguments(const StubCall &C);
void narrowResult(const StubCall &C);
} // namespace ts::binary

#endif // TS_LIB_BINARY_STUBS_STUBS_H
