//===- MultiTrace.cpp - The logs of one execution -------------------------===//

#include "ts/Trace/MultiTrace.h"
#include "Model/Spelling.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::trace;

Literal trace::readArgument(StringRef Text, Type Ty) {
  if (Ty == Type::Bool)
    return {Ty, Text == "true"};
  if (!isNumeric(Ty))
    return {Ty, 0, Text};
  std::optional<Rational> Number = Rational::parse(Text);
  assert(Number && "a reader let through an argument that is not a number");
  return {Ty, *Number};
}

ArrayRef<unsigned> MultiTrace::getLabels(unsigned Index) const {
  auto Found = Sets.find(Index);
  if (Found == Sets.end())
    return Events[Index].LabelId;
  return Found->second;
}

std::string MultiTrace::spell(const Model &M, unsigned Index) const {
  const Event &E = Events[Index];
  if (!E.Text.empty())
    return squeeze(E.Text);
  SmallVector<std::string> Arguments;
  for (auto [Text, Parameter] :
       llvm::zip_equal(E.Arguments, M.Messages[E.Message].Parameters))
    Arguments.push_back(Text.data() ? spellText(Text, Parameter.Ty) : "#");
  return M.spell(E) + parenthesize(Arguments);
}

LLVM_DUMP_METHOD void MultiTrace::dump(const Model &M) const {
  for (const Log &L : Logs)
    for (unsigned Index = L.Begin; Index < L.End; ++Index)
      llvm::errs() << spell(M, Index) << (Index + 1 < L.End ? '.' : '\n');
}
