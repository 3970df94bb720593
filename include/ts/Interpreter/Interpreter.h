//===- Interpreter.h - Runs IR ----------------------------------*- C++ -*-===//
#ifndef TS_INTERPRETER_INTERPRETER_H
#define TS_INTERPRETER_INTERPRETER_H

#include "ts/IR/Module.h"
#include "ts/Support/Deadline.h"
#include "ts/Support/Limits.h"

namespace ts {
/// Everything that decides a run.
struct RunInputs {
  /// By index; those left out are undefined. An initialiser takes precedence.
  std::vector<std::optional<BigInt>> Globals;
  /// The entry's arguments; and the results of `havoc`, with each ObjectChoice
  /// among them, in the order made. Those left out are zero.
  std::vector<BigInt> Arguments, Choices;

  void set(const Slot &Global, BigInt Value) {
    if (Globals.size() <= Global.getIndex())
      Globals.resize(Global.getIndex() + 1);
    Globals[Global.getIndex()] = std::move(Value);
  }
  const BigInt *find(const Slot &Global) const {
    unsigned Index = Global.getIndex();
    return Index < Globals.size() && Globals[Index] ? &*Globals[Index]
                                                    : nullptr;
  }
};

/// The values of the function being run.
class Frame {
public:
  explicit Frame(const BigInt *Registers) : Registers(Registers) {}
  const BigInt &operator[](const Value *V) const {
    return isa<Constant>(V) ? cast<Constant>(V)->getValue()
                            : Registers[V->getId()];
  }

private:
  const BigInt *Registers;
};

/// What a register of type `ptr` holds. Null is the register's zero.
struct PointerValue {
  static constexpr unsigned ObjectBits = 22;

  static PointerValue decode(const BigInt &Register) {
    return {uint32_t(Register.wrapUnsigned(ObjectBits).getSmall()),
            (Register >> ObjectBits).getSmall()};
  }
  BigInt encode() const { return (BigInt(Offset) << ObjectBits) + Object; }

  /// Counted from 1. With none, the offset is an address.
  uint32_t Object = 0;
  int64_t Offset = 0;
};

/// What is arbitrary about an object: the array of the bytes that it starts
/// with, which is chosen as it is made; or its address, when that is first
/// used.
struct ObjectChoice {
  /// One of these two says where the object comes from.
  const Object *Global = nullptr;
  const Instruction *Alloc = nullptr;
  /// How many objects Alloc has made before this one.
  uint64_t Instance = 0;
  uint64_t Size = 0;
  bool IsAddress = false;
};

struct RunOptions {
  static constexpr uint64_t Unlimited = ~uint64_t(0);

  /// If set, an iteration that takes no step also counts as exceeding it.
  uint64_t MaxSteps = Unlimited;
  /// A measure of work that repeats from run to run: about one unit a branch.
  uint64_t Fuel = Unlimited;
  size_t MaxBits = limits::NumberBits;
  Deadline Limit;
  /// As in verification: an undefined global reads as zero, and a number past
  /// MaxBits ends the run only when a branch depends on it. Unless MaxSteps is
  /// set, a replay leaps over the iterations that it can compute exactly.
  bool IsReplay = false;

  /// Called for each watched instruction: after one that gives a value or
  /// stores one, and before any other. Returning false stops the run.
  function_ref<bool(const Instruction &, Frame)> Observe;
  /// Supplies the choices that the inputs lack.
  function_ref<BigInt(const Instruction &Havoc, Frame)> Choose;
  function_ref<BigInt(const ObjectChoice &)> ChooseForObject;
  /// How many iterations a replay makes before it may leap.
  uint64_t PlainIterations = 1 << 12;
  /// Whether it may leap over watched instructions, which Observe then misses.
  /// It never leaps over a choice.
  bool LeapsUnseen = false;
};

enum class RunEnd {
  Terminated,
  Aborted,
  /// It read a global that is undefined.
  Error,
  Maxsteps,
  /// A number, the call stack or memory grew past its limit.
  Maxsize,
  Timeout,
  AssertionFailed,
  /// Or it used memory against the rules.
  AssumptionFailed,
  OutOfFuel,
  Stopped,
  /// A replay has found that it goes round a cycle for ever.
  Endless
};

StringRef getName(RunEnd End);

struct RunResult {
  RunEnd End = RunEnd::Terminated;
  const Instruction *Last = nullptr;
  /// Steps and iterations include those leapt over, and saturate near 2^63.
  uint64_t Steps = 0, FuelUsed = 0, NumChoices = 0, Iterations = 0;
  bool HasLeapt = false;
  /// The first result of the entry, if it returned one.
  std::optional<BigInt> Returned;
  /// If an assertion failed, the calls that were under way, the innermost
  /// first.
  std::vector<const Instruction *> Calls;
};

struct Bytecode;
class Leaper;
struct Transition;

/// Compiles a module once, and runs its entry any number of times.
class Interpreter {
public:
  /// \p IsWatched picks the instructions for RunOptions::Observe.
  explicit Interpreter(
      const Module &M,
      function_ref<bool(const Instruction &)> IsWatched = nullptr);
  ~Interpreter();

  RunResult run(const RunInputs &Inputs, const RunOptions &Options);

  /// What \p Global held when the last run ended; null if it was undefined.
  const BigInt *getFinalValue(const Slot &Global) const;
  /// Whether the last run read the value that \p Global started with.
  bool wasInputRead(const Slot &Global) const {
    return InputWasRead[Global.getIndex()];
  }
  /// The accelerated cycles through \p Header that the runs so far have shown,
  /// the outermost first. They last until the next run.
  std::vector<const Transition *> getCycles(const BasicBlock &Header) const;

private:
  class Execution;

  const Module &M;
  std::unique_ptr<const Bytecode> Program;
  std::vector<BigInt> Stack, Globals, Initial;
  /// Unread: it holds an input that no load has seen yet.
  enum class Status : uint8_t { Undefined, Unread, Defined };
  std::vector<Status> Statuses;
  std::vector<bool> InputWasRead;
  /// Made by the first long replay.
  std::unique_ptr<Leaper> Leaps;
  /// How many cut points the leaper has yet to sit out.
  uint64_t Rest = 0;
};
} // namespace ts

#endif // TS_INTERPRETER_INTERPRETER_H
