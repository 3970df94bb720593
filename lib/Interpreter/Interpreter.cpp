//===- Interpreter.cpp - Runs IR ------------------------------------------===//

#include "ts/Interpreter/Interpreter.h"
#include "Bytecode.h"
#include "Leaper.h"
#include "Memory.h"
#include "ts/SMT/ArrayValue.h"
#include <bit>

using namespace ts;

/// 256 MiB of call stack.
static constexpr size_t MaxRegisters = 1 << 24;
/// How much fuel is burnt between looks at the clock.
static constexpr int64_t FuelPortion = 1 << 12;
/// How many iterations run plainly once one is found to be watched.
static constexpr uint64_t RestWhileWatched = 1 << 10;

StringRef ts::getName(RunEnd End) {
  static constexpr const char *Names[] = {
      "Terminated", "Aborted", "Error",           "Maxsteps",
      "Maxsize",    "Timeout", "AssertionFailed", "AssumptionFailed",
      "OutOfFuel",  "Stopped", "Endless"};
  static_assert(std::size(Names) == static_cast<size_t>(RunEnd::Endless) + 1);
  return Names[static_cast<int>(End)];
}

/// One run. Each helper that returns a bool returns false to end it, having set
/// Result.End.
class Interpreter::Execution {
public:
  Execution(Interpreter &Owner, const RunInputs &Inputs,
            const RunOptions &Options)
      : Owner(Owner), Inputs(Inputs), Options(Options), Stack(Owner.Stack),
        Code(Owner.Program->Code.data()) {}
  RunResult run();

private:
  struct Caller {
    const Command *Call;
    size_t Base;
  };

  bool end(RunEnd End) {
    Result.End = End;
    return false;
  }
  bool isOpaque(const BigInt &Value) const {
    return !Value.isSmall() && Value.isNumber() &&
           Value.bitLength() > Options.MaxBits;
  }
  bool refuel();
  void start();
  bool evaluateSlowly(const Command &C, BigInt *R);
  bool access(const Command &C, BigInt *R);
  bool readFirstTime(unsigned Global);
  BigInt choose(const Instruction &Havoc, Frame Values);
  BigInt chooseForObject(const ObjectChoice &Wanted);
  bool useMemory(const Command &C, BigInt *R);
  bool call(const Command *&C, const Function &Callee, uint32_t Number,
            ArrayRef<Value *> Arguments);
  bool callPointer(const Command *&C);
  bool leave(const Command *&C);
  bool leap(const BasicBlock &At, BigInt *R);
  const Command *execute();

  Interpreter &Owner;
  const RunInputs &Inputs;
  const RunOptions &Options;
  std::vector<BigInt> &Stack;
  const Command *Code;
  std::vector<Caller> Callers;
  std::unique_ptr<Memory> Objects;
  size_t Base = 0;
  int64_t Tank = 0;
  /// How many cut points were passed, and at which one to ask the leaper.
  uint64_t NumArrivals = 0, NextLeap = RunOptions::Unlimited;
  RunResult Result;
};

bool Interpreter::Execution::refuel() {
  Result.FuelUsed -= std::exchange(Tank, 0);
  if (Result.FuelUsed >= Options.Fuel)
    return end(RunEnd::OutOfFuel);
  if (Result.FuelUsed > 1 && Options.Limit.hasPassed())
    return end(RunEnd::Timeout);
  Tank = std::min<uint64_t>(FuelPortion, Options.Fuel - Result.FuelUsed);
  Result.FuelUsed += Tank;
  return true;
}

void Interpreter::Execution::start() {
  for (const Slot *Global : Owner.M.globals()) {
    unsigned Index = Global->getIndex();
    const BigInt *Given =
        Global->Initializer ? &*Global->Initializer : Inputs.find(*Global);
    if (!Given)
      Owner.Initial[Index] = 0;
    else if (Given->isZero() || Global->getType().isInt())
      Owner.Initial[Index] = *Given;
    else
      Owner.Initial[Index] = normalize(Global->getType(), *Given);
    Owner.Globals[Index] = Owner.Initial[Index];
    Owner.Statuses[Index] = Global->Initializer ? Status::Defined
                            : Given             ? Status::Unread
                                                : Status::Undefined;
  }
  Owner.InputWasRead.assign(Owner.Globals.size(), false);
  // No run changes a constant, or reads a value that it has not yet computed.
  const Function &Entry = Owner.M.getEntry();
  const std::vector<BigInt> &Fresh = Owner.Program->Routines.front().Registers;
  Stack.resize(Stack.empty() ? 0 : Entry.getNumIds());
  Stack.insert(Stack.end(), Fresh.begin() + Stack.size(), Fresh.end());
  for (const Argument *Parameter : Entry.arguments())
    Stack[Parameter->getId()] = 0;
  for (auto [Parameter, Given] : llvm::zip(Entry.arguments(), Inputs.Arguments))
    Stack[Parameter->getId()] = normalize(Parameter->getType(), Given);

  if (Owner.M.Memory)
    Objects =
        std::make_unique<Memory>(Owner.M, [this](const ObjectChoice &Wanted) {
          return chooseForObject(Wanted);
        });
  if (Owner.Leaps)
    Owner.Leaps->interrupt();
  if (Options.IsReplay && Options.MaxSteps == RunOptions::Unlimited &&
      Options.MaxBits >= Tracer::MaxBits)
    NextLeap = std::max(Owner.Rest, Options.PlainIterations);
}

/// A number past the size limit is opaque, and so is whatever is computed from
/// it; such a result is represented by that same number.
bool Interpreter::Execution::evaluateSlowly(const Command &C, BigInt *R) {
  const Instruction &I = *C.Source;
  const BigInt &A = R[C.A], &B = R[C.B];
  if (isOpaque(A) || isOpaque(B)) {
    R[C.Result] = isOpaque(A) ? A : B;
    return Options.IsReplay || end(RunEnd::Maxsize);
  }
  R[C.Result] =
      evaluate(I.getOp(), I.getType(), I.getOperand(0)->getType(), A, B);
  if (R[C.Result].isSmall())
    return true;
  Tank -= 8 + R[C.Result].bitLength() / 64;
  if (!Options.IsReplay && isOpaque(R[C.Result]))
    return end(RunEnd::Maxsize);
  return Tank >= 0 || refuel();
}

bool Interpreter::Execution::access(const Command &C, BigInt *R) {
  const BigInt &Array = R[C.A], &Index = R[C.Source->getOperand(1)->getId()];
  // A large number stands for one that was too large to keep.
  if (!Index.isSmall() || (!Array.isSmall() && Array.isNumber()))
    return end(RunEnd::Maxsize);
  if (C.Source->is(Op::Read))
    return R[C.Result] = readElement(Array, Index), true;
  std::optional<BigInt> Written = writeElement(Array, Index, R[C.B]);
  if (!Written)
    return end(RunEnd::Maxsize);
  Tank -= 12 + 2 * std::bit_width(countElements(*Written));
  R[C.Result] = std::move(*Written);
  return Tank >= 0 || refuel();
}

bool Interpreter::Execution::readFirstTime(unsigned Global) {
  if (Owner.Statuses[Global] == Status::Undefined && !Options.IsReplay)
    return end(RunEnd::Error);
  Owner.Statuses[Global] = Status::Defined;
  Owner.InputWasRead[Global] = true;
  return true;
}

BigInt Interpreter::Execution::choose(const Instruction &Havoc, Frame Values) {
  size_t Index = Result.NumChoices++;
  return normalize(Havoc.getType(),
                   Index < Inputs.Choices.size() ? Inputs.Choices[Index]
                   : Options.Choose              ? Options.Choose(Havoc, Values)
                                                 : BigInt());
}

BigInt Interpreter::Execution::chooseForObject(const ObjectChoice &Wanted) {
  size_t Index = Result.NumChoices++;
  Type Word = Owner.M.Memory->getOffsetType();
  return normalize(Wanted.IsAddress ? Word
                                    : Type::getArray(Word, Type::getBits(8)),
                   Index < Inputs.Choices.size() ? Inputs.Choices[Index]
                   : Options.ChooseForObject ? Options.ChooseForObject(Wanted)
                                             : BigInt());
}

bool Interpreter::Execution::useMemory(const Command &C, BigInt *R) {
  const Instruction &I = *C.Source;
  // An operand that was computed from too large a number is not known.
  for (const Value *Operand : I.operands())
    if (isOpaque(R[Operand->getId()]))
      return end(RunEnd::Maxsize);
  auto PointerAt = [&](unsigned Index) {
    return PointerValue::decode(R[I.getOperand(Index)->getId()]);
  };
  auto NumberAt = [&](unsigned Index) {
    return R[I.getOperand(Index)->getId()].getSmall();
  };
  BigInt &Defined = R[C.Result];
  bool IsValid = true;
  switch (I.getOpcode()) {
  case Opcode::Apply:
    Defined = Objects->areEqual(PointerAt(0), PointerAt(1)) == I.is(Op::Eq);
    return true;
  case Opcode::Address:
    Defined = Objects->getPointerTo(*I.getObject()).encode();
    return true;
  case Opcode::Offset:
    Defined = Objects->add(PointerAt(0), NumberAt(1)).encode();
    return true;
  case Opcode::Inspect:
    Defined = Objects->inspect(I.getInspection(), PointerAt(0));
    return true;
  case Opcode::SameObject:
    Defined = PointerAt(0).Object == PointerAt(1).Object;
    return true;
  case Opcode::ToPointer:
    Defined = Objects->toPointer(NumberAt(0)).encode();
    return true;
  case Opcode::ToInteger:
    Defined = normalize(I.getType(), int64_t(Objects->toInteger(PointerAt(0))));
    break;
  case Opcode::Alloc: {
    std::optional<PointerValue> New = Objects->allocate(I, NumberAt(0));
    IsValid = New.has_value();
    Defined = New.value_or(PointerValue()).encode();
    break;
  }
  case Opcode::Free:
    IsValid = Objects->release(I.getStorage(), PointerAt(0));
    break;
  case Opcode::LoadFrom: {
    std::optional<BigInt> Loaded = Objects->load(PointerAt(0), I.getType());
    IsValid = Loaded.has_value();
    Defined = Loaded.value_or(0);
    break;
  }
  case Opcode::StoreTo:
    IsValid = Objects->store(PointerAt(0), I.getOperand(1)->getType(), R[C.B]);
    break;
  case Opcode::Copy:
  case Opcode::Fill:
    IsValid = I.is(Opcode::Copy)
                  ? Objects->copy(PointerAt(0), PointerAt(1), NumberAt(2))
                  : Objects->fill(PointerAt(0), NumberAt(1), NumberAt(2));
    Tank -= IsValid && !Objects->isFull() ? NumberAt(2) / 4 : 0;
    break;
  default:
    llvm_unreachable("not an instruction on memory");
  }
  if (Objects->isFull())
    return end(RunEnd::Maxsize);
  if (!IsValid)
    return end(RunEnd::AssumptionFailed);
  Tank -= 2;
  return Tank >= 0 || refuel();
}

bool Interpreter::Execution::call(const Command *&C, const Function &Callee,
                                  uint32_t Number,
                                  ArrayRef<Value *> Arguments) {
  const Routine &Compiled = Owner.Program->Routines[Number];
  Tank -= 1 + Compiled.Registers.size() / 16;
  if (Tank < 0 && !refuel())
    return false;
  if (Stack.size() + Compiled.Registers.size() > MaxRegisters)
    return end(RunEnd::Maxsize);
  size_t NewBase = Stack.size();
  llvm::append_range(Stack, Compiled.Registers);
  for (auto [Parameter, Passed] :
       llvm::zip_equal(Callee.arguments(), Arguments))
    Stack[NewBase + Parameter->getId()] = Stack[Base + Passed->getId()];
  Callers.push_back({C, std::exchange(Base, NewBase)});
  C = Code + Compiled.Start;
  return true;
}

bool Interpreter::Execution::callPointer(const Command *&C) {
  const BigInt &Pointer = Stack[Base + C->A];
  if (isOpaque(Pointer))
    return end(RunEnd::Maxsize);
  const Function *Callee = Objects->getFunction(PointerValue::decode(Pointer));
  if (!Callee || !Callee->accepts(*C->Source))
    return end(RunEnd::AssumptionFailed);
  return call(C, *Callee, Owner.Program->Numbers.at(Callee),
              C->Source->operands().drop_front());
}

bool Interpreter::Execution::leave(const Command *&C) {
  ArrayRef<Value *> Returned = C->Source->operands();
  if (Callers.empty()) {
    if (!Returned.empty())
      Result.Returned = Stack[C->A];
    return end(RunEnd::Terminated);
  }
  Caller Back = Callers.back();
  Callers.pop_back();
  auto Receiver = Back.Call->Source->getIterator();
  for (const Value *V : Returned)
    Stack[Back.Base + (Receiver++)->getId()] = Stack[Base + V->getId()];
  Stack.resize(std::exchange(Base, Back.Base));
  C = Back.Call + 1;
  return true;
}

static void addSaturating(uint64_t &Total, const BigInt &More) {
  Total = std::min<BigInt>(BigInt::fromUnsigned(Total) + More, INT64_MAX)
              .getSmall();
}

bool Interpreter::Execution::leap(const BasicBlock &At, BigInt *R) {
  if (!Owner.Leaps)
    Owner.Leaps = std::make_unique<Leaper>(*Owner.Program);
  MachineState State{R, Owner.Globals.data()};
  bool MetWatched = false;
  // The first access to a global has effects that no transition tells.
  auto MaySkip = [&](const Transition &T) {
    MetWatched |= T.IsWatched && Options.Observe && !Options.LeapsUnseen;
    return !MetWatched && llvm::all_of(T.Accessed, [&](unsigned Global) {
      return Owner.Statuses[Global] == Status::Defined;
    });
  };
  Leaper::Outcome Visit = Owner.Leaps->visit(At, State, MaySkip);
  if (Visit.IsEndless)
    return end(RunEnd::Endless);
  addSaturating(Result.Steps, State[MachineState::Steps]);
  addSaturating(Result.Iterations, State[MachineState::Iterations]);
  Result.HasLeapt |= !State[MachineState::Iterations].isZero();
  Owner.Rest = NextLeap = NumArrivals + Visit.Rest;
  // The next iterations are likely to be watched as well.
  if (MetWatched) {
    NextLeap += RestWhileWatched;
    Owner.Leaps->interrupt();
  }
  Tank -= static_cast<int64_t>(Visit.Cost);
  return Tank >= 0 || refuel();
}

/// \returns the command at which the run ended.
const Command *Interpreter::Execution::execute() {
  BigInt *R = Stack.data(), *Globals = Owner.Globals.data();
  Status *Statuses = Owner.Statuses.data();
  const Command *C = Code;

  // Applies Fast to small operands; it returns false on overflow.
  auto Compute = [&](auto Fast) __attribute__((always_inline)) {
    const BigInt &A = R[C->A], &B = R[C->B];
    if (int64_t Value; A.isSmall() && B.isSmall() &&
                       Fast(A.getSmall(), B.getSmall(), Value)) [[likely]] {
      R[C->Result] = Value;
      return true;
    }
    return evaluateSlowly(*C, R);
  };
  auto Exact = [&](auto Function) __attribute__((always_inline)) {
    return Compute([&](int64_t A, int64_t B, int64_t &Value) {
      return Value = Function(A, B), true;
    });
  };
  auto Wrapping = [&](auto Function) __attribute__((always_inline)) {
    return Exact([&](uint64_t A, uint64_t B) {
      return static_cast<int64_t>(Function(A, B) << C->Shift) >> C->Shift;
    });
  };
  // Every kind of division agrees on these.
  auto Natural = [&](auto Function) __attribute__((always_inline)) {
    return Compute([&](int64_t A, int64_t B, int64_t &Value) {
      return A >= 0 && B > 0 && (Value = Function(A, B), true);
    });
  };
  auto Unsigned = [&](uint64_t A) { return A << C->Shift >> C->Shift; };
  auto Holds = [&](RunEnd Otherwise) {
    return R[C->A] == 1 || end(R[C->A].isSmall() ? Otherwise : RunEnd::Maxsize);
  };

  while (true) {
    bool GoesOn = true;
    switch (C->What) {
    case Action::AddInt:
      GoesOn = Compute([](int64_t A, int64_t B, int64_t &V) {
        return !__builtin_add_overflow(A, B, &V);
      });
      break;
    case Action::SubInt:
      GoesOn = Compute([](int64_t A, int64_t B, int64_t &V) {
        return !__builtin_sub_overflow(A, B, &V);
      });
      break;
    case Action::MulInt:
      GoesOn = Compute([](int64_t A, int64_t B, int64_t &V) {
        return !__builtin_mul_overflow(A, B, &V);
      });
      break;
    case Action::AddBits:
      GoesOn = Wrapping(std::plus());
      break;
    case Action::SubBits:
      GoesOn = Wrapping(std::minus());
      break;
    case Action::MulBits:
      GoesOn = Wrapping(std::multiplies());
      break;
    case Action::Eq:
      GoesOn = Exact(std::equal_to());
      break;
    case Action::Ne:
      GoesOn = Exact(std::not_equal_to());
      break;
    case Action::Lt:
      GoesOn = Exact(std::less());
      break;
    case Action::Le:
      GoesOn = Exact(std::less_equal());
      break;
    case Action::Gt:
      GoesOn = Exact(std::greater());
      break;
    case Action::Ge:
      GoesOn = Exact(std::greater_equal());
      break;
    case Action::And:
      GoesOn = Exact(std::bit_and());
      break;
    case Action::Or:
      GoesOn = Exact(std::bit_or());
      break;
    case Action::NotBool:
      GoesOn = Exact([](int64_t A, int64_t) { return A ^ 1; });
      break;
    case Action::Xor:
      GoesOn = Exact(std::bit_xor());
      break;
    case Action::ULt:
      GoesOn = Exact([](uint64_t A, uint64_t B) { return A < B; });
      break;
    case Action::ULe:
      GoesOn = Exact([](uint64_t A, uint64_t B) { return A <= B; });
      break;
    case Action::Shl:
      GoesOn =
          Wrapping([](uint64_t A, uint64_t B) { return B < 64 ? A << B : 0; });
      break;
    case Action::LShr:
      GoesOn = Wrapping([&](uint64_t A, uint64_t B) {
        return B < 64 ? Unsigned(A) >> B : 0;
      });
      break;
    case Action::AShr:
      GoesOn =
          Exact([](int64_t A, uint64_t B) { return A >> (B < 64 ? B : 63); });
      break;
    case Action::Divide:
      GoesOn = Natural(std::divides());
      break;
    case Action::Remainder:
      GoesOn = Natural(std::modulus());
      break;
    case Action::SExt:
      GoesOn = Exact([](int64_t A, int64_t) { return A; });
      break;
    case Action::ZExt:
      GoesOn = Exact([&](int64_t A, int64_t) { return Unsigned(A); });
      break;
    case Action::Trunc:
      GoesOn = Wrapping([](uint64_t A, uint64_t) { return A; });
      break;
    case Action::Evaluate:
      GoesOn = evaluateSlowly(*C, R);
      break;
    case Action::Access:
      GoesOn = access(*C, R);
      break;
    case Action::UseMemory:
      GoesOn = useMemory(*C, R);
      break;
    case Action::Select:
      R[C->Result] = R[!R[C->A].isSmall() ? C->A
                       : R[C->A].isZero() ? C->B
                                          : C->Source->getOperand(1)->getId()];
      break;
    case Action::Move:
      R[C->Result] = R[C->A];
      break;
    case Action::Load:
      GoesOn = Statuses[C->A] == Status::Defined || readFirstTime(C->A);
      R[C->Result] = Globals[C->A];
      break;
    case Action::Store:
      Globals[C->Result] = R[C->A];
      Statuses[C->Result] = Status::Defined;
      break;
    case Action::Input:
      Owner.InputWasRead[C->A] = true;
      R[C->Result] = Owner.Initial[C->A];
      break;
    case Action::Havoc:
      R[C->Result] = choose(*C->Source, Frame(R));
      break;
    case Action::Assume:
      GoesOn = Holds(RunEnd::AssumptionFailed);
      break;
    case Action::Assert:
      GoesOn = Holds(RunEnd::AssertionFailed);
      break;
    case Action::Step:
      GoesOn = Result.Steps < Options.MaxSteps ? ++Result.Steps
                                               : end(RunEnd::Maxsteps);
      break;
    case Action::Iterate:
      if (Options.MaxSteps != RunOptions::Unlimited) {
        auto Now = static_cast<int64_t>(Result.Steps + 1);
        GoesOn = R[C->Result] != Now || end(RunEnd::Maxsteps);
        R[C->Result] = Now;
      }
      break;
    case Action::Observe:
      GoesOn = !Options.Observe || Options.Observe(*C->Source, Frame(R)) ||
               end(RunEnd::Stopped);
      break;
    case Action::Arrive:
      GoesOn = ++NumArrivals <= NextLeap || leap(*C->Source->getParent(), R);
      break;
    case Action::Jump:
      if (--Tank < 0 && !refuel())
        return C;
      C = Code + C->Result;
      continue;
    case Action::Branch:
      if ((--Tank < 0 && !refuel()) ||
          (!R[C->A].isSmall() && !end(RunEnd::Maxsize)))
        return C;
      C = Code + (R[C->A].isZero() ? C->B : C->Result);
      continue;
    case Action::Call:
      if (!call(C, *C->Source->getCallee(), C->A, C->Source->operands()))
        return C;
      R = Stack.data() + Base;
      continue;
    case Action::CallPointer:
    case Action::Return:
      if (!(C->What == Action::Return ? leave(C) : callPointer(C)))
        return C;
      R = Stack.data() + Base;
      continue;
    case Action::Abort:
      GoesOn = end(RunEnd::Aborted);
      break;
    }
    if (!GoesOn) [[unlikely]]
      return C;
    ++C;
  }
}

RunResult Interpreter::Execution::run() {
  start();
  Result.Last = execute()->Source;
  if (Result.End == RunEnd::AssertionFailed)
    for (const Caller &Open : llvm::reverse(Callers))
      Result.Calls.push_back(Open.Call->Source);
  Result.FuelUsed -= Tank;
  addSaturating(Result.Iterations, BigInt::fromUnsigned(NumArrivals));
  Owner.Rest -= std::min(Owner.Rest, NumArrivals);
  return std::move(Result);
}

Interpreter::Interpreter(const Module &M,
                         function_ref<bool(const Instruction &)> IsWatched)
    : M(M), Program(std::make_unique<Bytecode>(M, IsWatched)),
      Globals(M.globals().size()), Initial(Globals.size()),
      Statuses(Globals.size()) {}

Interpreter::~Interpreter() = default;

RunResult Interpreter::run(const RunInputs &Inputs, const RunOptions &Options) {
  return Execution(*this, Inputs, Options).run();
}

std::vector<const Transition *>
Interpreter::getCycles(const BasicBlock &Header) const {
  return Leaps ? Leaps->getCycles(Header) : std::vector<const Transition *>();
}

const BigInt *Interpreter::getFinalValue(const Slot &Global) const {
  return Statuses[Global.getIndex()] == Status::Undefined
             ? nullptr
             : &Globals[Global.getIndex()];
}
