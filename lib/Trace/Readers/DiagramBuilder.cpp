//===- DiagramBuilder.cpp - A model from the statements of a diagram ------===//

#include "Readers/DiagramBuilder.h"
#include "Readers/LoopLabel.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include <re2/re2.h>

using namespace ts;
using namespace ts::trace;

static constexpr unsigned MaxDiagramErrors = 20, MaxParameters = 100,
                          MaxCountedRounds = 10000;

static bool isWordByte(char C) {
  return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
}

bool trace::consumeKeyword(StringRef &Text, StringRef Keyword) {
  StringRef Rest = Text;
  if (!Rest.consume_front_insensitive(Keyword) ||
      (!Rest.empty() && isWordByte(Rest.front())))
    return false;
  Text = Rest.ltrim();
  return true;
}

bool trace::consumeKeyword(StringRef &Text, ArrayRef<StringRef> Keywords) {
  return llvm::any_of(Keywords, [&](StringRef Keyword) {
    return consumeKeyword(Text, Keyword);
  });
}

/// Takes a tag such as `<b>` or `</color>`. \returns what is shown in its
/// place.
static std::optional<StringRef> consumeTag(StringRef &Text) {
  constexpr size_t LongestTag = 100;
  size_t End = Text.take_front(LongestTag).find('>');
  if (!Text.starts_with("<") || End == StringRef::npos)
    return std::nullopt;
  StringRef Name = Text.slice(1, End).ltrim('/');
  bool IsBreak = consumeKeyword(Name, "br");
  if (!IsBreak &&
      !consumeKeyword(Name, {"b", "i", "u", "s", "w", "em", "strong", "code",
                             "color", "font", "size", "back", "sub", "sup"}))
    return std::nullopt;
  Text = Text.drop_front(End + 1);
  return IsBreak ? " " : "";
}

std::string trace::stripMarkup(StringRef Text) {
  std::string Shown;
  while (!Text.empty()) {
    StringRef Piece = Text.take_front();
    if (Text.consume_front("**") || Text.consume_front("\\\n") ||
        Text.consume_front("\\\r\n"))
      continue;
    if (Text.consume_front("\\n"))
      Piece = " ";
    else if (std::optional<StringRef> Tag = consumeTag(Text))
      Piece = *Tag;
    else
      Text = Text.drop_front();
    if (!Piece.trim().empty())
      Shown += Piece;
    else if (!Piece.empty() && !Shown.ends_with(' '))
      Shown += ' ';
  }
  StringRef Inner = StringRef(Shown).trim();
  if (Inner.starts_with("\"") && Inner.ends_with("\"") &&
      !Inner.trim('"').contains('"'))
    Inner = Inner.trim('"');
  return Inner.str();
}

static bool isVariable(StringRef Text) {
  return !Text.empty() && isWordByte(Text.front()) &&
         !llvm::isDigit(Text.front()) && llvm::all_of(Text, [](char C) {
           return isWordByte(C) || C == '.' || C == '-';
         });
}

static bool isQuoted(StringRef Text) {
  return Text.size() > 1 && Text.front() == Text.back() &&
         (Text.front() == '"' || Text.front() == '\'');
}

static bool isWildcard(StringRef Text) {
  return Text == "_" || Text == "#" || Text == "*";
}

static bool isConstant(StringRef Text) {
  return isQuoted(Text) || Text == "true" || Text == "false" ||
         Rational::parse(Text);
}

/// Splits `create(id: int, kind: "a")`. A label with anything else in its
/// brackets is all name, and so is prose with a remark in them.
static StringRef splitCall(StringRef Label,
                           SmallVectorImpl<StringRef> &Parameters,
                           SmallVectorImpl<StringRef> &Arguments) {
  auto [Name, List] = Label.split('(');
  if (Name.trim().empty() || !List.consume_back(")"))
    return Label;
  for (List = List.trim(); !List.empty();) {
    StringRef Parameter;
    if (auto [Before, After] = List.split(':');
        !After.empty() && isVariable(Before.trim())) {
      Parameter = Before.trim();
      List = After.ltrim();
    }
    size_t Quoted = List.starts_with("\"") || List.starts_with("'")
                        ? List.find(List.front(), 1)
                        : 0;
    StringRef Argument = List.take_front(List.find(',', Quoted));
    List = List.substr(Argument.size() + 1).ltrim();
    Argument = Argument.trim();
    Parameters.push_back(Parameter.empty() ? Argument : Parameter);
    Arguments.push_back(Argument);
    bool IsValue =
        isVariable(Argument) || isWildcard(Argument) || isConstant(Argument) ||
        (!Parameter.empty() && isVariable(Argument.ltrim("*&[]").take_front()));
    if (!IsValue ||
        (Name.ends_with(" ") && (Name.trim().contains(' ') ||
                                 !llvm::isLower(Parameters.back().front())))) {
      Parameters.clear();
      Arguments.clear();
      return Label;
    }
  }
  return Name.trim();
}

/// A diagram that is copied from a web page has no-break spaces.
static std::unique_ptr<SourceFile> withPlainSpaces(const SourceFile &Source) {
  SmallVector<StringRef> Pieces;
  Source.getText().split(Pieces, "\u00a0");
  // The mark keeps the first bytes of the text from being taken for one.
  std::string Text = "\xEF\xBB\xBF" + llvm::join(Pieces, " ");
  return std::make_unique<SourceFile>(llvm::cantFail(
      SourceFile::create(Source.getName(), std::move(Text), SIZE_MAX)));
}

DiagramBuilder::DiagramBuilder(const SourceFile &Source)
    : M(std::make_unique<Model>()),
      Diags(*(M->Source = withPlainSpaces(Source))) {
  M->WrittenIn = Notation::Diagram;
  open(Block::Loop, {});
}

void DiagramBuilder::error(StringRef Where, const Twine &Message) {
  if (!hasGivenUp())
    Diags.error(Where, Message);
}

void DiagramBuilder::refuse(StringRef Where, const Twine &Construct,
                            const Twine &Advice) {
  error(Where, Construct + " is not supported; " + Advice);
}

void DiagramBuilder::skipUntil(StringRef &Rest, StringRef Opener,
                               StringRef Closer) {
  size_t End = Rest.find(Closer);
  if (End == StringRef::npos)
    error(Opener, "this is never closed by " + quote(Closer));
  Rest = Rest.substr(End).substr(Closer.size());
}

bool DiagramBuilder::hasGivenUp() const {
  return HasPassedLimit || Diags.getNumErrors() >= MaxDiagramErrors;
}

unsigned DiagramBuilder::getParticipant(StringRef Name) {
  if (M->Lifelines.add({Name}) && M->Lifelines.size() > MaxLifelines) {
    error(Name,
          "more than the limit of " + Twine(MaxLifelines) + " participants");
    HasPassedLimit = true;
  }
  return *M->Lifelines.find(Name);
}

void DiagramBuilder::addAlias(unsigned Lifeline, StringRef Shown) {
  Aliases.emplace_back(stripMarkup(Shown), Lifeline);
}

/// The first use of a variable binds it in the innermost round.
void DiagramBuilder::use(unsigned Variable) {
  if (!Bound.insert(Variable))
    return;
  auto Round = std::ranges::find(Blocks.rbegin(), Blocks.rend(), Block::Loop,
                                 &OpenBlock::Kind);
  if (!llvm::is_contained(Round->Variables, Variable))
    Round->Variables.push_back(Variable);
}

/// What some language calls a value, although it may be written like a type.
static bool isLiteralWord(StringRef Name) {
  return Name == "Ok" ||
         llvm::is_contained({"null", "nil", "none", "true", "false"},
                            Name.lower());
}

/// Such as `OK`, `Status.PAID` or `null`, but not `ORDER_ID`.
static bool looksConstant(StringRef Name) {
  static const RE2 Constant(R"((.*\.)?[A-Z][A-Z0-9_-]+)"),
      Identifier(R"((.*[._-])?(UU|GU|[A-Z])?ID)");
  return isLiteralWord(Name) || (RE2::FullMatch(Name.str(), Constant) &&
                                 !RE2::FullMatch(Name.str(), Identifier));
}

static bool looksLikeType(StringRef Name) {
  static const RE2 TypeName(
      R"([A-Z][a-z]\w*|.*[<\[*&].*|\w+_t|ID|UR[IL]|[iuf]\d+|(?i:any|u?int(eger)?|long|short|char|float|double|decimal|number|bool(ean)?|str(ing)?|text|bytes?|(uu|gu)id|date(time)?|time(stamp)?|object|json|list|array|map|dict)\d*)");
  return RE2::FullMatch(Name.str(), TypeName) && !isLiteralWord(Name);
}

/// The variable or constant that `Parameter: Text`, or just \p Text, stands
/// for. A word that may be meant as either is refused, since a variable would
/// let any value pass.
StringRef DiagramBuilder::chooseArgument(StringRef Parameter, StringRef Text,
                                         StringRef Where) {
  if (isConstant(Text) || isWildcard(Text))
    return Text;
  bool IsKnown = M->Variables.find(Text).has_value();
  if (Text == Parameter) {
    if (!IsKnown && looksConstant(Text))
      error(Where, "cannot tell whether " + quote(Text) +
                       " is a constant; write \"" + Text + "\" if so, and '" +
                       Text + ": any' for a variable");
    return Text;
  }
  if (IsKnown && llvm::isLower(Text.front()))
    return Text;
  if (!looksLikeType(Text))
    error(Where, quote(Text) + " is no type or earlier variable; write \"" +
                     Text + "\" for a constant, and '" + Parameter +
                     ": any' for the variable " + quote(Parameter));
  return Parameter;
}

Expr DiagramBuilder::makeArgument(StringRef Text) {
  Text = save(Text);
  bool IsTruth = Text == "true" || Text == "false";
  if (isWildcard(Text) || (isVariable(Text) && !IsTruth)) {
    Variable Named{Text, Type::Any};
    if (!isWildcard(Text))
      M->Variables.add(Named);
    unsigned Index = isWildcard(Text) ? M->Variables.addNameless(Named)
                                      : *M->Variables.find(Text);
    use(Index);
    return {{{Expr::Instruction::Variable, Index}}, Text};
  }
  StringRef Value = Text;
  if (isQuoted(Text))
    Value = Text.drop_front().drop_back();
  else if (!IsTruth)
    Value = save(Rational::parse(Text)->toString());
  M->Constants.push_back({Type::Any, 0, Value});
  return {{{Expr::Instruction::Constant,
            static_cast<unsigned>(M->Constants.size() - 1)}},
          Text};
}

unsigned DiagramBuilder::getMessage(StringRef Name,
                                    ArrayRef<StringRef> Parameters) {
  std::optional<unsigned> Known = M->findMessage(Name, Parameters.size());
  // The first arrow that names a parameter does so for all.
  auto NameParameters = [&](Message &Named) {
    for (auto [Declared, Text] : llvm::zip_equal(Named.Parameters, Parameters))
      if (Declared.Name.empty() && isVariable(Text) && !isWildcard(Text) &&
          !isConstant(Text))
        Declared.Name = save(Text);
  };
  if (Known && M->Messages[*Known].Parameters.size() == Parameters.size()) {
    NameParameters(M->Messages[*Known]);
    return *Known;
  }
  Message New{save(Name),
              std::vector(Parameters.size(), Variable{"", Type::Any})};
  NameParameters(New);
  if (Known)
    New.Overload = M->Messages[*Known].Overload;
  unsigned Index = M->Messages.addNameless(std::move(New));
  if (Known)
    M->Messages[*Known].Overload = Index;
  else
    M->Messages.addAlias(Name, Index);
  return Index;
}

const Action *DiagramBuilder::addAction(Action A, StringRef Where) {
  A.LabelId = M->addLabel(A);
  if (A.LabelId > MaxLabels) {
    error(Where,
          "more than the limit of " + Twine(MaxLabels) + " different actions");
    HasPassedLimit = true;
  }
  return &M->Actions.emplace_back(std::move(A));
}

void DiagramBuilder::addMessage(std::optional<unsigned> Sender,
                                ArrayRef<unsigned> Receivers, StringRef Label,
                                StringRef Where) {
  assert((Sender || Receivers.size() == 1) &&
         "an arrow from outside has one receiver");
  std::string Shown = stripMarkup(Label);
  if (Shown.empty())
    return refuse(Where, "an arrow with no label",
                  "name its message after a ':'");
  SmallVector<StringRef> Parameters, Texts;
  StringRef Name = splitCall(Shown, Parameters, Texts);
  if (Texts.size() > MaxParameters)
    return error(Where, "more than the limit of " + Twine(MaxParameters) +
                            " arguments");
  Action A;
  for (auto [Parameter, Text] : llvm::zip_equal(Parameters, Texts))
    A.Arguments.push_back(makeArgument(chooseArgument(Parameter, Text, Where)));
  A.Message = getMessage(Name, Parameters);
  Message &Declared = M->Messages[A.Message];
  for (auto [Parameter, Text, First] :
       llvm::zip_equal(Parameters, Texts, Declared.Parameters))
    Declared.HasRivalNames |= Parameter != Text && Parameter != First.Name;
  if (Texts.empty())
    M->Messages.addAlias(Shown, A.Message);

  Action Delivery = A;
  Delivery.IsDelivery = true;
  A.IsSend = Sender.has_value();
  A.Lifeline = Sender ? *Sender : Receivers.front();
  for (unsigned Receiver : Sender ? Receivers : ArrayRef<unsigned>()) {
    Delivery.Lifeline = Receiver;
    A.Deliveries.push_back(addAction(Delivery, Where));
  }
  Blocks.back().Branches.back().Operands.push_back(
      {Operator::Leaf, addAction(std::move(A), Where)});
}

void DiagramBuilder::open(Block Kind, StringRef Keyword) {
  // A block makes up to three levels of the term.
  constexpr unsigned MaxBlocks = limits::Nesting / 4;
  if (Blocks.size() > MaxBlocks) {
    error(Keyword, "nested more deeply than the limit of " + Twine(MaxBlocks));
    HasPassedLimit = true;
  }
  uint64_t Copies = Blocks.empty() ? 1 : Blocks.back().Copies;
  Blocks.push_back({.Kind = Kind,
                    .Keyword = Keyword,
                    .Branches = {{Operator::Seq}},
                    .NumBoundBefore = Bound.size(),
                    .Copies = Copies});
}

void DiagramBuilder::openLoop(StringRef Keyword, StringRef Label) {
  open(Block::Loop, Keyword);
  OpenBlock &Loop = Blocks.back();
  std::optional<RoundCount> Stated = readLoopLabel(stripMarkup(Label));
  if (!Stated)
    return error(Label, "cannot tell how many rounds this means; write "
                        "'exactly 3', 'at most 3' or '1..3', or no number");
  const RoundCount &Count = Loop.Rounds = *Stated;
  unsigned Largest = Count.Most.value_or(Count.Least);
  Loop.Copies *= std::max(Largest, 1U);
  if (Largest < Count.Least)
    error(Label, "this range of rounds is empty");
  if (Loop.Copies > MaxCountedRounds) {
    error(Label, "more than the limit of " + Twine(MaxCountedRounds) +
                     " counted rounds; leave the number out to allow any");
    HasPassedLimit = true;
  }
}

void DiagramBuilder::divide(ArrayRef<Block> Kinds, StringRef Keyword) {
  OpenBlock &Inner = Blocks.back();
  if (Blocks.size() == 1)
    return error(Keyword, quote(Keyword) + " is in no block");
  if (!llvm::is_contained(Kinds, Inner.Kind))
    return refuse(Keyword, quote(Keyword) + " in " + quote(Inner.Keyword),
                  "use 'alt' for a choice");
  // All branches of a `par` run, so each sees what another binds.
  while (Inner.Kind != Block::Par && Bound.size() > Inner.NumBoundBefore)
    Inner.BoundElsewhere.push_back(Bound.pop_back_val());
  Inner.Branches.push_back({Operator::Seq});
}

/// \p Kind on \p Operands, or less if there are too few for it.
static Fragment combine(Operator Kind, std::vector<Fragment> Operands) {
  if (isBinary(Kind) && Operands.size() <= 1)
    return Operands.empty() ? Fragment() : std::move(Operands.front());
  return {.Kind = Kind, .Operands = std::move(Operands)};
}

void DiagramBuilder::close(StringRef Keyword) {
  if (Blocks.size() == 1)
    return error(Keyword, quote(Keyword) + " closes no block");
  OpenBlock Inner = std::move(Blocks.back());
  Blocks.pop_back();
  for (Fragment &Branch : Inner.Branches)
    Branch = combine(Operator::Seq, std::move(Branch.Operands));
  Bound.insert(Inner.BoundElsewhere.begin(), Inner.BoundElsewhere.end());
  // With no `else`, the one guard of an `alt` may be false too.
  if ((Inner.Kind == Block::Opt || Inner.Kind == Block::Alt) &&
      Inner.Branches.size() == 1)
    Inner.Branches.emplace_back();

  Fragment Whole =
      combine(Inner.Kind == Block::Par ? Operator::Par : Operator::Alt,
              std::move(Inner.Branches));
  auto Wrap = [&](Operator Kind) {
    Fragment Body = std::exchange(Whole, {Kind});
    Whole.Operands.push_back(std::move(Body));
  };
  if (Inner.Kind == Block::Loop) {
    while (Bound.size() > Inner.NumBoundBefore)
      Bound.pop_back();
    if (!Inner.Variables.empty()) {
      Wrap(Operator::Scope);
      Whole.Variables = std::move(Inner.Variables);
    }
    Wrap(Operator::LoopW);
    Whole.Rounds = Inner.Rounds;
  }
  Blocks.back().Branches.back().Operands.push_back(std::move(Whole));
}

Expected<std::unique_ptr<Model>> DiagramBuilder::finish() {
  if (Blocks.size() > 1)
    error(Blocks.back().Keyword,
          "this " + quote(Blocks.back().Keyword) + " has no 'end'");
  if (M->Actions.empty() && Diags.getNumErrors() == 0)
    error(getSource().getText().take_front(0), "the diagram has no message");
  if (Error E = Diags.takeError())
    return E;
  // A text that two participants show names neither.
  llvm::StringMap<std::optional<unsigned>> Meanings;
  for (const auto &[Shown, Lifeline] : Aliases)
    if (auto Entry = Meanings.try_emplace(Shown, Lifeline).first;
        Entry->second != Lifeline)
      Entry->second.reset();
  for (const auto &[Shown, Lifeline] : Meanings)
    if (Lifeline)
      M->Lifelines.addAlias(Shown, *Lifeline);
  M->Root = combine(Operator::Seq,
                    std::move(Blocks.front().Branches.front().Operands));
  return std::move(M);
}
