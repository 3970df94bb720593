//===- Syntax.h - Writing scripts as C++ expressions ------------*- C++ -*-===//
#ifndef TS_LIB_STRESS_SYNTAX_H
#define TS_LIB_STRESS_SYNTAX_H

#include "ts/Stress/Script.h"

namespace ts::stress {
inline Node number(int64_t Value) {
  return {.Kind = "number", .Number = Value};
}
inline Node name(StringRef Name) { return {.Kind = "name", .Name = Name}; }
inline Node assign(StringRef Name, Node Value) {
  return {":=", {std::move(Value)}, Name};
}

/// A node, or a number or a name that stands for one.
struct Operand : Node {
  Operand(Node N) : Node(std::move(N)) {}
  Operand(int64_t Value) : Node(number(Value)) {}
  Operand(int Value) : Node(number(Value)) {}
  Operand(StringRef Name) : Node(name(Name)) {}
  Operand(const char *Name) : Node(name(Name)) {}
};

inline Node infix(Operand A, StringRef Kind, Operand B) {
  return {Kind, {std::move(A), std::move(B)}};
}
inline Node plus(Operand A, Operand B) {
  return infix(std::move(A), "+", std::move(B));
}
inline Node minus(Operand A, Operand B) {
  return infix(std::move(A), "-", std::move(B));
}
inline Node times(Operand A, Operand B) {
  return infix(std::move(A), "*", std::move(B));
}
inline Node both(Node A, Node B) {
  return infix(std::move(A), "&&", std::move(B));
}

inline Node reset(StringRef Name) { return assign(Name, number(0)); }
inline Node increase(StringRef Name, Operand By = 1) {
  return assign(Name, plus(Name, std::move(By)));
}
inline Node decrease(StringRef Name, Operand By = 1) {
  return assign(Name, minus(Name, std::move(By)));
}
inline Node sequence(std::vector<Node> Statements) {
  return {";", std::move(Statements)};
}
inline Node branch(Node Test, Node Then, Node Else = {"skip"}) {
  return {"if", {std::move(Test), std::move(Then), std::move(Else)}};
}
inline Node loop(Node Test, std::vector<Node> Body) {
  return {"while", {std::move(Test), sequence(std::move(Body))}};
}
/// Runs \p Body with \p Counter going from zero up to \p Bound.
inline Node count(StringRef Counter, Operand Bound, std::vector<Node> Body) {
  Body.push_back(increase(Counter));
  return sequence({reset(Counter), loop(infix(Counter, "<", std::move(Bound)),
                                        std::move(Body))});
}
} // namespace ts::stress

#endif // TS_LIB_STRESS_SYNTAX_H
