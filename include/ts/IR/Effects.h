//===- Effects.h - How a program meets its environment ----------*- C++ -*-===//
#ifndef TS_IR_EFFECTS_H
#define TS_IR_EFFECTS_H

// An effect is a call to a declared function, whose kind and label say what
// happens. Only ts-equiv needs to know that: to the other tools it does what
// its stand-in does.

#include "ts/IR/IRBuilder.h"

namespace ts {
struct Effect {
  enum Kind : uint8_t {
    /// An observer sees the name and the arguments.
    Event,
    /// Ends the run with its argument as the status.
    Exit,
    /// An uninterpreted function, which the environment is free to choose.
    Answer,
    /// A function with a fixed meaning that we do not model. A proof holds for
    /// any meaning, and a run that calls it confirms nothing.
    Opaque,
    /// A place that cannot be analysed. The name says why.
    Unsupported
  };
  Kind TheKind;
  StringRef Name;
};

/// What calling \p F stands for, if it is an effect.
std::optional<Effect> getEffect(const Function &F);

/// Makes \p F, which has no blocks, a declaration. Its stand-in is the closest
/// that plain IR comes to its kind: it returns arbitrary results, or ends the
/// run.
void defineStandIn(Function &F);
/// The declaration of \p Name, which the source does not define.
Function *getExternal(Module &M, StringRef Name);

/// Each of the following returns its call.
/// One name may be used with several signatures; they count as different.
Instruction *createEvent(IRBuilder &B, const Twine &Name,
                         ArrayRef<Value *> Data);
/// Equal arguments get equal answers. With state, such as a clock has, pass the
/// number of calls so far; or use a named `havoc`, which does just that.
Instruction *createAnswer(IRBuilder &B, const Twine &Name, Type Result,
                          ArrayRef<Value *> Arguments);
Instruction *createOpaque(IRBuilder &B, const Twine &Name, Type Result,
                          ArrayRef<Value *> Arguments);
/// These two end the block.
Instruction *createExit(IRBuilder &B, Value *Status);
Instruction *createUnsupported(IRBuilder &B, const Twine &Reason,
                               ArrayRef<Value *> Data = {});
} // namespace ts

#endif // TS_IR_EFFECTS_H
