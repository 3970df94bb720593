//===- Printing.h - Results as text and as JSON -----------------*- C++ -*-===//
#ifndef TS_TNUM_PRINTING_H
#define TS_TNUM_PRINTING_H

#include "ts/Tnum/Calculator.h"
#include "ts/Tnum/Implementation.h"
#include "ts/Tnum/Margin.h"
#include "ts/Tnum/Precision.h"

namespace ts::tnum {
void printText(const Calculation &C, raw_ostream &OS);
void printText(const Lemma &L, const Outcome &Result, raw_ostream &OS);
/// The last line of a proof.
void printSummary(const Theory &T, ArrayRef<Outcome> Outcomes, raw_ostream &OS);
/// A row for each function, and then each lemma that was refuted or left open.
void printFunctionTable(const Theory &T, ArrayRef<CheckedFunction> Functions,
                        ArrayRef<Outcome> Outcomes, raw_ostream &OS);
void printText(const MarginReport &Report, raw_ostream &OS);
void printText(const PrecisionReport &Report, raw_ostream &OS);

// Each writes one line. A number that may exceed 2^53 is a decimal string.
void printJSON(const Calculation &C, raw_ostream &OS);
void printJSON(const Theory &T, const Lemma &L, const Outcome &Result,
               raw_ostream &OS);
/// Of a function that has no lemma.
void printJSON(const CheckedFunction &F, raw_ostream &OS);
void printJSON(const MarginReport &Report, raw_ostream &OS);
void printJSON(const PrecisionReport &Report, raw_ostream &OS);
} // namespace ts::tnum

#endif // TS_TNUM_PRINTING_H
