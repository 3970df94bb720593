//===- Z3Translator.h - Terms to Z3's and back ------------------*- C++ -*-===//
#ifndef TS_LIB_SMT_Z3TRANSLATOR_H
#define TS_LIB_SMT_Z3TRANSLATOR_H

#include "Z3Context.h"
#include "ts/SMT/Term.h"
#include "llvm/ADT/DenseSet.h"

namespace ts {
/// N, if \p T is the constant 2^N, and N is positive.
std::optional<unsigned> getExponent(Term T);
/// Holds a reference to every Z3 term that it hands out.
class Z3Translator {
public:
  explicit Z3Translator(Z3Context &Z3) : Z3(Z3) {}
  Z3Translator(const Z3Translator &) = delete;
  ~Z3Translator();

  /// After a failure, which spoils the context, the result is meaningless.
  Z3_ast translate(Term T);
  Z3_sort translate(Sort S);
  /// The inverse, for linear integer arithmetic, with \p Bound[I] for the bound
  /// variable I. \returns null for anything else.
  Term readBack(Z3_ast Root, TermBuilder &Terms, ArrayRef<Term> Bound);

  /// Takes a reference to what a Z3 call has just returned.
  Z3_ast keep(Z3_ast Ast);
  bool sawBits() const { return SawBits; }
  bool sawArithmetic() const { return SawArithmetic; }
  bool sawFloats() const { return SawFloats; }
  bool sawProducts() const { return SawProducts; }

  /// Every index at which an array was read.
  ArrayRef<Term> getReadIndices() const { return ReadIndices; }

private:
  std::vector<Term> ReadIndices;
  bool isOversized(Term Product) const;
  Z3_ast translateNode(Term T);
  Z3_ast translateDivision(Op O, Sort S, Z3_ast A, Z3_ast B);
  Z3_ast divideByPower(Op O, Sort S, Z3_ast A, unsigned Exponent);
  Z3_ast translateConversion(Op O, Sort From, Sort To, Z3_ast A);
  Z3_ast numeral(Sort S, const BigInt &Value);
  // Z3Floats.cpp
  Z3_ast translateOnFloats(Term T);
  Z3_ast truncateFloat(Term T);
  Z3_sort getFloatSort(Sort S);
  Z3_ast readAsFloat(Term T);
  Z3_ast getBitsOfFloat(Sort S, Z3_ast Float);

  Z3Context &Z3;
  llvm::DenseMap<Term, Z3_ast> Translated;
  /// The terms that were read as floats, in that form.
  llvm::DenseMap<Term, Z3_ast> Floats;
  /// Products of constants that were too large to fold.
  llvm::DenseSet<Term> Oversized;
  std::vector<Z3_ast> Kept;
  unsigned NumVariables = 0;
  bool SawBits = false, SawArithmetic = false, SawProducts = false,
       SawFloats = false;
};
} // namespace ts

#endif // TS_LIB_SMT_Z3TRANSLATOR_H
