//===- Resolver.h - The names and constants of .tsir ------------*- C++ -*-===//
#ifndef TS_LIB_IR_RESOLVER_H
#define TS_LIB_IR_RESOLVER_H

#include "Lexer.h"
#include "ts/IR/Module.h"
#include "llvm/ADT/StringMap.h"
#include <map>

// A name may be used before it is defined, and a number takes its type from its
// place. So the parser leaves operands null, and keeps what was written.

namespace ts::tsir {
struct WrittenOperand {
  Token Spelled;
  /// As in `5:i32`.
  Type Stated;
};

struct WrittenInstruction {
  Instruction *I;
  StringRef Start;
  /// The slot, the object or the callee.
  Token Subject;
  SmallVector<WrittenOperand, 0> Operands;
  SmallVector<Token, 0> Blocks;
};

struct WrittenFunction {
  Function *F;
  StringRef Name;
  llvm::StringMap<Value *> Values;
  llvm::StringMap<BasicBlock *> Blocks;
  std::map<const BasicBlock *, StringRef> Labels;
  llvm::StringMap<Slot *> Locals;
  std::vector<WrittenInstruction> Body;
};

struct WrittenObject {
  Object *O;
  StringRef Name;
  /// What each of its references points to.
  std::vector<Token> Referenced;
};

inline bool isTruthValue(const Token &T) {
  return T.Spelling == "true" || T.Spelling == "false";
}

// Each of these returns false once it has reported an error.

/// Later errors would only follow from the first.
bool reportFirst(Diagnostics &Diags, StringRef Range, const Twine &Message);
bool reportUndefined(Diagnostics &Diags, const Token &Name);
bool readLiteral(const Token &Literal, Type Ty, BigInt &Result,
                 Diagnostics &Diags);
/// Fills in the operands of \p M, and verifies it.
bool resolveNames(Module &M, ArrayRef<WrittenFunction> Functions,
                  ArrayRef<WrittenObject> Objects, Diagnostics &Diags);
} // namespace ts::tsir

#endif // TS_LIB_IR_RESOLVER_H
