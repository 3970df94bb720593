//===- Evaluator.cpp - Run the blocks of one action -----------------------===//

#include "Model/Evaluator.h"

using namespace ts;
using namespace ts::trace;

void Evaluator::demand(const Demand &D) {
  if (!D.Condition->isTrue())
    Demands.push_back(D);
}

Term Evaluator::invent(Type Ty) {
  Term Symbol = Values.getSymbol(Ty, Step, NumSymbols++);
  if (Ty == Type::Clock)
    demand({Demand::Time, Values.apply(Op::Ge, Symbol, Values.getReal(0))});
  return Symbol;
}

void Evaluator::wait(Term Instant) {
  Term Before = std::exchange(Now, Instant ? Instant : invent(Type::Float));
  demand({Demand::Time, Values.apply(Op::Le, Before, Now)});
}

Term &Evaluator::getCell(unsigned Variable) {
  Frame *Owner = &Frames.front();
  size_t Slot = Variable;
  for (Frame &F : llvm::drop_begin(Frames))
    if (auto Found = llvm::find(F.Scope->Variables, Variable);
        Found != F.Scope->Variables.end()) {
      Owner = &F;
      Slot = Found - F.Scope->Variables.begin();
    }
  Owner->Row.resize(std::max(Owner->Row.size(), Slot + 1));
  return Owner->Row[Slot];
}

// A clock's cell holds the instant at which it was 0.
void Evaluator::write(unsigned Variable, Term Value) {
  bool IsClock = M.Variables[Variable].Ty == Type::Clock;
  getCell(Variable) = IsClock ? Values.apply(Op::Sub, Now, Value) : Value;
}

Term Evaluator::read(unsigned Variable) {
  Type Ty = M.Variables[Variable].Ty;
  if (!getCell(Variable))
    write(Variable, invent(Ty));
  Term Cell = getCell(Variable);
  return Ty == Type::Clock ? Values.apply(Op::Sub, Now, Cell) : Cell;
}

bool Evaluator::bind(const Expr &E, Term Value) {
  if (!M.sharesVariables() || E.Code.size() != 1 ||
      E.Code[0].Is != Expr::Instruction::Variable || getCell(E.Code[0].Index))
    return false;
  write(E.Code[0].Index, Value);
  return true;
}

void Evaluator::operate(Op O, const Expr &E, SmallVectorImpl<Term> &Stack) {
  Term Last = Stack.pop_back_val();
  if (O == Op::Not)
    return Stack.push_back(Values.negate(Last));
  auto Zero = [&] { return Values.getNumber(Last->getSort(), 0); };
  if (O == Op::Neg)
    return Stack.push_back(Values.apply(Op::Sub, Zero(), Last));
  if (O == Op::Div)
    demand({Demand::Divisor, Values.apply(Op::Ne, Last, Zero()), &E});
  Stack.back() = Values.apply(O, Stack.back(), Last);
}

Term Evaluator::evaluate(const Expr &E, Type Ty) {
  if (E.isArbitrary())
    return invent(Ty);
  SmallVector<Term, 8> Stack;
  for (const Expr::Instruction &I : E.Code) {
    if (I.Is == Expr::Instruction::Operation) {
      operate(I.Operator, E, Stack);
    } else if (I.Is == Expr::Instruction::Constant) {
      Stack.push_back(Values.get(M.Constants[I.Index]));
    } else {
      Stack.push_back(I.Is == Expr::Instruction::Variable ? read(I.Index)
                                                          : Arguments[I.Index]);
      if (Readings)
        Readings->push_back({&E, I, Stack.back()});
    }
  }
  return Values.convert(Stack.back(), Ty);
}

void Evaluator::run(ArrayRef<Statement> Statements) {
  for (const Statement &S : Statements)
    if (S.Assigned)
      write(*S.Assigned, evaluate(S.Value, M.Variables[*S.Assigned].Ty));
    else
      demand({Demand::Guard, evaluate(S.Value, Type::Bool), &S.Value});
}
