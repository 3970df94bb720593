//===- Script.cpp - Printing and running generated scripts ----------------===//

#include "ts/Stress/Script.h"
#include "ts/Support/Limits.h"
#include "ts/Support/Random.h"
#include "llvm/ADT/StringExtras.h"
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

std::string Script::printPrecondition() const {
  SmallVector<std::string> Tests;
  for (const auto &[Name, Low, High] : Ranges) {
    Tests.push_back((Name + " >= " + Twine(Low)).str());
    if (High)
      Tests.push_back((Name + " <= " + Twine(*High)).str());
  }
  return llvm::join(Tests, " && ");
}

std::string Script::printPostcondition() const {
  return Post ? printExpression(*Post) : "";
}

namespace {
/// A number past the size limit has no value; a test on one ends the run.
class Monitor {
public:
  Monitor(const Script &S, StringRef Policy, const Inputs &Given,
          uint64_t MaxSteps)
      : S(S), Policy(Policy), MaxSteps(MaxSteps) {
    for (const auto &[Name, Value] : Given)
      if (Policy != "defuse")
        State[Name] = Value;
    for (StringRef Name : Script::DefinedInputs)
      State[Name] = Given.contains(Name) ? Given.find(Name)->second : BigInt();
  }
  void run();

  bool IsViolated = false;
  uint64_t Steps = 0;

private:
  using Number = std::optional<BigInt>;
  void stop(bool Violates) {
    IsViolated |= !std::exchange(HasEnded, true) && Violates;
  }
  Number evaluate(const Node &N);
  bool holds(const Node &N);
  bool isTainted(const Node &N) const;
  void executeLoop(const Node &N);
  void execute(const Node &N);

  const Script &S;
  StringRef Policy;
  uint64_t MaxSteps;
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

  if (++Steps > S.StepBound && Policy == "runtime")
    stop(true);
  if (Steps > MaxSteps)
    stop(false);
  if (N.Kind == "abort")
    stop(Policy == "post" && !holds(*S.Post));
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

void Monitor::run() {
  execute(S.Body);
  if (Policy == "post" && !HasEnded)
    stop(!holds(*S.Post));
}

bool Script::violates(StringRef Policy, const Inputs &Given,
                      uint64_t MaxSteps) const {
  for (const auto &[Name, Low, High] : Ranges) {
    auto Found = Given.find(Name);
    BigInt Value = Found == Given.end() ? BigInt() : Found->second;
    if (Value < Low || (High && Value > *High))
      return false;
  }
  Monitor Run(*this, Policy, Given, MaxSteps);
  Run.run();
  return Run.IsViolated;
}

uint64_t Script::countSteps(const Inputs &Given, uint64_t MaxSteps) const {
  Monitor Run(*this, "", Given, MaxSteps);
  Run.run();
  return Run.Steps;
}

std::vector<Inputs> Script::sampleInputs() const {
  std::vector<Inputs> Samples;
  if (Ranges.empty()) {
    // Only a and b can steer such a run much.
    constexpr int Lowest = -2, Highest = 5;
    for (int A = Lowest; A <= Highest; ++A)
      for (int B = Lowest; B <= Highest; ++B)
        Samples.push_back({{"a", A}, {"b", B}, {"sec_1", (A + B) % 3}});
    return Samples;
  }
  // The first four are the corners of two ranges, with far ends brought near.
  constexpr int64_t NumSamples = 24, Corners = 4, FarEnd = 200;
  Random Dice(Ranges.size());
  for (int64_t Sample = 0; Sample < NumSamples; ++Sample) {
    Inputs &Given = Samples.emplace_back();
    for (auto [Index, R] : llvm::enumerate(Ranges)) {
      int64_t High = std::min(R.High.value_or(FarEnd), FarEnd);
      Given[R.Name.str()] = Sample < Corners
                                ? (Sample >> Index % 2 & 1 ? High : R.Low)
                                : Dice.between(std::max<int64_t>(R.Low, -3),
                                               std::min(High, 2 * Sample - 4));
    }
  }
  return Samples;
}
