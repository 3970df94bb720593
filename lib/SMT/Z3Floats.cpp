//===- Z3Floats.cpp - Operations on floats, in Z3's theory ----------------===//

#include "Z3Translator.h"
#include "ts/SMT/Float.h"

using namespace ts;

Z3_sort Z3Translator::getFloatSort(Sort S) {
  FloatFormat Format(S);
  Z3_sort Result = Z3_mk_fpa_sort(Z3, Format.ExponentBits, Format.Precision);
  keep(Z3_sort_to_ast(Z3, Result));
  return Result;
}

Z3_ast Z3Translator::readAsFloat(Term T) {
  if (Z3_ast Known = Floats.lookup(T))
    return Known;
  FloatFormat Format(T->getSort());
  Z3_ast Bits = Translated.lookup(T);
  if (Format.hasLeadingBit()) {
    Z3_ast Head =
        keep(Z3_mk_extract(Z3, Format.Width - 1, Format.Precision, Bits));
    Bits = keep(Z3_mk_concat(
        Z3, Head,
        keep(Z3_mk_extract(Z3, Format.getFractionBits() - 1, 0, Bits))));
  }
  return Floats[T] =
             keep(Z3_mk_fpa_to_fp_bv(Z3, Bits, getFloatSort(T->getSort())));
}

Z3_ast Z3Translator::getBitsOfFloat(Sort S, Z3_ast Float) {
  FloatFormat Format(S);
  Z3_ast Bits = keep(Z3_mk_fpa_to_ieee_bv(Z3, Float));
  if (unsigned Low = Format.getFractionBits(); Format.hasLeadingBit()) {
    Z3_ast Exponent = keep(Z3_mk_extract(Z3, Format.Width - 3, Low, Bits)),
           Leading = keep(Z3_mk_bvredor(Z3, Exponent)),
           Head = keep(Z3_mk_extract(Z3, Format.Width - 2, Low, Bits)),
           Fraction = keep(Z3_mk_extract(Z3, Low - 1, 0, Bits));
    Bits =
        keep(Z3_mk_concat(Z3, keep(Z3_mk_concat(Z3, Head, Leading)), Fraction));
  }
  Z3_ast NaN = numeral(S, Format.getNaN());
  return keep(Z3_mk_ite(Z3, keep(Z3_mk_fpa_is_nan(Z3, Float)), NaN, Bits));
}

/// The theory leaves the result open where it does not fit.
Z3_ast Z3Translator::truncateFloat(Term T) {
  Sort S = T->getSort(), From = T->getOperand(0)->getSort();
  BigInt Least = -(BigInt(1) << (S.getWidth() - 1));
  Z3_ast X = readAsFloat(T->getOperand(0)), Beyond = numeral(S, Least);
  // In a narrow format this is infinite, which is as good.
  Z3_ast Limit = keep(Z3_mk_fpa_to_fp_unsigned(Z3, keep(Z3_mk_fpa_rne(Z3)),
                                               Beyond, getFloatSort(From)));
  Z3_ast Fits = keep(Z3_mk_fpa_lt(Z3, keep(Z3_mk_fpa_abs(Z3, X)), Limit)),
         Whole = keep(
             Z3_mk_fpa_to_sbv(Z3, keep(Z3_mk_fpa_rtz(Z3)), X, S.getWidth()));
  return keep(Z3_mk_ite(Z3, Fits, Whole, Beyond));
}

Z3_ast Z3Translator::translateOnFloats(Term T) {
  SawFloats = true;
  if (T->is(Op::FToI))
    return truncateFloat(T);
  Z3_sort Format = getFloatSort(T->getSort());
  Z3_ast Nearest = keep(Z3_mk_fpa_rne(Z3)), Result = nullptr;
  if (T->is(Op::IToF)) {
    Result = Z3_mk_fpa_to_fp_signed(
        Z3, Nearest, Translated.lookup(T->getOperand(0)), Format);
  } else {
    Z3_ast X = readAsFloat(T->operands().front()),
           Y = readAsFloat(T->operands().back());
    auto *Binary = T->is(Op::FAdd)   ? Z3_mk_fpa_add
                   : T->is(Op::FSub) ? Z3_mk_fpa_sub
                   : T->is(Op::FMul) ? Z3_mk_fpa_mul
                                     : Z3_mk_fpa_div;
    Result = T->is(Op::FResize) ? Z3_mk_fpa_to_fp_float(Z3, Nearest, X, Format)
             : T->is(Op::FSqrt) ? Z3_mk_fpa_sqrt(Z3, Nearest, X)
                                : Binary(Z3, Nearest, X, Y);
  }
  Result = keep(Result);
  Floats[T] = Result;
  return getBitsOfFloat(T->getSort(), Result);
}
