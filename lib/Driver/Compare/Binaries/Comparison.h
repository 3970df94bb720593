//===- Comparison.h - One function of two files -----------------*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_BINARIES_COMPARISON_H
#define TS_LIB_DRIVER_COMPARE_BINARIES_COMPARISON_H

#include "Witness.h"

namespace ts {
class BinaryComparison {
public:
  struct Request {
    binary::Places Entry;
    /// A program and a function have different observers. A callee has all of
    /// a caller's, whatever the flags say, so that any caller may use its
    /// proof.
    enum { Program, Place, Function, Callee } Is = Function;
    Deadline Limit;
    equiv::Supervisor *Guide = nullptr;
  };

  BinaryComparison(const CompareOptions &Options, Executables &Both)
      : Options(Options), Both(Both) {}

  /// Pairs the functions of the files, unless those are the same as a whole or
  /// are to be matched by address and nobody \p NeedsData compared.
  void match(ArrayRef<binary::Places> Roots, Deadline Limit,
             bool NeedsData = false);
  /// The verdict, if it needs no proof.
  std::optional<equiv::Result> decideAtOnce(const Request &Asked);
  Expected<equiv::Result> decide(const Request &Asked);
  /// The same, after the functions that it calls and the constructors.
  Expected<equiv::Result> decideFromTheBottom(Request Asked);
  /// The changes in the constructors, of which there may be none to name if the
  /// files do not have as many. Nothing if they are equivalent.
  std::optional<std::vector<binary::Change>> findConstructorChanges();
  static void doubtConstructors(equiv::Result &Found);

  /// Told of each warning once, and of where the work is.
  std::function<void(StringRef)> OnWarning, OnProgress;
  std::unique_ptr<binary::Correspondence> Matched;

private:
  struct Attempt {
    equiv::Result Found;
    Doubt Doubted;
    bool HasSummaries = false;

    bool is(equiv::Verdict V) const { return Found.Answer == V; }
    bool showsDifference() const {
      return Found.Difference && Doubted.Reason.empty();
    }
  };

  bool isByAddress() const {
    return !Both.Model.Observed.empty() || !CanRelink;
  }
  /// Whether it is declared to return more than the first register holds.
  bool hasWideResult(binary::Places Functions);
  binary::Options chooseModel(const Request &Asked);
  Expected<Attempt> attempt(const Request &Asked, binary::Purpose For,
                            double Share, const equiv::Example *Hint = nullptr);
  Expected<Attempt> proveInlined(const Request &Asked, double Share);
  Expected<Attempt> tryToProve(const Request &Asked);
  Expected<Attempt> tryEverything(const Request &Asked);
  /// A proof lets its callers take the two for the same.
  equiv::Verdict decideCallee(binary::Places Functions, Deadline Limit);

  const CompareOptions &Options;
  Executables &Both;
  const bool CanRelink = binary::Layout::apart(Both.getFiles()).has_value();
  const bool IsOneImage = binary::haveSameImage(Both.Files[equiv::Original],
                                                Both.Files[equiv::Patched]);
  /// Unknown while one is being decided.
  std::map<binary::Places, equiv::Verdict> Callees;
  std::set<std::string> Warned;
};
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_BINARIES_COMPARISON_H
