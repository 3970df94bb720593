//===- Correspondence.h - What two files have in common ---------*- C++ -*-===//
#ifndef TS_BINARY_CORRESPONDENCE_H
#define TS_BINARY_CORRESPONDENCE_H

// Two functions are the same if their code is, but for addresses, and if what
// those lead to is the same in turn: functions, constants with their bytes and
// pointers, and variables with their first contents. That is a greatest fixed
// point, so a recursive group is the same as a whole or not at all.

#include "ts/Frontend/ELF/Image.h"
#include "ts/Support/Deadline.h"
#include <array>
#include <set>

namespace ts::binary {
class MatchGraph;

enum Version : unsigned { Old, New };
inline constexpr std::array<Version, 2> BothVersions{Old, New};
template <typename T> using Both = std::array<T, 2>;
/// An address in each file. For a function it is a code pointer.
using Places = Both<uint64_t>;

/// Something that differs itself, rather than by what it refers to.
struct Change {
  enum Kind : uint8_t {
    Code,
    /// The code differs only in the offsets of loads and stores.
    FieldOffsets,
    /// It cannot be told whether the code differs.
    ObscureCode,
    Constant,
    FirstContents,
    /// A reference leads to another variable.
    OtherVariable,
    /// A pointer leads to a variable that may have grown or shrunk.
    Size
  };
  bool isOfFunction() const { return TheKind <= ObscureCode; }
  friend auto operator<=>(const Change &, const Change &) = default;

  Kind TheKind;
  Places At;
};

/// A row of two listings side by side. A side with no text has a gap there.
struct ListingRow {
  Places At = {};
  Both<std::string> Text;
  bool Differs = false;
};

/// Whether both files put the same bytes in the same places, but for what only
/// identifies a build.
bool haveSameImage(const elf::Image &A, const elf::Image &B);

/// The constructors and then the destructors, in order; or nothing, if the
/// files do not have as many.
std::optional<std::vector<Places>>
pairConstructors(Both<const elf::Image *> Files);

class Correspondence {
public:
  /// Functions are paired from \p Roots and by name. What those roots do not
  /// reach is looked at until \p Limit. Two functions with different names are
  /// never the same if \p HasStub accepts one of those.
  Correspondence(Both<const elf::Image *> Files, ArrayRef<Places> Roots,
                 Deadline Limit, std::function<bool(StringRef)> HasStub);
  ~Correspondence();

  /// Functions that were proved equivalent count as the same.
  bool isSame(Places Functions);
  /// Whether that verdict needs such a proof.
  bool restsOnProofs(Places Functions);
  /// What has changed for two functions in a way that no proof would see.
  StringRef findDoubt(Places Functions);
  bool usesVariables(Places Functions);
  void setProved(Places Functions, bool IsProved = true);
  /// The registers after the first in which callers may take their result.
  /// \p HasWideResult tells whether a function is declared to use those.
  std::set<machine::Register>
  findWantedResults(Places Functions, function_ref<bool(Places)> HasWideResult);
  /// Whether the thread-local variables start with the same data.
  bool haveSameThreadLocals() const;
  /// What keeps two functions from being the same: that which they use comes
  /// first.
  std::vector<Change> findChanges(Places Functions);
  std::vector<Change> findDataChanges(Places Objects);
  /// Whether two objects differ in the bytes that are surely theirs.
  bool differInBytes(Places Objects);
  /// As in "parse", "function at 0x1234" or "the text "ready"".
  std::string describe(const Change &What);
  std::vector<ListingRow> list(Places Functions);

  MatchGraph &getGraph() { return *Graph; }

private:
  std::unique_ptr<MatchGraph> Graph;
};
} // namespace ts::binary

#endif // TS_BINARY_CORRESPONDENCE_H
