//===- SVGDiagram.cpp - A sequence diagram as SVG -------------------------===//

#include "Pictures/Layout.h"
#include "ts/Trace/Diagram.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ts;
using namespace ts::trace;
using llvm::formatv;

static constexpr int CellWidth = 8, CellHeight = 18, Border = 12;
static constexpr int HeadLength = 9, HeadSpread = 4;

// The centres of a column and a row.
static int getX(unsigned Column) {
  return Border + Column * CellWidth + CellWidth / 2;
}
static int getY(unsigned Row) {
  return Border + Row * CellHeight + CellHeight / 2;
}

static void drawFrame(raw_ostream &OS, const Layout::Frame &F) {
  OS << formatv("<path d='M{0} {1}H{2}V{3}H{0}Z' fill='none' stroke='#567'/>\n",
                getX(F.Left), getY(F.Top), getX(F.Right), getY(F.Bottom));
  for (unsigned Row : F.Dividers)
    OS << formatv(
        "<path d='M{0} {1}H{2}' stroke='#567' stroke-dasharray='6 4'/>\n",
        getX(F.Left), getY(Row), getX(F.Right));
}

static void drawHead(raw_ostream &OS, int X, int Y, bool PointsRight) {
  OS << formatv("<path d='M{0} {1}l{2} {3}v{4}Z'/>\n", X, Y,
                PointsRight ? -HeadLength : HeadLength, -HeadSpread,
                2 * HeadSpread);
}

static void drawArrow(raw_ostream &OS, const Layout::Arrow &A) {
  // Raised, so that it is nearer to its own label than to the next text.
  int X = getX(A.From), Y = getY(A.Row) - CellHeight / 4;
  OS << formatv("<circle cx='{0}' cy='{1}' r='3'/>\n", X, Y);
  for (unsigned To : A.To) {
    OS << formatv("<path d='M{0} {1}H{2}' stroke='black'/>\n", X, Y, getX(To));
    drawHead(OS, getX(To), Y, To > A.From);
  }
  if (!A.Returns)
    return;
  OS << formatv("<path d='M{0} {1}H{2}v{3}H{0}' fill='none' stroke='black'/>\n",
                X, Y, getX(A.From + Layout::TurnWidth), CellHeight);
  drawHead(OS, X, Y + CellHeight, false);
}

static void drawText(raw_ostream &OS, const Layout::Text &T) {
  static constexpr const char *Colors[] = {"black", "#234", "black", "#a30",
                                           "#05a"};
  int X = getX(T.Column) - CellWidth / 2, Y = getY(T.Row),
      Width = T.Width * CellWidth;
  if (T.Is == Layout::Text::Lifeline || T.Is == Layout::Text::Title)
    OS << formatv("<rect x='{0}' y='{1}' width='{2}' height='{3}' rx='3' "
                  "fill='{4}' stroke='#567'/>\n",
                  X - CellWidth, Y - CellHeight / 2 + 1, Width + 2 * CellWidth,
                  CellHeight - 2,
                  T.Is == Layout::Text::Title ? "#eef2f6" : "#fff3cf");
  OS << formatv("<text x='{0}' y='{1}' fill='{2}'>", X, Y + 4, Colors[T.Is]);
  llvm::printHTMLEscaped(T.Content, OS);
  OS << "</text>\n";
}

std::string trace::drawAsSVG(const Model &M) {
  Layout L = layOut(M);
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << formatv("<svg xmlns='http://www.w3.org/2000/svg' width='{0}' "
                "height='{1}' viewBox='0 0 {0} {1}' font-family='monospace' "
                "font-size='13' xml:space='preserve'>\n"
                "<rect width='{0}' height='{1}' fill='white'/>\n",
                2 * Border + L.Width * CellWidth,
                2 * Border + L.Height * CellHeight);
  for (unsigned Column : L.Lifelines)
    OS << formatv("<path d='M{0} {1}V{2}' stroke='#999'/>\n", getX(Column),
                  getY(Layout::FirstRow - 1), getY(L.Height - 1));
  for (const Layout::Frame &F : L.Frames)
    drawFrame(OS, F);
  for (const Layout::Arrow &A : L.Arrows)
    drawArrow(OS, A);
  for (const Layout::Text &T : L.Texts)
    drawText(OS, T);
  OS << "</svg>\n";
  return Text;
}
