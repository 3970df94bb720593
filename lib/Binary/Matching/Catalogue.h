//===- Catalogue.h - The functions and the data of one file -----*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_CATALOGUE_H
#define TS_LIB_BINARY_MATCHING_CATALOGUE_H

// A stripped file does not say where an object ends. Its data is cut into
// pieces at each address that something refers to, and an object is taken to
// run on through those until one that surely starts another.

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
  /// The bytes just before \p Address, if no pointer leads to their start, so
  /// that only one into the middle of their object can reach them.
  AddressRange getPrequel(uint64_t Address) const;
  /// All that a pointer to \p Address may be used to reach.
  AddressRange getExtent(uint64_t Address) const;
  /// How many characters lie at \p Address before a NUL, if it is constant
  /// text.
  size_t measureText(uint64_t Address) const;
  const Interface &getInterface(uint64_t Callee);

  FileMap Map;
  Decoder Code;
  /// The variables whose address is used as a pointer.
  std::set<uint64_t> Escaping;

private:
  bool mayReturn(uint64_t Callee);
  bool isFunction(const Reference &Use);
  uint64_t findEndOfRows(uint64_t Address, uint64_t End) const;
  void visitData(std::vector<Reference> &Work) const;
  Interface describeOutside(std::optional<uint64_t> Import) const;

  /// Null while it is being made.
  std::map<uint64_t, std::unique_ptr<Outline>> Outlines;
  std::map<uint64_t, Interface> Interfaces;
  unsigned Depth = 0;
  /// Each with whether it is sure.
  std::map<uint64_t, bool> Boundaries;
  /// Of each address of data that is used as a pointer.
  llvm::DenseMap<uint64_t, bool> IsIndexed;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_CATALOGUE_H
