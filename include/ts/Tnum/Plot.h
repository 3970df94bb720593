//===- Plot.h - The map of an operator's precision --------------*- C++ -*-===//
#ifndef TS_TNUM_PLOT_H
#define TS_TNUM_PLOT_H

#include "ts/Tnum/Precision.h"

namespace ts::tnum {
/// Draws the map that \p Report has kept as SVG, with a cell for each pair and
/// a legend that counts them.
void printPlot(const PrecisionReport &Report, raw_ostream &OS);
} // namespace ts::tnum

#endif // TS_TNUM_PLOT_H
