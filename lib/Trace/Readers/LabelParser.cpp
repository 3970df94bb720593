//===- LabelParser.cpp - Read hibou_label's .hsf and .hif files -----------===//

#include "Readers/Scanner.h"
#include "ts/Trace/Readers.h"
#include <map>

using namespace ts;
using namespace ts::trace;

namespace {
struct Gate {
  StringRef Name;
};

class LabelParser {
public:
  LabelParser(Model &M, const SourceFile &Source, Table<Gate> &Gates)
      : M(M), In(Source), Gates(Gates) {}
  Error parse(bool HasSections, bool HasTerm);

private:
  bool parseSection();
  void parseTerm(Fragment &Term);
  std::optional<Operator> acceptOperator();
  void parseOperands(Fragment &Term);
  void parseSharedActions(Fragment &Term);
  void parseLeaf(Fragment &Term);
  std::optional<unsigned> parseParty();
  const Action *makeLeaf(ArrayRef<Label> Labels, bool IsSynchronous);

  Model &M;
  Scanner In;
  Table<Gate> &Gates;
  /// Sharing equal leaves lets the analysis see that they are interchangeable.
  std::map<std::vector<unsigned>, const Action *> Leaves;
};
} // namespace

bool LabelParser::parseSection() {
  auto ParseNames = [&](function_ref<void()> ParseName) {
    In.expect("{");
    In.parseList(";", "}", ParseName);
  };
  if (In.acceptWord("@lifeline")) {
    ParseNames([&] { parseLifeline(In, M); });
  } else if (In.acceptWord("@message")) {
    ParseNames([&] { In.declare(M.Messages, {In.expectName("message")}); });
  } else if (In.acceptWord("@gate")) {
    ParseNames([&] { In.declare(Gates, {In.expectName("gate")}); });
  } else if (In.acceptWord("@analyze_option") ||
             In.acceptWord("@explore_option")) {
    In.expect("{");
    In.skipPast("}");
  } else {
    return false;
  }
  return true;
}

/// \returns nothing for a gate, which stands for the outside.
std::optional<unsigned> LabelParser::parseParty() {
  StringRef Name = In.peekName();
  if (!M.Lifelines.find(Name) && Gates.find(Name) && In.accept(Name))
    return std::nullopt;
  return In.expectDeclared(M.Lifelines, "lifeline");
}

/// The first of \p Labels, with the others as its deliveries.
const Action *LabelParser::makeLeaf(ArrayRef<Label> Labels,
                                    bool IsSynchronous) {
  std::vector<unsigned> Key{IsSynchronous};
  for (Label L : Labels)
    Key.push_back(M.addLabel(L));
  const Action *&Leaf = Leaves[Key];
  if (Leaf)
    return Leaf;
  Action First{Labels.front()};
  First.IsSynchronous = IsSynchronous;
  M.HasJointSteps |= IsSynchronous;
  for (Label L : Labels.drop_front()) {
    Action Delivery{L};
    Delivery.IsDelivery = true;
    First.Deliveries.push_back(addAction(In, M, std::move(Delivery)));
  }
  return Leaf = addAction(In, M, std::move(First));
}

void LabelParser::parseLeaf(Fragment &Term) {
  const char *Start = In.getPosition();
  bool HasSender = In.accept(In.peekName()) && In.sees("--");
  In.moveTo(Start);
  std::optional<unsigned> Sender;
  if (HasSender) {
    Sender = parseParty();
    In.expect("--");
  }
  bool IsSynchronous = !In.accept("<asynch>") && In.accept("<synch>");
  unsigned Message = In.expectDeclared(M.Messages, "message").value_or(0);
  In.expect("->");

  SmallVector<Label> Labels;
  if (Sender)
    Labels.push_back({*Sender, /*IsSend=*/true, Message});
  auto ParseTarget = [&] {
    if (std::optional<unsigned> Target = parseParty())
      Labels.push_back({*Target, /*IsSend=*/false, Message});
  };
  if (In.accept("("))
    In.parseList(",", ")", ParseTarget);
  else if (!In.accept("|"))
    ParseTarget();

  if (Labels.empty())
    return;
  if (Sender || IsSynchronous || Labels.size() == 1) {
    Term = {Operator::Leaf,
            makeLeaf(Labels, IsSynchronous && Labels.size() > 1)};
    return;
  }
  Term.Kind = Operator::Par;
  for (Label Receive : Labels)
    Term.Operands.push_back(
        {Operator::Leaf, makeLeaf(Receive, /*IsSynchronous=*/false)});
}

void LabelParser::parseSharedActions(Fragment &Term) {
  M.HasJointSteps = M.HasSync = true;
  bool IsSet = In.accept("{");
  if (!IsSet)
    In.expect("(");
  In.parseList(",", IsSet ? "}" : ")", [&] {
    Label Shared{In.expectDeclared(M.Lifelines, "lifeline").value_or(0),
                 In.accept("!")};
    if (!Shared.IsSend && !In.accept("?"))
      In.expected("'!' or '?'");
    Shared.Message = In.expectDeclared(M.Messages, "message").value_or(0);
    Term.Members.push_back(M.addLabel(Shared));
  });
}

void LabelParser::parseOperands(Fragment &Term) {
  // The operands of `coreg` and `sync` become a nest, not a balanced tree.
  auto ParseRest = [&](auto &Self) -> void {
    do
      In.nest([&] {
        parseTerm(Term.Operands.emplace_back());
        if (isBinary(Term.Kind) && !isAssociative(Term.Kind) && In.accept(","))
          Self(Self);
      });
    while (isAssociative(Term.Kind) && In.accept(","));
  };
  In.expect("(");
  ParseRest(ParseRest);
  if (isBinary(Term.Kind) && Term.Operands.size() < 2)
    In.expected("a second operand of '" + getName(Term.Kind) + "'");
  if (!In.accept(")"))
    In.expected(isBinary(Term.Kind) ? "',' or ')'" : "')'");
}

/// A keyword is one only before a bracket, as a message may have its name.
std::optional<Operator> LabelParser::acceptOperator() {
  static constexpr std::pair<StringRef, Operator> Keywords[] = {
      {"strict", Operator::Strict}, {"seq", Operator::Seq},
      {"par", Operator::Par},       {"alt", Operator::Alt},
      {"coreg", Operator::Coreg},   {"sync", Operator::Sync},
      {"loopS", Operator::LoopX},   {"loopH", Operator::LoopH},
      {"loopW", Operator::LoopW},   {"loopP", Operator::LoopP}};
  StringRef Name = In.peekName();
  In.accept(Name);
  if (!In.sees("(") && !In.sees("{")) {
    In.moveTo(Name.begin());
    return std::nullopt;
  }
  for (auto [Keyword, Kind] : Keywords)
    if (Name == Keyword)
      return Kind;
  In.syntaxError(Name, Name == "and"
                           ? "'and' has no steps, so it cannot be analysed"
                           : "unknown operator " + quote(Name));
  return std::nullopt;
}

void LabelParser::parseTerm(Fragment &Term) {
  const char *Start = In.getPosition();
  if (In.accept("∅") || (In.acceptWord("o") && !In.sees("-")))
    return;
  In.moveTo(Start);
  if (In.peekName().empty() && !In.sees("<"))
    return In.expected("an interaction");
  std::optional<Operator> Kind = acceptOperator();
  if (!Kind)
    return parseLeaf(Term);
  Term.Kind = *Kind;
  if (Kind == Operator::Sync)
    parseSharedActions(Term);
  if (Kind == Operator::Coreg) {
    In.expect("(");
    In.parseList(",", ")", [&] {
      Term.Members.push_back(
          In.expectDeclared(M.Lifelines, "lifeline").value_or(0));
    });
  }
  parseOperands(Term);
}

Error LabelParser::parse(bool HasSections, bool HasTerm) {
  while (HasSections && parseSection())
    ;
  if (HasSections && HasTerm && In.atEnd())
    In.expected("an interaction, or a .hif file after this one");
  if (HasTerm)
    parseTerm(M.Root);
  if (!In.atEnd())
    In.expected(HasTerm ? "the end of the model"
                        : "a section, as the term is in the .hif file");
  return In.takeError();
}

Expected<std::unique_ptr<Model>>
trace::parseLabelModel(SourceFile Signature, std::optional<SourceFile> Term) {
  auto M = std::make_unique<Model>();
  M->WrittenIn = Notation::HibouLabel;
  M->Source = std::make_unique<SourceFile>(std::move(Signature));
  Table<Gate> Gates;
  if (Error E = LabelParser(*M, *M->Source, Gates)
                    .parse(/*HasSections=*/true, /*HasTerm=*/!Term))
    return E;
  if (!Term)
    return M;
  M->Signature =
      std::exchange(M->Source, std::make_unique<SourceFile>(std::move(*Term)));
  if (Error E = LabelParser(*M, *M->Source, Gates)
                    .parse(/*HasSections=*/false, /*HasTerm=*/true))
    return E;
  return M;
}
