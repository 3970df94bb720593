//===- Model.h - An interaction model, as read ------------------*- C++ -*-===//
#ifndef TS_TRACE_MODEL_H
#define TS_TRACE_MODEL_H

#include "ts/SMT/Operation.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Trace/Rational.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/StringSaver.h"
#include <deque>
#include <memory>

namespace ts::trace {
inline constexpr unsigned MaxLifelines = 1000;
/// Of different combinations of lifeline, direction and message in one model.
inline constexpr unsigned MaxLabels = 10000;

/// Diagrams have no types. Their values are `Any`, and compared as text.
enum class Type : uint8_t { Bool, Integer, Float, String, Clock, Any };
StringRef getName(Type Ty);
inline bool isNumeric(Type Ty) {
  return Ty == Type::Integer || Ty == Type::Float || Ty == Type::Clock;
}
/// An Integer is promoted, and a Clock is read and written as a Float.
bool isAssignable(Type From, Type To);

struct Literal {
  Type Ty = Type::Integer;
  /// 0 or 1 for a Bool.
  Rational Number;
  StringRef String;
};

/// A well-typed expression in postfix order, so that no walk recurses on it.
struct Expr {
  struct Instruction {
    enum Kind : uint8_t { Constant, Variable, Parameter, Operation } Is;
    /// Into Model::Constants, Model::Variables or the message's parameters.
    unsigned Index = 0;
    Op Operator = Op::Not;
  };
  std::vector<Instruction> Code;
  StringRef Text;

  /// Whether this is `#`, which stands for any value.
  bool isArbitrary() const { return Code.empty(); }
};

/// A guard or an assignment. `reset c` assigns 0.
struct Statement {
  std::optional<unsigned> Assigned;
  Expr Value;
  StringRef Text;
};

struct Variable {
  StringRef Name;
  Type Ty = Type::Integer;
};

struct Message {
  StringRef Name;
  /// A parameter's name may be empty.
  std::vector<Variable> Parameters;
  /// In a diagram, the next message of this name but of another arity.
  std::optional<unsigned> Overload;
  /// Whether a later arrow names a parameter otherwise, as in `m(name: 1)`.
  bool HasRivalNames = false;
};

/// What an event must share with an action to be an instance of it.
struct Label {
  unsigned Lifeline = 0;
  bool IsSend = false;
  unsigned Message = 0;
};

/// A send, a receive from outside, or the receive that a send leaves behind.
struct Action : Label {
  /// Into Model::Labels.
  unsigned LabelId = 0;
  /// Whether a send of the model gives this receive its arguments.
  bool IsDelivery = false;
  /// Whether the deliveries happen in the same step as this action.
  bool IsSynchronous = false;
  /// In a diagram a delivery has them too, for when its send is not seen.
  std::vector<Expr> Arguments;
  std::vector<Statement> Preamble, Postamble;
  std::vector<const Action *> Deliveries;
};

enum class Operator : uint8_t {
  Empty,
  Leaf,
  Strict,
  Seq,
  Par,
  Alt,
  Coreg,
  Sync,
  LoopX,
  /// A LoopX of which only each lifeline's own order of events can be seen. No
  /// model has one; a search makes them.
  LoopSerial,
  LoopH,
  LoopW,
  LoopP,
  Scope
};
/// The keyword of an operator that has operands, less its `@`.
StringRef getName(Operator O);
inline bool isBinary(Operator O) {
  return O >= Operator::Strict && O <= Operator::Sync;
}
/// Whether a nest of \p O means the same however it is grouped.
inline bool isAssociative(Operator O) {
  return O >= Operator::Strict && O <= Operator::Alt;
}
inline bool isLoop(Operator O) {
  return O >= Operator::LoopX && O <= Operator::LoopP;
}
/// The operator that joins the rounds of \p Loop.
Operator getRoundOperator(Operator Loop);

/// How many rounds a diagram's loop may have.
struct RoundCount {
  unsigned Least = 0;
  std::optional<unsigned> Most;

  bool isAny() const { return Least == 0 && !Most; }
};

/// A term as it was written.
struct Fragment {
  Operator Kind = Operator::Empty;
  const Action *Leaf = nullptr;
  /// Those that a scope makes new instances of.
  std::vector<unsigned> Variables;
  /// The lifelines of a `coreg`, or the labels of a `sync`.
  std::vector<unsigned> Members;
  std::vector<Fragment> Operands;
  RoundCount Rounds;

  unsigned getLoopDepth() const;
};

enum class Verdict { Fail, Inconc, WeakPass, Pass };
StringRef getName(Verdict V);

/// An `@explore_option` or `@analyze_option` section.
struct SearchOptions {
  bool IsDepthFirst = false;
  bool IsTimed = false;
  std::optional<uint64_t> MaxDepth, MaxRounds, MaxStates;
  int64_t SendPriority = 0, ReceivePriority = 0, LoopPriority = 0;
  /// The formats that the loggers ask for: "png", "svg" or both.
  std::vector<StringRef> Pictures;
  Verdict Goal = Verdict::Pass;
};

/// Declarations in order, which can also be found by name.
template <typename T> class Table {
public:
  /// \returns false if the name is taken.
  bool add(T Item) {
    if (!Indices.try_emplace(Item.Name, Items.size()).second)
      return false;
    Items.push_back(std::move(Item));
    return true;
  }
  /// Adds an item that cannot be found by its name. \returns its index.
  unsigned addNameless(T Item) {
    Items.push_back(std::move(Item));
    return Items.size() - 1;
  }
  /// Lets \p Name find an item too, unless the name is taken.
  void addAlias(StringRef Name, unsigned Index) {
    Indices.try_emplace(Name, Index);
  }
  std::optional<unsigned> find(StringRef Name) const {
    auto Found = Indices.find(Name);
    return Found == Indices.end() ? std::nullopt : std::optional(Found->second);
  }
  const T &operator[](unsigned Index) const { return Items[Index]; }
  T &operator[](unsigned Index) { return Items[Index]; }
  unsigned size() const { return Items.size(); }
  auto begin() const { return Items.begin(); }
  auto end() const { return Items.end(); }

private:
  std::vector<T> Items;
  llvm::StringMap<unsigned> Indices;
};

struct Lifeline {
  StringRef Name;
};

enum class Notation { HibouEFM, HibouLabel, Diagram };

/// Every StringRef in a model is a piece of its sources, or else a name or a
/// constant that is kept in Names.
struct Model {
  /// The label of the events that no action has.
  static constexpr unsigned ForeignLabel = 0;

  Notation WrittenIn = Notation::HibouEFM;
  std::unique_ptr<SourceFile> Source;
  /// The declarations, if they have a file of their own.
  std::unique_ptr<SourceFile> Signature;
  llvm::BumpPtrAllocator Names;
  Table<Lifeline> Lifelines;
  Table<Variable> Variables;
  Table<Message> Messages;
  std::vector<Literal> Constants;
  /// The entries of `@init`, each with its lifeline.
  std::vector<std::pair<unsigned, Statement>> Init;
  std::deque<Action> Actions;
  std::vector<Label> Labels{Label()};
  Fragment Root;
  SearchOptions Explore, Analyze;
  /// Whether a step can hold several actions, and whether `sync` is a reason.
  bool HasJointSteps = false, HasSync = false;

  /// In a diagram all lifelines see one copy of a variable, which is never
  /// assigned. Elsewhere each has its own.
  bool sharesVariables() const { return WrittenIn == Notation::Diagram; }
  /// Whose copy of the variables \p Lifeline sees.
  unsigned getOwner(unsigned Lifeline) const {
    return sharesVariables() ? 0 : Lifeline;
  }
  /// The message called \p Name, preferably one with that many parameters.
  std::optional<unsigned> findMessage(StringRef Name, size_t Arity) const;

  unsigned addLabel(Label L);
  unsigned findLabel(Label L) const;
  /// "a!m" or "a?m".
  std::string spell(Label L) const;

private:
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> LabelIds;
};
} // namespace ts::trace

#endif // TS_TRACE_MODEL_H
