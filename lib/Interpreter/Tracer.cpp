//===- Tracer.cpp - One path between loop headers, as a fact --------------===//

// Concolic execution: each value is both a number and a polynomial in the state
// at the start. Where an operation is no polynomial, a guard keeps to the piece
// that the numbers lie in: one side of a comparison, one lap of an integer that
// wraps, one quotient or one remainder, and at worst the operands themselves.

#include "Tracer.h"

using namespace ts;

namespace ts {
struct Concolic {
  BigInt Number;
  RationalPolynomial Form = Number;
};
} // namespace ts

class Tracer::Walk {
public:
  Walk(Tracer &Owner, const BasicBlock &From, const MachineState &State)
      : Owner(Owner), State(State), Result{.From = &From} {}
  Transition run();

  uint64_t NumExecuted = 0;

private:
  using Variable = MachineState::Variable;
  struct Activation {
    /// Null for the function that the path starts and ends in.
    const Instruction *Call = nullptr;
    std::map<Variable, Concolic> Values;
    SmallVector<const Instruction *> Defined;
  };

  Concolic read(Variable V);
  Concolic read(const Value *V);
  void write(Variable V, Concolic C);
  void define(const Instruction &I, Concolic C);
  Variable access(const Instruction &I);

  void requireWithin(const RationalPolynomial &Form, const BigInt &Low,
                     const BigInt &High);
  BigInt pin(const Concolic &C);
  void keepSign(const Concolic &C, bool ZeroIsPositive, bool ZeroIsNegative);
  Concolic wrap(const Concolic &C, const BigInt &Low, unsigned Width);
  Concolic toUnsigned(const Concolic &C, Type Ty);
  Concolic divide(const Concolic &A, const BigInt &Divisor, bool WantsRest);
  std::optional<Concolic> applyUnwrapped(Op O, Type Ty, const Concolic &A,
                                         const Concolic &B);
  Concolic apply(const Instruction &I);

  const Instruction *enter(const BasicBlock &To, const BasicBlock &From);
  const Instruction *call(const Instruction &I);
  const Instruction *execute(const Instruction &I);

  Tracer &Owner;
  const MachineState &State;
  /// The first also holds the globals.
  SmallVector<Activation, 2> Stack{1};
  Transition Result;
};

Concolic Tracer::Walk::read(Variable V) {
  Activation &Holder = MachineState::isRegister(V) ? Stack.back() : Stack[0];
  if (auto Found = Holder.Values.find(V); Found != Holder.Values.end())
    return Found->second;
  // The locals of a call start at zero.
  if (Holder.Call)
    return {};
  Result.IsVoid |= !canFollow(State[V]);
  return {Result.IsVoid ? 0 : State[V], RationalPolynomial::of(V)};
}

Concolic Tracer::Walk::read(const Value *V) {
  if (const auto *C = dyn_cast<Constant>(V)) {
    Result.IsVoid |= !canFollow(C->getValue());
    return {Result.IsVoid ? 0 : C->getValue()};
  }
  return read(MachineState::forRegister(V->getId()));
}

void Tracer::Walk::write(Variable V, Concolic C) {
  Result.IsVoid |= C.Number.bitLength() > MaxBits || C.Form.isLost();
  (MachineState::isRegister(V) ? Stack.back() : Stack[0]).Values[V] =
      std::move(C);
}

void Tracer::Walk::define(const Instruction &I, Concolic C) {
  Stack.back().Defined.push_back(&I);
  write(MachineState::forRegister(I.getId()), std::move(C));
}

MachineState::Variable Tracer::Walk::access(const Instruction &I) {
  unsigned Index = I.getSlot()->getIndex();
  if (I.getSlot()->isLocal())
    return MachineState::forRegister(I.getParent()->getFunction().getNumIds() +
                                     Index);
  Result.noteAccess(Index);
  return MachineState::forGlobal(Index);
}

void Tracer::Walk::requireWithin(const RationalPolynomial &Form,
                                 const BigInt &Low, const BigInt &High) {
  Result.require(Guard::NonNegative, Form - Low);
  Result.require(Guard::NonNegative, RationalPolynomial(High) - Form);
}

/// Keeps to the states in which \p C has its present value.
BigInt Tracer::Walk::pin(const Concolic &C) {
  requireWithin(C.Form, C.Number, C.Number);
  return C.Number;
}

/// Keeps to the states in which \p C has its present sign. Zero is a sign of
/// its own unless it counts as one of the others.
void Tracer::Walk::keepSign(const Concolic &C, bool ZeroIsPositive,
                            bool ZeroIsNegative) {
  int Sign =
      C.Number.isZero() ? ZeroIsPositive - ZeroIsNegative : C.Number.sign();
  if (Sign == 0)
    pin(C);
  else if (Sign > 0)
    Result.require(Guard::NonNegative, C.Form - (ZeroIsPositive ? 0 : 1));
  else
    Result.require(Guard::NonNegative, -C.Form - (ZeroIsNegative ? 0 : 1));
}

/// Brings \p C among the 2^Width numbers from \p Low on.
Concolic Tracer::Walk::wrap(const Concolic &C, const BigInt &Low,
                            unsigned Width) {
  BigInt Size = BigInt(1) << Width;
  Concolic Rest = divide({C.Number - Low, C.Form - Low}, Size, true);
  return {Rest.Number + Low, Rest.Form + Low};
}

Concolic Tracer::Walk::toUnsigned(const Concolic &C, Type Ty) {
  if (!Ty.isBits())
    return C;
  keepSign(C, /*ZeroIsPositive=*/true, /*ZeroIsNegative=*/false);
  BigInt Shift = C.Number.wrapUnsigned(Ty.getWidth()) - C.Number;
  return {C.Number + Shift, C.Form + Shift};
}

/// The Euclidean quotient or remainder by a positive \p Divisor.
Concolic Tracer::Walk::divide(const Concolic &A, const BigInt &Divisor,
                              bool WantsRest) {
  constexpr int64_t MaxPeriod = 64;
  BigInt Rest = A.Number.mod(Divisor), Quotient = (A.Number - Rest) / Divisor;
  // A counter that is reduced in each round keeps its quotient for long. One
  // that runs on comes back to its remainder soon, if the divisor is small.
  if (Quotient.abs() > 1 && Divisor <= MaxPeriod) {
    RationalPolynomial Form = (A.Form - Rest) / Divisor;
    Result.require(Guard::Whole, Form);
    return WantsRest ? Concolic{Rest} : Concolic{Quotient, Form};
  }
  RationalPolynomial Form = A.Form - Quotient * Divisor;
  requireWithin(Form, 0, Divisor - 1);
  return WantsRest ? Concolic{Rest, Form} : Concolic{Quotient};
}

/// \p Ty is the type of \p A. \returns nothing if there is no better way than
/// to pin the operands.
std::optional<Concolic> Tracer::Walk::applyUnwrapped(Op O, Type Ty,
                                                     const Concolic &A,
                                                     const Concolic &B) {
  bool IsByPositive = B.Number > 0;
  bool IsShift = B.Number >= 0 && B.Number < Ty.getWidth();
  switch (O) {
  case Op::Add:
    return Concolic{A.Number + B.Number, A.Form + B.Form};
  case Op::Sub:
    return Concolic{A.Number - B.Number, A.Form - B.Form};
  case Op::Mul:
    return Concolic{A.Number * B.Number, A.Form * B.Form};
  case Op::Neg:
    return Concolic{-A.Number, -A.Form};
  case Op::SExt:
  case Op::Trunc:
    return A;
  case Op::ZExt:
    return toUnsigned(A, Ty);
  case Op::Div:
  case Op::Rem:
    if (!IsByPositive || A.Number.isNegative())
      break;
    keepSign(A, /*ZeroIsPositive=*/true, /*ZeroIsNegative=*/false);
    return divide(A, pin(B), O == Op::Rem);
  case Op::EDiv:
  case Op::EMod:
    if (IsByPositive)
      return divide(A, pin(B), O == Op::EMod);
    break;
  case Op::UDiv:
  case Op::URem:
    if (IsByPositive)
      return divide(toUnsigned(A, Ty), pin(B), O == Op::URem);
    break;
  case Op::And:
    if (Ty.isBits() && IsByPositive && (B.Number & (B.Number + 1)).isZero())
      return divide(A, pin(B) + 1, /*WantsRest=*/true);
    break;
  case Op::Shl:
    if (IsShift)
      return applyUnwrapped(Op::Mul, Ty, A, {BigInt(1) << pin(B).getSmall()});
    break;
  case Op::LShr:
  case Op::AShr:
    if (IsShift)
      return divide(O == Op::LShr ? toUnsigned(A, Ty) : A,
                    BigInt(1) << pin(B).getSmall(), /*WantsRest=*/false);
    break;
  default:
    break;
  }
  return std::nullopt;
}

Concolic Tracer::Walk::apply(const Instruction &I) {
  Op O = I.getOp();
  Concolic A = read(I.operands().front());
  if (O == Op::Ite)
    return read(I.getOperand(pin(A).isZero() ? 2 : 1));
  Concolic B = read(I.operands().back());
  Type Ty = I.getOperand(0)->getType();
  Result.IsVoid |= Ty.isArray() || Ty.isPointer();
  if (Result.IsVoid)
    return {};

  BigInt Number = evaluate(O, I.getType(), Ty, A.Number, B.Number);
  if (isComparison(O)) {
    if (O == Op::ULt || O == Op::ULe) {
      A = toUnsigned(A, Ty);
      B = toUnsigned(B, Ty);
    }
    keepSign({A.Number - B.Number, A.Form - B.Form},
             O == Op::Lt || O == Op::Ge || O == Op::ULt,
             O == Op::Le || O == Op::Gt || O == Op::ULe);
    return {Number};
  }
  std::optional<Concolic> Exact = applyUnwrapped(O, Ty, A, B);
  if (!Exact) {
    pin(A);
    pin(B);
    return {Number};
  }
  if (unsigned Width = I.getType().getWidth(); I.getType().isBits())
    Exact = wrap(*Exact, -(BigInt(1) << (Width - 1)), Width);
  assert(Exact->Number == Number && "an operation was traced wrongly");
  return *Exact;
}

/// \returns the next instruction, or null at a cut point.
const Instruction *Tracer::Walk::enter(const BasicBlock &To,
                                       const BasicBlock &From) {
  SmallVector<Concolic> Incoming;
  for (const Instruction &Phi : To.phis()) {
    Result.IsWatched |= Owner.Watched.contains(&Phi);
    Incoming.push_back(read(Phi.getIncoming(&From)));
  }
  for (auto [Phi, C] : llvm::zip_equal(To.phis(), Incoming))
    define(Phi, std::move(C));
  if (!Owner.getLayout(To.getFunction()).IsCutPoint[To.getId()])
    return &*To.phis().end();
  Result.To = &To;
  return nullptr;
}

const Instruction *Tracer::Walk::call(const Instruction &I) {
  Activation Callee{&I};
  for (auto [Parameter, Passed] :
       llvm::zip_equal(I.getCallee()->arguments(), I.operands()))
    Callee.Values[MachineState::forRegister(Parameter->getId())] = read(Passed);
  Stack.push_back(std::move(Callee));
  return &*I.getCallee()->getEntryBlock().begin();
}

/// \returns the next instruction, or null where the path ends.
const Instruction *Tracer::Walk::execute(const Instruction &I) {
  Result.IsWatched |= Owner.Watched.contains(&I);
  switch (I.getOpcode()) {
  case Opcode::Apply:
    define(I, apply(I));
    break;
  case Opcode::Load:
    define(I, read(access(I)));
    break;
  case Opcode::Store:
    write(access(I), read(I.getOperand(0)));
    break;
  case Opcode::Assume:
  case Opcode::Assert:
    if (pin(read(I.getOperand(0))).isZero())
      return nullptr;
    break;
  case Opcode::Step:
    write(MachineState::Steps, {0, read(MachineState::Steps).Form + 1});
    break;
  case Opcode::Hint:
  case Opcode::Output:
  case Opcode::Iterate:
    break;
  case Opcode::Br:
    return enter(*I.blocks()[0], *I.getParent());
  case Opcode::CondBr:
    return enter(*I.blocks()[pin(read(I.getOperand(0))).isZero()],
                 *I.getParent());
  case Opcode::Call:
    return call(I);
  case Opcode::Ret: {
    const Instruction *Call = Stack.back().Call;
    if (!Call)
      return nullptr;
    Concolic Returned =
        I.operands().empty() ? Concolic() : read(I.getOperand(0));
    Stack.pop_back();
    define(*Call, std::move(Returned));
    return &*std::next(Call->getIterator());
  }
  default:
    return nullptr;
  }
  return &*std::next(I.getIterator());
}

Transition Tracer::Walk::run() {
  constexpr uint64_t MaxInstructions = 4096;
  for (const Instruction *I = &*Result.From->phis().end();
       I && !Result.IsVoid && NumExecuted < MaxInstructions; ++NumExecuted)
    I = execute(*I);
  Result.IsVoid |= !Result.To || Stack.size() > 1;
  if (Result.IsVoid)
    return std::move(Result);

  const Layout &Function = Owner.getLayout(Result.To->getFunction());
  for (const Instruction *I : Stack[0].Defined)
    if (!Function.mayBeLive(*I, *Result.To))
      Stack[0].Values.erase(MachineState::forRegister(I->getId()));
  for (auto &[V, C] : Stack[0].Values)
    Result.assign(V, std::move(C.Form));
  Result.assign(MachineState::Iterations,
                RationalPolynomial::of(MachineState::Iterations) + 1);
  return std::move(Result);
}

Tracer::Layout::Layout(const Function &F)
    : Graph(F), IsCutPoint(findCutPoints(F)), Escapes(F.getNumIds()) {
  for (const BasicBlock *Block : F.blocks())
    for (const Instruction &User : *Block)
      for (const Value *Operand : User.operands())
        if (const auto *I = dyn_cast<Instruction>(Operand))
          Escapes[I->getId()] |=
              User.is(Opcode::Phi) || I->getParent() != Block;
}

bool Tracer::Layout::mayBeLive(const Instruction &I,
                               const BasicBlock &Block) const {
  if (I.getParent() == &Block)
    return I.is(Opcode::Phi);
  return Escapes[I.getId()] && Graph.dominates(I.getParent(), &Block);
}

const Tracer::Layout &Tracer::getLayout(const Function &F) {
  std::unique_ptr<Layout> &Known = Layouts[&F];
  if (!Known)
    Known = std::make_unique<Layout>(F);
  return *Known;
}

Tracer::Tracer(const Bytecode &Program) {
  for (const Command &C : Program.Code)
    if (C.What == Action::Observe)
      Watched.insert(C.Source);
}

Transition Tracer::trace(const BasicBlock &From, const MachineState &State,
                         uint64_t &NumExecuted) {
  Walk Path(*this, From, State);
  Transition Result = Path.run();
  NumExecuted += Path.NumExecuted;
  return Result;
}
