//===- Generator.cpp - Random scripts with loops --------------------------===//

#include "Syntax.h"
#include "ts/Support/Random.h"

using namespace ts;
using namespace ts::stress;

static constexpr StringRef Locals[] = {"x", "y", "z"},
                           Counters[] = {"i", "j", "k"};
static constexpr StringRef Comparisons[] = {"==", "!=", "<", "<=", ">", ">="};

namespace {
/// Operands are listed in braces, which fixes the order of the random draws.
class Generator {
public:
  explicit Generator(uint64_t Seed) : Dice(Seed) {}
  Node script();

private:
  Node atom();
  Node term(unsigned Depth);
  Node test(unsigned Depth);
  Node sink();
  Node countingLoop(unsigned Depth);
  Node statement(unsigned Depth);
  Node block(unsigned Depth);

  Random Dice;
  unsigned NumCounters = 0;
};
} // namespace

Node Generator::atom() {
  switch (Dice.below(8)) {
  case 0:
  case 1:
    return number(Dice.oneIn(8) ? Dice.between(-60, 60) : Dice.between(-2, 4));
  case 2:
    return name(Dice.pick(Script::DefinedInputs));
  case 3:
    return name(NumCounters ? Counters[Dice.below(NumCounters)] : "a");
  default:
    return name(Dice.pick(Locals));
  }
}

Node Generator::term(unsigned Depth) {
  if (Depth == 0 || Dice.oneIn(2))
    return atom();
  if (Dice.oneIn(4))
    return {"*",
            {Dice.oneIn(6) ? atom() : number(Dice.between(-2, 3)),
             term(Depth - 1)}};
  return {Dice.oneIn(2) ? "+" : "-", {term(Depth - 1), term(Depth - 1)}};
}

Node Generator::test(unsigned Depth) {
  static constexpr StringRef Connectives[] = {"&&", "&&", "||", "->"};
  if (Dice.oneIn(30))
    return {Dice.oneIn(2) ? "true" : "false"};
  if (Depth == 0 || !Dice.oneIn(3))
    return {Dice.pick(Comparisons), {term(1), term(1)}};
  if (Dice.oneIn(4))
    return {"!", {test(Depth - 1)}};
  return {Dice.pick(Connectives), {test(Depth - 1), test(Depth - 1)}};
}

/// Reading sec_1 breaks defuse, and outputting it breaks taint.
Node Generator::sink() {
  Node Rarely{"&&",
              {{Dice.oneIn(2) ? "==" : "<", {name(Dice.pick(Locals)), term(2)}},
               test(1)}};
  return {"if", {std::move(Rarely), {"output", {name("sec_1")}}, {"skip"}}};
}

Node Generator::countingLoop(unsigned Depth) {
  StringRef Counter = Counters[NumCounters++];
  Node Bound = Dice.oneIn(2) ? name(Dice.pick(Script::DefinedInputs))
                             : number(Dice.between(0, Dice.oneIn(3) ? 60 : 8));
  Node Guard{Dice.oneIn(8) ? "!=" : "<", {name(Counter), std::move(Bound)}};
  if (Dice.oneIn(4))
    Guard = {"&&", {std::move(Guard), test(0)}};
  Node Body = block(Depth - 1);
  Body.Children.push_back(
      assign(Counter, {"+", {name(Counter), number(Dice.oneIn(4) ? 2 : 1)}}));
  --NumCounters;
  return {";",
          {assign(Counter, number(0)),
           {"while", {std::move(Guard), std::move(Body)}}}};
}

Node Generator::statement(unsigned Depth) {
  StringRef Target = Dice.pick(Locals);
  uint64_t Kind = Dice.below(Depth == 0 ? 20 : 32);
  if (Kind < 9)
    return assign(
        Target,
        {"+",
         {name(Target), Dice.oneIn(3) ? atom() : number(Dice.between(-2, 3))}});
  if (Kind < 15)
    return assign(Target, Dice.oneIn(10) ? name("sec_1") : term(2));
  if (Kind < 17)
    return {"output", {term(1)}};
  if (Kind < 20)
    return Kind == 17 ? sink() : Node{Dice.oneIn(4) ? "abort" : "skip"};
  if (Kind < 26)
    return {"if", {test(2), block(Depth - 1), block(Depth - 1)}};
  return Kind < 30 ? countingLoop(Depth)
                   : Node{"while", {test(1), block(Depth - 1)}};
}

Node Generator::block(unsigned Depth) {
  Node Block{";"};
  for (int64_t Left = Dice.between(1, Depth ? 3 : 2); Left > 0; --Left)
    Block.Children.push_back(statement(Depth));
  return Block;
}

Node Generator::script() {
  Node Body{";"};
  for (StringRef Local : Locals) {
    Node Start =
        assign(Local, Dice.oneIn(4) ? name(Dice.pick(Script::DefinedInputs))
                                    : number(Dice.between(-1, 3)));
    Body.Children.push_back(
        Dice.oneIn(16) ? Node{"if",
                              {{"<", {name("a"), number(Dice.between(-3, 30))}},
                               std::move(Start),
                               {"skip"}}}
                       : std::move(Start));
  }
  if (Dice.oneIn(2))
    Body.Children.push_back(
        {"if",
         {{"||",
           {{">", {name("a"), number(Dice.between(2, 40))}},
            {">", {name("b"), number(Dice.between(2, 40))}}}},
          {"abort"},
          {"skip"}}});
  Body.Children.push_back(countingLoop(1 + Dice.oneIn(4)));
  if (Dice.oneIn(3))
    Body.Children.push_back(statement(1 + Dice.oneIn(3)));
  Body.Children.push_back(sink());
  return Body;
}

Script stress::generateScript(uint64_t Seed) {
  return {Generator(Seed).script()};
}
