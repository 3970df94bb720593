//===- Fields.h - Input, by the names that it is read into ------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_CONDITIONS_FIELDS_H
#define TS_LIB_EQUIV_CONDITIONS_FIELDS_H

#include "Testing/Runner.h"

namespace ts::equiv {
/// \p Condition, for people to read: each answer that the original stores in a
/// field on the run \p Given is replaced by that. See Options::FindField.
Term nameFields(Pair &P, Scenario Given, Term Condition);
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_CONDITIONS_FIELDS_H
