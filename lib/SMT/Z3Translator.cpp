//===- Z3Translator.cpp - Terms to Z3's and back --------------------------===//

#include "Z3Translator.h"
#include "ProductExpander.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Limits.h"
#include "llvm/Support/ErrorHandling.h"

using namespace ts;

Z3Translator::~Z3Translator() {
  for (Z3_ast Ast : llvm::reverse(Kept))
    Z3_dec_ref(Z3, Ast);
}

Z3_ast Z3Translator::keep(Z3_ast Ast) {
  if (Z3.failed())
    Ast = Z3_mk_true(Z3);
  Z3_inc_ref(Z3, Ast);
  return Kept.emplace_back(Ast);
}

Z3_sort Z3Translator::translate(Sort S) {
  if (S.isBool())
    return Z3_mk_bool_sort(Z3);
  if (S.isArray()) {
    // Like arithmetic, arrays rule out plain bit-blasting.
    SawArithmetic = true;
    Z3_sort Index = translate(S.getIndex());
    Z3_sort Result = Z3_mk_array_sort(Z3, Index, translate(S.getElement()));
    keep(Z3_sort_to_ast(Z3, Result));
    return Result;
  }
  (S.isBits() ? SawBits : SawArithmetic) = true;
  Z3_sort Result = S.isBits()  ? Z3_mk_bv_sort(Z3, S.getWidth())
                   : S.isInt() ? Z3_mk_int_sort(Z3)
                               : Z3_mk_real_sort(Z3);
  keep(Z3_sort_to_ast(Z3, Result));
  return Result;
}

Z3_ast Z3Translator::numeral(Sort S, const BigInt &Value) {
  if (S.isBool())
    return keep(Value.isZero() ? Z3_mk_false(Z3) : Z3_mk_true(Z3));
  if (S.isArray()) {
    ArrayValue Array = ArrayValue::unpack(Value);
    Z3_sort Indices = Z3_get_array_sort_domain(Z3, translate(S));
    Z3_ast Result = keep(
        Z3_mk_const_array(Z3, Indices, numeral(S.getElement(), Array.Default)));
    for (auto [Index, Element] : Array.Elements)
      Result = keep(Z3_mk_store(Z3, Result, numeral(S.getIndex(), Index),
                                numeral(S.getElement(), Element)));
    return Result;
  }
  BigInt Number = S.isBits() ? Value.wrapUnsigned(S.getWidth()) : Value;
  return keep(Z3_mk_numeral(Z3, Number.toString().c_str(), translate(S)));
}

Z3_ast Z3Translator::translateDivision(Op O, Sort S, Z3_ast A, Z3_ast B) {
  bool IsQuotient = O == Op::Div || O == Op::EDiv;
  auto Euclidean = [&](Z3_ast Dividend) {
    return keep((IsQuotient ? Z3_mk_div : Z3_mk_mod)(Z3, Dividend, B));
  };
  Z3_ast Zero = numeral(S, 0), Result = Euclidean(A);
  if (S.isInt() && (O == Op::Div || O == Op::Rem)) {
    Z3_ast Mirrored =
        keep(Z3_mk_unary_minus(Z3, Euclidean(keep(Z3_mk_unary_minus(Z3, A)))));
    Result = keep(Z3_mk_ite(Z3, keep(Z3_mk_le(Z3, Zero, A)), Result, Mirrored));
  }
  if (Z3_is_numeral_ast(Z3, B) && B != Zero)
    return Result;
  return keep(Z3_mk_ite(Z3, keep(Z3_mk_eq(Z3, B, Zero)), IsQuotient ? Zero : A,
                        Result));
}

std::optional<unsigned> ts::getExponent(Term T) {
  if (!T->isConstant() || T->getValue() < 2 ||
      !(T->getValue() & (T->getValue() - 1)).isZero())
    return std::nullopt;
  return T->getValue().bitLength() - 1;
}

/// Z3 would build a whole signed divider.
Z3_ast Z3Translator::divideByPower(Op O, Sort S, Z3_ast A, unsigned Exponent) {
  BigInt Power = BigInt(1) << Exponent;
  Z3_ast Zero = numeral(S, 0), Most = numeral(S, Power - 1),
         Bias = keep(Z3_mk_ite(Z3, keep(Z3_mk_bvslt(Z3, A, Zero)), Most, Zero)),
         Biased = keep(Z3_mk_bvadd(Z3, A, Bias));
  return keep(O == Op::Div
                  ? Z3_mk_bvashr(Z3, Biased, numeral(S, Exponent))
                  : Z3_mk_bvsub(Z3, keep(Z3_mk_bvand(Z3, Biased, Most)), Bias));
}

Z3_ast Z3Translator::translateConversion(Op O, Sort From, Sort To, Z3_ast A) {
  if (From.isBool()) {
    Z3_ast One = numeral(To, 1);
    return keep(Z3_mk_ite(Z3, A, One, numeral(To, 0)));
  }
  if (To.isReal())
    return keep(Z3_mk_int2real(Z3, A));
  if (From.isInt() || To.isInt()) {
    SawBits = SawArithmetic = true;
    return keep(To.isInt() ? Z3_mk_bv2int(Z3, A, O == Op::SExt)
                           : Z3_mk_int2bv(Z3, To.getWidth(), A));
  }
  if (O == Op::Trunc)
    return keep(Z3_mk_extract(Z3, To.getWidth() - 1, 0, A));
  return keep((O == Op::SExt ? Z3_mk_sign_ext : Z3_mk_zero_ext)(
      Z3, To.getWidth() - From.getWidth(), A));
}

static auto bitsOperation(Op O) {
  switch (O) {
  case Op::And:
    return Z3_mk_bvand;
  case Op::Or:
    return Z3_mk_bvor;
  case Op::Xor:
    return Z3_mk_bvxor;
  case Op::Eq:
    return Z3_mk_eq;
  case Op::Le:
    return Z3_mk_bvsle;
  case Op::ULe:
    return Z3_mk_bvule;
  case Op::Add:
    return Z3_mk_bvadd;
  case Op::Sub:
    return Z3_mk_bvsub;
  case Op::Mul:
    return Z3_mk_bvmul;
  case Op::Div:
    return Z3_mk_bvsdiv;
  case Op::Rem:
    return Z3_mk_bvsrem;
  case Op::UDiv:
    return Z3_mk_bvudiv;
  case Op::URem:
    return Z3_mk_bvurem;
  case Op::Shl:
    return Z3_mk_bvshl;
  case Op::LShr:
    return Z3_mk_bvlshr;
  case Op::AShr:
    return Z3_mk_bvashr;
  default:
    llvm_unreachable("not a binary operation on bit-vectors");
  }
}

bool Z3Translator::isOversized(Term Product) const {
  size_t Bits = 0;
  for (Term Factor : Product->operands()) {
    if (!Factor->isConstant() && !Oversized.contains(Factor))
      return false;
    Bits += Factor->isConstant() ? Factor->getValue().bitLength()
                                 : limits::NumberBits + 1;
  }
  return Bits > limits::NumberBits;
}

Z3_ast Z3Translator::translateNode(Term T) {
  SawProducts |= isIntegerProduct(T);
  if (T->isConstant())
    return numeral(T->getSort(), T->getValue());
  if (T->isVariable()) {
    Z3_sort S = translate(T->getSort());
    return keep(Z3_mk_const(Z3, Z3_mk_int_symbol(Z3, NumVariables++), S));
  }

  SmallVector<Z3_ast, 4> Args;
  for (Term Operand : T->operands())
    Args.push_back(Translated.lookup(Operand));
  Op O = T->getOp();
  Sort S = T->getOperand(0)->getSort();
  if (isOnFloats(O))
    return translateOnFloats(T);
  if (isConversion(O))
    return translateConversion(O, S, T->getSort(), Args[0]);
  if (S.isBits() && Args.size() == 1)
    return keep((O == Op::Not ? Z3_mk_bvnot : Z3_mk_bvneg)(Z3, Args[0]));
  if (S.isBits() && (O == Op::Div || O == Op::Rem))
    if (std::optional<unsigned> Exponent = getExponent(T->getOperand(1)))
      return divideByPower(O, S, Args[0], *Exponent);
  if (S.isBits())
    return keep(bitsOperation(O)(Z3, Args[0], Args[1]));

  switch (O) {
  case Op::Not:
    return keep(Z3_mk_not(Z3, Args[0]));
  case Op::And:
    return keep(Z3_mk_and(Z3, Args.size(), Args.data()));
  case Op::Or:
    return keep(Z3_mk_or(Z3, Args.size(), Args.data()));
  case Op::Read:
    ReadIndices.push_back(T->getOperand(1));
    return keep(Z3_mk_select(Z3, Args[0], Args[1]));
  case Op::Write:
    return keep(Z3_mk_store(Z3, Args[0], Args[1], Args[2]));
  case Op::Xor:
    return keep(Z3_mk_xor(Z3, Args[0], Args[1]));
  case Op::Ite:
    return keep(Z3_mk_ite(Z3, Args[0], Args[1], Args[2]));
  case Op::Eq:
    return keep(Z3_mk_eq(Z3, Args[0], Args[1]));
  case Op::Le:
    return keep(Z3_mk_le(Z3, Args[0], Args[1]));
  case Op::Neg:
    return keep(Z3_mk_unary_minus(Z3, Args[0]));
  case Op::Add:
    return keep(Z3_mk_add(Z3, 2, Args.data()));
  case Op::Sub:
    return keep(Z3_mk_sub(Z3, 2, Args.data()));
  case Op::Mul:
    // Z3 would multiply these out, at any cost. An unknown value keeps unsat
    // right, and no model is trusted without a replay.
    if (isOversized(T)) {
      Oversized.insert(T);
      return keep(Z3_mk_fresh_const(Z3, "product", translate(S)));
    }
    return keep(Z3_mk_mul(Z3, 2, Args.data()));
  default:
    return translateDivision(O, S, Args[0], Args[1]);
  }
}

Z3_ast Z3Translator::translate(Term Root) {
  visitBottomUp(
      Root, [&](Term T) { return Translated.contains(T); },
      [&](Term T) {
        Z3_ast Ast = translateNode(T);
        Translated[T] = Ast;
      });
  return Translated.lookup(Root);
}

static std::optional<Op> operationOf(Z3_decl_kind Kind) {
  switch (Kind) {
  case Z3_OP_NOT:
    return Op::Not;
  case Z3_OP_AND:
    return Op::And;
  case Z3_OP_OR:
    return Op::Or;
  case Z3_OP_XOR:
    return Op::Xor;
  case Z3_OP_ITE:
    return Op::Ite;
  case Z3_OP_EQ:
  case Z3_OP_IFF:
    return Op::Eq;
  case Z3_OP_LE:
  case Z3_OP_SLEQ:
    return Op::Le;
  case Z3_OP_GE:
    return Op::Ge;
  case Z3_OP_LT:
    return Op::Lt;
  case Z3_OP_GT:
    return Op::Gt;
  case Z3_OP_ULEQ:
    return Op::ULe;
  case Z3_OP_UMINUS:
    return Op::Neg;
  case Z3_OP_ADD:
  case Z3_OP_BADD:
    return Op::Add;
  case Z3_OP_SUB:
    return Op::Sub;
  case Z3_OP_MUL:
  case Z3_OP_BMUL:
    return Op::Mul;
  case Z3_OP_IDIV:
    return Op::EDiv;
  case Z3_OP_MOD:
    return Op::EMod;
  default:
    return std::nullopt;
  }
}

Term Z3Translator::readBack(Z3_ast Ast, TermBuilder &Terms,
                            ArrayRef<Term> Bound) {
  Z3_ast_kind Kind = Z3_get_ast_kind(Z3, Ast);
  if (Kind == Z3_VAR_AST) {
    unsigned Index = Z3_get_index_value(Z3, Ast);
    return Index < Bound.size() ? Bound[Index] : nullptr;
  }
  if (Kind == Z3_NUMERAL_AST) {
    Z3_sort S = Z3_get_sort(Z3, Ast);
    Z3_sort_kind SortKind = Z3_get_sort_kind(Z3, S);
    if (SortKind != Z3_INT_SORT && SortKind != Z3_BV_SORT)
      return nullptr;
    Sort Ours = SortKind == Z3_INT_SORT
                    ? Sort::getInt()
                    : Sort::getBits(Z3_get_bv_sort_size(Z3, S));
    return Terms.getConstant(Ours,
                             *BigInt::parse(Z3_get_numeral_string(Z3, Ast)));
  }
  if (Kind != Z3_APP_AST)
    return nullptr;

  Z3_app App = Z3_to_app(Z3, Ast);
  Z3_decl_kind Head = Z3_get_decl_kind(Z3, Z3_get_app_decl(Z3, App));
  if (Head == Z3_OP_TRUE || Head == Z3_OP_FALSE)
    return Terms.getBool(Head == Z3_OP_TRUE);
  SmallVector<Term, 4> Args;
  for (unsigned I = 0; I < Z3_get_app_num_args(Z3, App); ++I)
    if (!Args.emplace_back(readBack(Z3_get_app_arg(Z3, App, I), Terms, Bound)))
      return nullptr;
  if (Head == Z3_OP_IMPLIES)
    return Terms.implies(Args[0], Args[1]);
  std::optional<Op> O = operationOf(Head);
  if (!O || Args.empty())
    return nullptr;
  if (getArity(*O) != 2 || *O == Op::And || *O == Op::Or)
    return Terms.apply(*O, Args);
  Term Result = Args[0];
  for (Term Next : llvm::drop_begin(Args))
    Result = Terms.apply(*O, {Result, Next});
  return Result;
}
