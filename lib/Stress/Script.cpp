//===- Script.cpp - Printing and running generated scripts ----------------===//

#include "ts/Stress/Script.h"
#include "ts/Support/Limits.h"
#include "llvm/ADT/StringSwitch.h"
#include <set>

using namespace ts;
using namespace ts::stress;

static int precedenceOf(const Node &N) {
  return llvm::StringSwitch<int>(N.Kind)
      .Case("->", 1)
      .Case("||", 2)
      .Case("&&", 3)
      .Case("!", 4)
      .Cases("==", "!=", "<", "<=", ">", ">=", 5)
      .Cases("+", "-", 6)
      .Case("*", 7)
      .Default(8);
}

static std::string printExpression(const Node &N, int Context = 0) {
  int Level = precedenceOf(N);
  std::string Text = N.Kind == "number" ? std::to_string(N.Number)
                     : N.Kind == "name" ? N.Name.str()
                                        : N.Kind.str();
  if (N.Children.size() == 1)
    Text += printExpression(N.Children[0], 8);
  if (N.Children.size() == 2)
    Text = printExpression(N.Children[0], Level) + " " + Text + " " +
           printExpression(N.Children[1], Level + 1);
  return Level < Context ? "(" + Text + ")" : Text;
}

static std::string printStatement(const Node &N, const std::string &Indent) {
  auto Block = [&](size_t I) {
    return "\n" + printStatement(N.Children[I], Indent + "  ") + "\n" + Indent;
  };
  if (N.Kind == ";") {
    std::string Text;
    for (const Node &Child : N.Children)
      Text += (Text.empty() ? "" : ";\n") + printStatement(Child, Indent);
    return Text;
  }
  std::string Operand =
      N.Children.empty() ? "" : " " + printExpression(N.Children[0]);
  if (N.Kind == "if")
    return Indent + "if" + Operand + " then" + Block(1) + "else" + Block(2) +
           "endif";
  if (N.Kind == "while")
    return Indent + "while" + Operand + " do" + Block(1) + "done";
  return Indent + (N.Kind == ":=" ? N.Name.str() + " " : "") + N.Kind.str() +
         Operand;
}

std::string Script::print() const { return printStatement(Body, "") + "\n"; }

namespace {
/// A number past the size limit has no value; a test on one ends the run.
class Monitor {
public:
  Monitor(StringRef Policy, const Inputs &Given, uint64_t MaxSteps)
      : Policy(Policy), MaxSteps(MaxSteps) {
    for (const auto &[Name, Value] : Given)
      if (Policy != "defuse")
        State[Name] = Value;
    for (StringRef Name : Script::DefinedInputs)
      State[Name] = Given.contains(Name) ? Given.find(Name)->second : BigInt();
  }
  void execute(const Node &N);

  bool IsViolated = false;

private:
  using Number = std::optional<BigInt>;
  void stop(bool Violates) {
    IsViolated |= !std::exchange(HasEnded, true) && Violates;
  }
  Number evaluate(const Node &N);
  bool holds(const Node &N);
  bool isTainted(const Node &N) const;
  void executeLoop(const Node &N);

  StringRef Policy;
  uint64_t MaxSteps, Steps = 0;
  bool HasEnded = false;
  std::map<StringRef, Number> State;
  std::set<StringRef> Tainted{"sec_1"};
};
} // namespace

Monitor::Number Monitor::evaluate(const Node &N) {
  if (N.Kind == "number")
    return N.Number;
  if (N.Kind == "name") {
    if (auto Found = State.find(N.Name); Found != State.end())
      return Found->second;
    if (Policy == "defuse")
      stop(true);
    return 0;
  }
  Number A = evaluate(N.Children[0]), B = evaluate(N.Children[1]);
  if (!A || !B)
    return std::nullopt;
  BigInt Result = N.Kind == "+" ? *A + *B : N.Kind == "-" ? *A - *B : *A * *B;
  return Result.bitLength() <= limits::NumberBits ? Number(Result)
                                                  : std::nullopt;
}

bool Monitor::holds(const Node &N) {
  if (N.Children.size() < 2)
    return N.Kind == "!" ? !holds(N.Children[0]) : N.Kind == "true";
  if (precedenceOf(N) <= 3) {
    bool Left = holds(N.Children[0]);
    return Left == (N.Kind == "||") ? N.Kind != "&&" : holds(N.Children[1]);
  }
  Number A = evaluate(N.Children[0]), B = evaluate(N.Children[1]);
  if (!A || !B)
    stop(false);
  return A == B ? N.Kind.ends_with("=") && N.Kind != "!="
                : N.Kind == "!=" || N.Kind.starts_with(A < B ? "<" : ">");
}

bool Monitor::isTainted(const Node &N) const {
  return N.Kind == "name" ? Tainted.contains(N.Name)
                          : llvm::any_of(N.Children, [&](const Node &Child) {
                              return isTainted(Child);
                            });
}

void Monitor::executeLoop(const Node &N) {
  while (!HasEnded && holds(N.Children[0])) {
    uint64_t Before = Steps;
    execute(N.Children[1]);
    if (Steps == Before)
      stop(Policy == "runtime");
  }
}

void Monitor::execute(const Node &N) {
  if (HasEnded)
    return;
  if (N.Kind == ";")
    return (void)llvm::for_each(N.Children,
                                [&](const Node &Child) { execute(Child); });
  if (N.Kind == "if")
    return execute(N.Children[holds(N.Children[0]) ? 1 : 2]);
  if (N.Kind == "while")
    return executeLoop(N);

  if (++Steps > 100 && Policy == "runtime")
    stop(true);
  if (Steps > MaxSteps || N.Kind == "abort")
    stop(false);
  if (N.Children.empty())
    return;
  Number Value = evaluate(N.Children[0]);
  bool IsSecret = Policy == "taint" && isTainted(N.Children[0]);
  if (N.Kind == "output")
    return IsSecret ? stop(true) : void();
  State[N.Name] = Value;
  if (IsSecret)
    Tainted.insert(N.Name);
  else
    Tainted.erase(N.Name);
}

bool Script::violates(StringRef Policy, const Inputs &Given,
                      uint64_t MaxSteps) const {
  Monitor Run(Policy, Given, MaxSteps);
  Run.execute(Body);
  return Run.IsViolated;
}
