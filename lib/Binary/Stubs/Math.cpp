//===- Math.cpp - The functions of <math.h> that are exact ----------------===//

// Compilers put an instruction in place of these where there is one.

#include "Stubs.h"
#include "ts/Frontend/Machine/Float.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::machine;

static Expr getFloatArgument(Writer &W, unsigned Index, unsigned Width) {
  const Description &Machine = W.P.Machine;
  auto Read = [&](unsigned At) {
    return W.wrap(W.read(Machine.FloatArguments[At]));
  };
  if (Width > Machine.Registers[Machine.FloatArguments[0]].Ty.getWidth())
    return concatenate({Read(2 * Index), Read(2 * Index + 1)});
  return Machine.WidensFloats ? Read(Index) : resize(Read(Index), Width);
}

static void giveFloat(Writer &W, Expr Result) {
  const Description &Machine = W.P.Machine;
  unsigned Each = Machine.Registers[Machine.FloatResults[0]].Ty.getWidth();
  Result = extend(Result, std::max(Each, Result.getWidth()));
  for (unsigned Low = 0; Low < Result.getWidth(); Low += Each)
    W.write(Machine.FloatResults[Low / Each], extract(Result, Low, Each).V);
}

static std::optional<Rounding> findRounding(StringRef Stem) {
  using enum Rounding;
  for (auto [Name, Mode] : {std::pair{"ceil", Up},
                            {"floor", Down},
                            {"trunc", ToZero},
                            {"round", TiesAway},
                            {"rint", ToEven},
                            {"nearbyint", ToEven}})
    if (Stem == Name)
      return Mode;
  return std::nullopt;
}

bool binary::writeMathFunction(const StubCall &C) {
  Writer &W = C.W;
  StringRef Stem = C.Name;
  unsigned Width = Stem.consume_back("f") ? 32 : 64;
  std::optional<Rounding> Mode = findRounding(Stem);
  // Code without a unit for floats passes them as integers.
  if (!(Mode || Stem == "fabs" || Stem == "copysign") || !W.P.UsesFloats ||
      W.P.File.MayPassFloatsAsIntegers)
    return false;
  Expr A = getFloatArgument(W, 0, Width);
  Expr Result = Mode ? roundFloat(A, *Mode)
                : Stem == "fabs"
                    ? clearFloatSign(A)
                    : copyFloatSign(A, getFloatArgument(W, 1, Width));
  clobber(W, listScratchRegisters(W.P.Machine, 0), {});
  giveFloat(W, Result);
  return true;
}
