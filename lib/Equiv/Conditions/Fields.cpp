//===- Fields.cpp - Input, by the names that it is read into --------------===//

#include "Conditions/Fields.h"
#include "Conditions/Concatenation.h"
#include "ts/IR/Effects.h"

using namespace ts;
using namespace ts::equiv;

using FieldMap = std::map<Scenario::Question, FieldPart>;

/// A name that two answers get stands for neither.
static FieldMap findFields(Pair &P, Scenario &Given) {
  constexpr uint64_t Fuel = 1 << 20;
  std::map<std::pair<std::string, unsigned>, std::set<Scenario::Question>>
      Users;
  FieldMap Fields;
  Runner Watched(P, Original, P.Sides[Original].getPlain(),
                 [](const Instruction &I) {
                   std::optional<Effect> Done = getEffect(I);
                   return Done && Done->TheKind == Effect::Answer;
                 });
  Watched.run(Given, Fuel, [&](const Instruction &I, Frame Values) {
    if (std::optional<FieldPart> Part = P.Opts.FindField(I.getLoc())) {
      Scenario::Question Asked{&P.getSymbol(*I.getCallee()), {}};
      for (const Value *V : I.operands())
        Asked.second.push_back(Values[V]);
      Users[{Part->Name, Part->Low}].insert(Asked);
      Fields.emplace(std::move(Asked), *Part);
    }
    return true;
  });
  std::erase_if(Fields, [&](const auto &Entry) {
    return Users[{Entry.second.Name, Entry.second.Low}].size() > 1;
  });
  return Fields;
}

Term equiv::nameFields(Pair &P, Scenario Given, Term Condition) {
  if (!P.Opts.FindField)
    return Condition;
  TermBuilder &Terms = P.Terms;
  FieldMap Fields = findFields(P, Given);
  Valuation Run = Given.evaluate(P);
  auto FindPart = [&](Term T) -> const FieldPart * {
    if (!T->isCall())
      return nullptr;
    Scenario::Question Asked{&T->getCallee(), {}};
    for (Term Argument : T->operands())
      Asked.second.push_back(Run(Argument));
    auto Found = Fields.find(Asked);
    return Found == Fields.end() ? nullptr : &Found->second;
  };
  std::map<std::string, Term> Variables;
  auto GetVariable = [&](const FieldPart &Part) {
    Term &Known = Variables[Part.Name];
    return Known = Known ? Known
                         : Terms.createVariable(Sort::getBits(Part.Width),
                                                Part.Name);
  };
  auto Resize = [&](Term T, Sort To) {
    return T->getSort() == To
               ? T
               : Terms.apply(T->getSort().getWidth() < To.getWidth()
                                 ? Op::ZExt
                                 : Op::Trunc,
                             T, To);
  };

  Substitution Named(Terms);
  for (Term T : collectSubterms(Condition)) {
    if (const FieldPart *Part = FindPart(T)) {
      Term Whole = GetVariable(*Part);
      Named.set(T,
                Resize(Terms.apply(Op::LShr,
                                   {Whole, Terms.getConstant(Whole->getSort(),
                                                             Part->Low)}),
                       T->getSort()));
    }
    // All the bytes of a field, each in its place.
    Pieces Parts = getPieces(T);
    const FieldPart *First =
        Parts.empty() ? nullptr : FindPart(Parts.begin()->second);
    if (First && First->Width == 8 * Parts.size() &&
        llvm::all_of(Parts, [&](auto Piece) {
          const FieldPart *Part = FindPart(Piece.second);
          return Part && Part->Name == First->Name && Part->Low == Piece.first;
        }))
      Named.set(T, Resize(GetVariable(*First), T->getSort()));
  }
  return Named(Condition);
}
