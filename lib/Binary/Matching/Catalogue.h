//===- Catalogue.h - The functions and the data of one file -----*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_CATALOGUE_H
#define TS_LIB_BINARY_MATCHING_CATALOGUE_H

#include "FileMap.h"
#include "Outline.h"
#include "ts/Support/Deadline.h"

namespace ts::binary {
/// What a reference leads to.
struct Referent {
  enum Kind : uint8_t { Nothing, Import, Function, Constant, Variable };
  Kind Is;
  /// Of a function, its code pointer.
  uint64_t Address;
  /// For a label, its step in that function.
  unsigned Step = 0;
};

struct Piece {
  AddressRange Bytes;
  /// Whether it surely is the first of an object, and the last.
  bool Starts = false, Ends = false;
};

/// What a call may do with registers, through all that it calls.
struct Interface {
  RegisterSet Reads, Writes;
  /// In instructions, with each callee counted for each call, up to a limit.
  uint64_t Size = 0;
  bool TakesStack = false;
};

/// Catalogue.cpp finds what refers to what, and Pieces.cpp the bounds of data.
class Catalogue {
public:
  explicit Catalogue(const elf::Image &File) : Map(File), Code(File) {}

  const Outline &getOutline(uint64_t CodePointer);
  /// Finds the pieces: by all that \p Roots lead to, and then by the rest of
  /// the file until \p Limit. \returns whether there was time for all.
  bool surveyAll(ArrayRef<uint64_t> Roots, Deadline Limit);

  Referent resolve(const Reference &Use);
  /// From \p Address to the next place where an object may start.
  Piece getPiece(uint64_t Address) const;
  /// The bytes just before \p Address, if they may be of the same object.
  AddressRange getPieceBefore(uint64_t Address) const;
  /// What a pointer to \p Address may reach forwards, and what only it can
  /// reach backwards.
  AddressRange getExtent(uint64_t Address) const;
  /// How many characters lie at \p Address before a NUL, if it is constant
  /// text.
  size_t measureText(uint64_t Address) const;
  const Interface &getInterface(uint64_t Callee);
  /// The registers that \p Body reads or passes on as a call has left them.
  RegisterSet findUsedLeftovers(const Outline &Body);
  /// The start-up code of GCC hands a table to a library for transactions,
  /// unless it is empty. It then lies wherever the next section starts, and is
  /// no variable.
  std::optional<uint64_t> findEmptyCloneTable(const Outline &Body);

  FileMap Map;
  Decoder Code;
  /// The variables whose address is used as a pointer.
  std::set<uint64_t> Escaping;
  /// Where an object may start, each with whether one surely does.
  std::map<uint64_t, bool> Boundaries;

private:
  bool mayReturn(uint64_t Callee);
  bool isFunction(const Reference &Use);
  uint64_t findEndOfRows(uint64_t Address, uint64_t End) const;
  bool isOrphan(uint64_t Start) const;
  void visitData(std::vector<Reference> &Work);
  void noteEscape(const Reference &Use);
  void noteBody(const Outline &Body);
  Interface describeOutside(std::optional<uint64_t> Import) const;

  /// Null while it is being made.
  std::map<uint64_t, std::unique_ptr<Outline>> Outlines;
  std::map<uint64_t, Interface> Interfaces;
  unsigned Depth = 0;
  /// Of each address of data that is used as a pointer.
  llvm::DenseMap<uint64_t, bool> IsIndexed;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_CATALOGUE_H
