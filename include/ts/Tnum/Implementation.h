//===- Implementation.h - A user's own operators, in C ----------*- C++ -*-===//
#ifndef TS_TNUM_IMPLEMENTATION_H
#define TS_TNUM_IMPLEMENTATION_H

#include "ts/Frontend/C/Request.h"
#include "ts/Tnum/Lemma.h"

namespace ts::tnum {
struct ImplementationOptions {
  /// Its entry, if any, is the function to check.
  c::CompileOptions Compile;
  /// By our names or the kernel's. With none and no entry or specification,
  /// each `tnum_*` function is taken for what its name says.
  std::vector<std::string> Operators;
  /// A function on plain words, which is the meaning of the one operator.
  std::string Specification;

  bool coversWholeFile() const {
    return Operators.empty() && Compile.Entry.empty() && Specification.empty();
  }
};

/// What was stated about one function of the file.
struct CheckedFunction {
  enum Standing {
    Stated,
    /// It formats text, or it is static and checked as a part of its callers.
    Skipped,
    Unjudged
  };

  std::string Name;
  Standing Is = Stated;
  /// Why nothing was stated.
  std::string Reason;
  /// Its lemmas, as a range of the theory's.
  size_t FirstLemma = 0, NumLemmas = 0;
};

/// Adds to \p T the lemmas that make functions in \p Source sound and, where
/// the best result is known, optimal. Their words have 64 bits, of which the
/// operands use as many as the theory has.
Expected<std::vector<CheckedFunction>>
stateImplementation(Theory &T, const SourceFile &Source,
                    const ImplementationOptions &Options);
} // namespace ts::tnum

#endif // TS_TNUM_IMPLEMENTATION_H
