//===- Layout.cpp - Place a sequence diagram on a grid --------------------===//

#include "Pictures/Layout.h"
#include "Model/Spelling.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

using namespace ts;
using namespace ts::trace;

static constexpr unsigned FrameInset = 2, TextIndent = 2, MinGap = 8;

static unsigned measure(StringRef Printable) {
  return std::max(llvm::sys::unicode::columnWidthUTF8(Printable), 0);
}

namespace {
/// Gap I lies just left of lifeline I. Each pass places everything and widens
/// the gaps to fit their texts, so the second pass is right.
class Placer {
public:
  explicit Placer(const Model &M)
      : M(M), Gaps(M.Lifelines.size() + 1, MinGap) {}
  Layout placeAll();

private:
  unsigned getGapStart(unsigned Gap) const {
    return Gap ? Out.Lifelines[Gap - 1] : Margin;
  }
  unsigned addText(Layout::Text::Role Role, unsigned Column, StringRef Content);
  void placeInGap(Layout::Text::Role Role, unsigned Gap, StringRef Content);
  void placeBlocks(const Action &A, ArrayRef<Statement> Statements);
  void placeArrow(const Action &A);
  void placeLeaf(const Action &A);
  void placeFrame(const Fragment &F, unsigned Depth);
  void place(const Fragment &F, unsigned Depth);

  const Model &M;
  std::vector<unsigned> Gaps;
  /// On each side, for the frames.
  unsigned Margin = 0;
  unsigned MinWidth = 0;
  Layout Out;
};
} // namespace

/// \returns the width of the text.
unsigned Placer::addText(Layout::Text::Role Role, unsigned Column,
                         StringRef Content) {
  std::string Shown = printable(Content);
  unsigned Width = measure(Shown);
  Out.Texts.push_back({Role, Column, Out.Height, std::move(Shown), Width});
  return Width;
}

void Placer::placeInGap(Layout::Text::Role Role, unsigned Gap,
                        StringRef Content) {
  Gaps[Gap] = std::max(Gaps[Gap],
                       addText(Role, getGapStart(Gap) + TextIndent, Content) +
                           2 * TextIndent);
  ++Out.Height;
}

void Placer::placeBlocks(const Action &A, ArrayRef<Statement> Statements) {
  for (const Statement &S : Statements)
    placeInGap(S.Assigned ? Layout::Text::Update : Layout::Text::Guard,
               A.Lifeline + 1, spellBlocks(S).front());
}

void Placer::placeArrow(const Action &A) {
  unsigned Own = Out.Lifelines[A.Lifeline];
  Layout::Arrow Arrow{Out.Height + 1,
                      A.IsSend ? Own : getGapStart(A.Lifeline) + TextIndent};
  unsigned Gap = A.Lifeline + A.IsSend;
  for (const Action *Delivery : A.Deliveries) {
    if (Delivery->Lifeline == A.Lifeline)
      Arrow.Returns = true;
    else
      Arrow.To.push_back(Out.Lifelines[Delivery->Lifeline]);
  }
  if (!Arrow.To.empty() &&
      llvm::all_of(Arrow.To, [&](unsigned To) { return To < Own; }))
    Gap = A.Lifeline;
  if (A.Deliveries.empty())
    Arrow.To = {A.IsSend ? Own + Gaps[Gap] - 1 : Own};
  placeInGap(Layout::Text::Message, Gap,
             (A.IsSynchronous ? "<synch>" : "") + spellCall(M, A));
  Out.Texts.back().Of = Arrow.Of = &A;
  Out.Height += 1 + Arrow.Returns;
  Out.Arrows.push_back(std::move(Arrow));
}

void Placer::placeLeaf(const Action &A) {
  placeBlocks(A, A.Preamble);
  for (const Action *Delivery : A.Deliveries)
    placeBlocks(*Delivery, Delivery->Preamble);
  placeArrow(A);
  placeBlocks(A, A.Postamble);
  for (const Action *Delivery : A.Deliveries)
    placeBlocks(*Delivery, Delivery->Postamble);
}

void Placer::placeFrame(const Fragment &F, unsigned Depth) {
  unsigned Inset = Depth * FrameInset;
  Layout::Frame Frame{Inset, Out.Width - 1 - Inset, Out.Height};
  std::string Title = getName(F.Kind).str();
  if (F.Kind == Operator::LoopX && M.WrittenIn == Notation::HibouLabel)
    Title = "loopS";
  else if (F.Kind == Operator::LoopW && M.WrittenIn == Notation::Diagram)
    Title = "loop";
  if (const RoundCount &Count = F.Rounds; !Count.isAny())
    Title += " " + llvm::utostr(Count.Least) + ".." +
             (Count.Most ? llvm::utostr(*Count.Most) : "*");
  llvm::ListSeparator Comma(",");
  for (unsigned Variable : F.Variables)
    Title += (StringRef(Comma) + " " + M.Variables[Variable].Name).str();
  for (unsigned Member : F.Members)
    Title += StringRef(Comma).str() + " " +
             (F.Kind == Operator::Sync ? M.spell(M.Labels[Member])
                                       : M.Lifelines[Member].Name.str());
  Margin = std::max(Margin, Inset + 1);
  MinWidth = std::max(MinWidth,
                      addText(Layout::Text::Title, Inset + TextIndent, Title) +
                          2 * (Inset + TextIndent));
  for (const Fragment &Operand : F.Operands) {
    if (&Operand != &F.Operands.front())
      Frame.Dividers.push_back(Out.Height);
    ++Out.Height;
    place(Operand, Depth + 1);
  }
  Frame.Bottom = Out.Height++;
  Out.Frames.push_back(std::move(Frame));
}

void Placer::place(const Fragment &F, unsigned Depth) {
  if (F.Kind == Operator::Empty) {
    ++Out.Height;
  } else if (F.Kind == Operator::Leaf) {
    placeLeaf(*F.Leaf);
  } else if (F.Kind == Operator::Seq ||
             (F.Kind == Operator::Scope && M.WrittenIn == Notation::Diagram)) {
    // Top to bottom already means `seq`, and a diagram's rounds are its scopes.
    for (const Fragment &Operand : F.Operands)
      place(Operand, Depth);
  } else {
    placeFrame(F, Depth);
  }
}

Layout Placer::placeAll() {
  Out = {};
  unsigned Column = Margin, Overhang = 0;
  for (auto [Index, Declared] : llvm::enumerate(M.Lifelines)) {
    unsigned Half = (measure(printable(Declared.Name)) + 1) / 2;
    Gaps[Index] =
        std::max(Gaps[Index], std::exchange(Overhang, Half + TextIndent) +
                                  Half + TextIndent);
    Out.Lifelines.push_back(Column += Gaps[Index]);
    addText(Layout::Text::Lifeline, Column, Declared.Name);
    Out.Texts.back().Column -= Out.Texts.back().Width / 2;
  }
  Out.Width =
      std::max(MinWidth, Column + std::max(Gaps.back(), Overhang) + Margin + 1);
  Out.Height = Layout::FirstRow + 1;
  place(M.Root, 0);
  ++Out.Height;
  return std::move(Out);
}

Layout trace::layOut(const Model &M) {
  Placer P(M);
  P.placeAll();
  return P.placeAll();
}
