//===- AddressSpace.h - A file's memory, as the model has it ----*- C++ -*-===//
#ifndef TS_LIB_BINARY_ADDRESSSPACE_H
#define TS_LIB_BINARY_ADDRESSSPACE_H

// Two programs are compared as if they had been linked again: the old one keeps
// its layout, and each function, constant and variable of the new one goes
// where its counterpart is. What has none stays in a home of its own. Pointers
// are then equal just if they point to the same offset in corresponding
// objects, wherever a run puts them and whatever it computes from them.

#include "Fact.h"
#include "Matching/MatchGraph.h"
#include "ts/Binary/Binary.h"

namespace ts::binary {
class AddressSpace {
public:
  /// \p First is that of the old program, if this is the new one.
  AddressSpace(const Input &Source, const Options &Opts, const Layout &Plan,
               AddressSpace *First);

  bool isRelinked() const { return Graph; }
  /// These two need a program that is relinked. The first places what the
  /// function refers to.
  const Outline &enter(uint64_t CodePointer);
  /// Nothing if the objects that it may reach do not stay together.
  std::optional<uint64_t> place(const Reference &Use,
                                ArrayRef<uint64_t> Reaches = {});
  std::optional<uint64_t> place(const Outline::Definition &Pointer);
  /// All the pointers that \p Address in the file has become so far.
  ArrayRef<uint64_t> getPlaces(uint64_t Address) const;
  /// The model knows an import by its name alone.
  void checkVersion(StringRef Import);
  /// Maps data of the C library.
  void addConstant(uint64_t Address, std::string Bytes);

  /// Reading a pointer places what it points to.
  uint8_t readByte(uint64_t Address);
  uint64_t readNumber(uint64_t Address, unsigned Bytes);
  /// The text at \p Address, if it is read-only up to its NUL.
  std::optional<std::string> readString(uint64_t Address);
  /// The code pointer in the file for a pointer to code.
  uint64_t findCode(uint64_t Pointer) const;
  /// The import that \p Address is, if that may be missing.
  const elf::Import *findWeak(uint64_t Address) const;
  /// The same for the word at \p Slot.
  const elf::Import *findWeakIn(uint64_t Slot);
  /// Where a variable of the C library is, even if the file does not name it.
  uint64_t findImportedVariable(StringRef Name) const;
  /// Those of \p Bytes that lie outside the file and what the model adds; and
  /// whether all do.
  AddressRanges findDevices(AddressRange Bytes) const;
  bool isDevice(AddressRange Bytes) const;
  /// Whether the model has something of its own at \p Address, which a number
  /// in this program cannot mean.
  bool isBorrowed(uint64_t Address) const;
  /// The bits of the constants around \p Address, and the bytes of such bits.
  origin::Set findConstants(uint64_t Address) const;
  AddressRanges getConstants(origin::Set From) const;

  const elf::Image &File;
  const Layout &Plan;
  const Version Own;
  MatchGraph *const Graph;

  AddressRanges ReadOnly, Writable, Unresolved, Volatile;
  /// The part of read-only memory that is not divided into constants.
  AddressRanges Undivided;
  /// The variables that were placed and start otherwise in the other file.
  AddressRanges Changed;
  /// What starts otherwise just before a variable, and may be a part of it.
  AddressRanges ChangedBefore;
  /// By the pointers that were placed and have one.
  std::map<uint64_t, Margin> Margins;
  std::set<std::string> Unsound;
  std::map<uint64_t, Pointee> Pointees;
  /// Why a variable that was placed may be matched wrongly; or empty.
  std::string Doubt;
  /// Counts the changes to read-only memory.
  unsigned Revision = 0;

private:
  /// Bytes of the model that come from elsewhere.
  struct Overlay {
    uint64_t End;
    /// Their address in the file, unless they are given.
    uint64_t Source = 0;
    std::optional<std::string> Bytes;
    /// Whether pointers in them stay as they are.
    bool IsVerbatim = false;
  };

  uint64_t getHome(uint64_t Address) const {
    return Address + Plan.Shifts[Own];
  }
  uint64_t placeImport(uint64_t Address);
  uint64_t placeFunction(uint64_t CodePointer);
  uint64_t placeConstant(const Reference &Use, ArrayRef<uint64_t> Reaches);
  std::optional<uint64_t> placeVariable(const Reference &Use,
                                        ArrayRef<uint64_t> Reaches);
  void noteVariable(const Reference &Use, uint64_t Placed);
  std::optional<uint64_t> findPartner(Referent What,
                                      function_ref<bool(uint64_t)> Accepts);
  void map(uint64_t Start, Overlay Contents, bool IsConstant);
  const std::pair<const uint64_t, Overlay> *findOverlay(uint64_t Address) const;
  std::optional<uint64_t> findSource(uint64_t Address) const;
  Catalogue &getCatalogue() const { return Graph->Files[Own]; }

  AddressSpace *First;
  std::set<const Outline *> Entered;
  std::map<uint64_t, Overlay> Overlays;
  uint64_t LongestOverlay = 0;
  std::vector<AddressRange> Constants;
  /// By the address in the file.
  std::map<uint64_t, SmallVector<uint64_t, 1>> PlacesOf;
  std::map<uint64_t, uint64_t> Functions;
  /// The tables that have been placed: their end, and what was added to them.
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> Tables;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_ADDRESSSPACE_H
