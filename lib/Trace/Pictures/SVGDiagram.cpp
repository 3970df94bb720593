//===- SVGDiagram.cpp - A sequence diagram as SVG -------------------------===//

#include "Pictures/Layout.h"
#include "ts/Support/Text.h"
#include "ts/Trace/Diagram.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace ts;
using namespace ts::trace;
using llvm::formatv;

static constexpr int CellWidth = 8, CellHeight = 18, Border = 12;
static constexpr int HeadLength = 9, HeadSpread = 4;

static constexpr const char *ReadColor = "#1a7f37", *MisfitColor = "#d1242f";

namespace {
/// A line of text below the diagram.
struct Caption {
  const char *Color;
  std::string Text;
};
} // namespace

/// The colour of an action, or null for the usual one.
using Palette = function_ref<const char *(const Action *)>;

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
    OS << formatv("<path d='M{0} {1}H{2}' stroke='currentColor'/>\n", X, Y,
                  getX(To));
    drawHead(OS, getX(To), Y, To > A.From);
  }
  if (!A.Returns)
    return;
  OS << formatv(
      "<path d='M{0} {1}H{2}v{3}H{0}' fill='none' stroke='currentColor'/>\n", X,
      Y, getX(A.From + Layout::TurnWidth), CellHeight);
  drawHead(OS, X, Y + CellHeight, false);
}

static void drawText(raw_ostream &OS, const Layout::Text &T,
                     const char *Color) {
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
  OS << formatv("<text x='{0}' y='{1}' fill='{2}'>", X, Y + 4,
                Color ? Color : Colors[T.Is]);
  llvm::printHTMLEscaped(T.Content, OS);
  OS << "</text>\n";
}

static std::string draw(const Model &M, Palette GetColor,
                        ArrayRef<Caption> Captions) {
  Layout L = layOut(M);
  for (const Caption &Line : Captions)
    L.Width = std::max<unsigned>(L.Width, Line.Text.size());
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << formatv("<svg xmlns='http://www.w3.org/2000/svg' width='{0}' "
                "height='{1}' viewBox='0 0 {0} {1}' font-family='monospace' "
                "font-size='13' xml:space='preserve'>\n"
                "<rect width='{0}' height='{1}' fill='white'/>\n",
                2 * Border + L.Width * CellWidth,
                2 * Border + (L.Height + Captions.size()) * CellHeight);
  for (unsigned Column : L.Lifelines)
    OS << formatv("<path d='M{0} {1}V{2}' stroke='#999'/>\n", getX(Column),
                  getY(Layout::FirstRow - 1), getY(L.Height - 1));
  for (const Layout::Frame &F : L.Frames)
    drawFrame(OS, F);
  for (const Layout::Arrow &A : L.Arrows) {
    const char *Color = GetColor(A.Of);
    OS << formatv("<g color='{0}' fill='{0}' stroke-width='{1}'>\n",
                  Color ? Color : "black", Color ? 2 : 1);
    drawArrow(OS, A);
    OS << "</g>\n";
  }
  for (const Layout::Text &T : L.Texts)
    drawText(OS, T, T.Of ? GetColor(T.Of) : nullptr);
  for (auto [Index, Line] : llvm::enumerate(Captions))
    drawText(OS,
             {Layout::Text::Message, 0, static_cast<unsigned>(L.Height + Index),
              Line.Text, 0},
             Line.Color);
  OS << "</svg>\n";
  return Text;
}

std::string trace::drawAsSVG(const Model &M) {
  return draw(M, [](const Action *) -> const char * { return nullptr; }, {});
}

std::string trace::drawAnalysisAsSVG(const Model &M, const MultiTrace &Trace,
                                     const Analysis &Result) {
  std::vector<Caption> Captions{
      {ReadColor,
       formatv("{0}: read {1} of {2}", getName(Result.Result),
               Result.Order.size(), countOf(Trace.Events.size(), "event"))}};
  ArrayRef<const Action *> Places;
  if (!Result.Misfits.empty()) {
    unsigned Index = Result.Misfits.front().Event;
    Places = Result.Misfits.front().Places;
    Captions.push_back(
        {MisfitColor,
         printable(
             formatv("{0}:{1}: {2} does not fit", Trace.getFile(Index).Name,
                     Trace.Events[Index].Loc.Line, quote(Trace.spell(M, Index)))
                 .str())});
  }
  auto GetColor = [&](const Action *A) -> const char * {
    auto HasEnd = [&](function_ref<bool(const Action *)> Is) {
      return Is(A) || llvm::any_of(A->Deliveries, Is);
    };
    if (HasEnd(
            [&](const Action *End) { return llvm::is_contained(Places, End); }))
      return MisfitColor;
    return HasEnd([&](const Action *End) { return Result.Read.contains(End); })
               ? ReadColor
               : nullptr;
  };
  return draw(M, GetColor, Captions);
}
