//===- Plot.cpp - The map of an operator's precision ----------------------===//

#include "ts/Tnum/Plot.h"
#include "ts/Support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace ts;
using namespace ts::tnum;
using llvm::formatv;

// In pixels. The size is a multiple of each possible side, so cells are whole.
static constexpr unsigned Size = 729, Left = 96, Top = 96, LegendWidth = 250,
                          Border = 24;

static StringRef colorOf(uint8_t Grade) {
  // Losses darken as they grow, so the map also reads without colour.
  static constexpr StringRef Colors[] = {"#c51b8a", "#8fb8dc", "#e9f0f7",
                                         "#f08a24", "#cf3a1e", "#8f1020",
                                         "#5c0a24", "#33061c", "#000000"};
  static_assert(std::size(Colors) == PrecisionMap::Optimal + MaxMapWidth + 1);
  return Colors[Grade];
}

static std::string nameOf(uint8_t Grade) {
  static constexpr const char *Names[] = {"unsound", "exact",
                                          "optimal, inexact"};
  return Grade <= PrecisionMap::Optimal
             ? Names[Grade]
             : countOf(Grade - PrecisionMap::Optimal, "bit") + " lost";
}

static void printText(raw_ostream &OS, double X, double Y, StringRef Attributes,
                      const Twine &Text) {
  OS << formatv("<text x='{0:f1}' y='{1:f1}' {2}>{3}</text>\n", X, Y,
                Attributes, Text);
}

/// One path, with a rectangle for each run of cells in a row.
static void printCells(const PrecisionMap &Map, uint8_t Grade,
                       raw_ostream &OS) {
  OS << "<path fill='" << colorOf(Grade) << "' d='";
  for (unsigned Row = 0; Row < Map.Side; ++Row) {
    const uint8_t *First = &Map.Grades[Row * Map.Side],
                  *Last = First + Map.Side;
    for (const uint8_t *Run = First;
         (Run = std::find(Run, Last, Grade)) != Last;) {
      const uint8_t *End = std::find_if(
          Run, Last, [&](uint8_t Other) { return Other != Grade; });
      OS << formatv("M{0} {1}h{2}v1h-{2}z", Run - First, Row, End - Run);
      Run = End;
    }
  }
  OS << "'/>\n";
}

/// Labels the blocks that share their two leading trits.
static void printAxes(unsigned Width, raw_ostream &OS) {
  std::vector<Tnum> Prefixes = listTnums(std::min(Width, 2U));
  double Block = static_cast<double>(Size) / Prefixes.size();
  for (auto [Index, Prefix] : llvm::enumerate(Prefixes)) {
    std::string Label =
        toString(Prefix) + std::string(Width - Prefix.getWidth(), '.');
    double Start = Index * Block, Middle = Start + Block / 2;
    printText(OS, Left + Middle, Top - 8,
              "font-family='monospace' text-anchor='middle'", Label);
    printText(OS, Left - 8, Top + Middle + 5,
              "font-family='monospace' text-anchor='end'", Label);
    OS << formatv("<path stroke='#555' stroke-opacity='0.4' d='M{0:f0} "
                  "{1}v{4}M{2} {3:f0}h{4}'/>\n",
                  Left + Start, Top, Left, Top + Start, Size);
  }
  OS << formatv("<rect x='{0}' y='{1}' width='{2}' height='{2}' fill='none' "
                "stroke='#555'/>\n",
                Left, Top, Size);
  printText(OS, Left + Size / 2.0, Top - 32, "text-anchor='middle'",
            "right operand");
  printText(OS, -(Top + Size / 2.0), Border,
            "text-anchor='middle' transform='rotate(-90)'", "left operand");
}

void tnum::printPlot(const PrecisionReport &Report, raw_ostream &OS) {
  const PrecisionMap &Map = Report.Map;
  std::map<uint8_t, uint64_t> Counts;
  for (uint8_t Grade : Map.Grades)
    ++Counts[Grade];
  std::string Title =
      formatv("{0}{1} on all {2:N} pairs of {3}-bit tnums",
              Report.Options.Subject == Operator::Mul ? "mul, by " : "",
              Map.Name + (Report.Options.Subject == Operator::Mul ? "," : ""),
              Report.Inputs, Report.Options.Width);

  unsigned Right = Left + Size + LegendWidth + Border;
  OS << formatv(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' "
      "viewBox='0 0 {0} {1}' font-family='sans-serif' font-size='14'>\n"
      "<title>{2}</title>\n<rect width='{0}' height='{1}' fill='#fff'/>\n",
      Right, Top + Size + Border, Title);
  printText(OS, Left, 32, "font-size='20' font-weight='bold'", Title);
  OS << formatv("<g transform='translate({0} {1}) scale({2})' "
                "shape-rendering='crispEdges'>\n",
                Left, Top, Size / Map.Side);
  for (auto [Grade, Count] : Counts)
    printCells(Map, Grade, OS);
  OS << "</g>\n";
  printAxes(Report.Options.Width, OS);

  unsigned X = Left + Size + Border, Y = Top;
  for (auto [Grade, Count] : Counts) {
    OS << formatv("<rect x='{0}' y='{1}' width='18' height='18' fill='{2}' "
                  "stroke='#555'/>\n",
                  X, Y, colorOf(Grade));
    printText(OS, X + 28, Y + 14, "text-anchor='start'", nameOf(Grade));
    printText(OS, Right - Border, Y + 14, "text-anchor='end'",
              formatv("{0:N}", Count));
    Y += 28;
  }
  OS << "</svg>\n";
}
