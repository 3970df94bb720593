//===- TextDiagram.cpp - A sequence diagram as text -----------------------===//

#include "Pictures/Layout.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Trace/Diagram.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::trace;

static constexpr uint64_t MaxCells = 10'000'000;

/// Rows of cells. A text stands in its first cell, and its others are empty.
using Canvas = std::vector<std::vector<StringRef>>;

static void drawRule(Canvas &Cells, unsigned Row, unsigned From, unsigned To,
                     StringRef Stroke) {
  std::fill(&Cells[Row][std::min(From, To)],
            &Cells[Row][std::max(From, To)] + 1, Stroke);
}

static void drawFrame(Canvas &Cells, const Layout::Frame &F) {
  auto DrawAcross = [&](unsigned Row, StringRef Left, StringRef Stroke,
                        StringRef Right) {
    drawRule(Cells, Row, F.Left, F.Right, Stroke);
    Cells[Row][F.Left] = Left;
    Cells[Row][F.Right] = Right;
  };
  for (unsigned Row = F.Top; Row < F.Bottom; ++Row)
    Cells[Row][F.Left] = Cells[Row][F.Right] = "│";
  DrawAcross(F.Top, "┌", "─", "┐");
  for (unsigned Row : F.Dividers)
    DrawAcross(Row, "├", "╌", "┤");
  DrawAcross(F.Bottom, "└", "─", "┘");
}

static void drawArrow(Canvas &Cells, const Layout::Arrow &A) {
  for (unsigned To : A.To)
    drawRule(Cells, A.Row, A.From, To > A.From ? To - 1 : To + 1, "-");
  for (unsigned To : A.To) {
    if (To > A.From)
      Cells[A.Row][To - 1] = ">";
    else
      Cells[A.Row][To + 1] = "<";
  }
  if (A.Returns) {
    for (unsigned Row : {A.Row, A.Row + 1}) {
      drawRule(Cells, Row, A.From + 1, A.From + Layout::TurnWidth, "-");
      Cells[Row][A.From + Layout::TurnWidth] = "+";
    }
    Cells[A.Row + 1][A.From + 1] = "<";
  }
  Cells[A.Row][A.From] = "o";
}

Expected<std::string> trace::drawAsText(const Model &M) {
  Layout L = layOut(M);
  if (uint64_t(L.Width) * L.Height > MaxCells)
    return makeError(M.Source->getName(), {},
                     "as text, the diagram would pass the limit of " +
                         Twine(MaxCells) + " characters; draw it as SVG");
  Canvas Cells(L.Height, std::vector<StringRef>(L.Width, " "));
  for (unsigned Row = Layout::FirstRow; Row < L.Height; ++Row)
    for (unsigned Column : L.Lifelines)
      Cells[Row][Column] = "|";
  for (const Layout::Frame &F : L.Frames)
    drawFrame(Cells, F);
  for (const Layout::Arrow &A : L.Arrows)
    drawArrow(Cells, A);
  for (const Layout::Text &T : L.Texts) {
    std::fill_n(&Cells[T.Row][T.Column], T.Width, "");
    Cells[T.Row][T.Column] = T.Content;
  }

  std::string Text;
  for (const std::vector<StringRef> &Row : Cells)
    Text += StringRef(llvm::join(Row, "")).rtrim(' ').str() + '\n';
  return Text;
}
