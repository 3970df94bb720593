//===- Globals.h - What lives for the whole run -----------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_GLOBALS_H
#define TS_LIB_FRONTEND_C_GLOBALS_H

#include "Unit.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace ts::c {
/// Where a leaf is kept; or, for a constant, its value.
struct Cell {
  Slot *Home = nullptr;
  Type Ty;
  BigInt Fixed;
};
using Cells = SmallVector<Cell, 1>;

/// A part of an object that an initialiser gives a value.
struct InitializedPart {
  const clang::Expr *Init;
  clang::QualType T;
  uint64_t BitOffset;
  /// Zero, unless it is a bit-field.
  unsigned BitWidth = 0;
};
/// Visits those that are no lists. What they leave out is zero.
void forEachInitializedPart(Unit &U, InitializedPart Whole,
                            function_ref<void(const InitializedPart &)> Visit);

/// The size of the largest struct that is assigned member by member.
inline constexpr uint64_t MaxAssignedByMember = 256;

class GlobalTable {
public:
  explicit GlobalTable(Linker &Whole) : Whole(Whole) {}

  /// Looks through \p Root and all that it names. This must come before any of
  /// that is lowered.
  void findAddressesTaken(const clang::Decl &Root);
  /// Whether \p Variable, which may be a local, is an object and not slots.
  bool isInMemory(const clang::VarDecl &Variable);

  /// Valid as long as this is.
  ArrayRef<Cell> getCells(const clang::VarDecl &Variable);
  Object *getObject(const clang::VarDecl &Variable);
  Object *getLiteral(const clang::StringLiteral *Text);
  /// What stands for `stdout` or `stderr` as a message.
  Object *getStream(StringRef Name);
  /// Adds those of \p U that can be lowered, though no code has asked for them.
  void addUnused(Unit &U);
  /// Makes objects of those that the caller, or the other side of a comparison,
  /// has in memory. This must come before any function is lowered.
  void addShared(Unit &U);
  /// The slots that \p Variable has so far.
  SmallVector<Slot *> findSlots(const clang::VarDecl &Variable);

  /// What no file defines, and so others may write.
  std::vector<Slot *> UndefinedSlots;
  std::vector<std::pair<Object *, const clang::VarDecl *>> UndefinedObjects;
  /// Whether a variable that is an object may hold a pointer.
  bool MayHoldPointers = false;
  /// Whether one starts with a pointer that is a mere number, and not null.
  bool HasConstantAddresses = false;

  // What findAddressesTaken() has seen.
  /// The variables that no file defines, and to which a pointer may lead.
  llvm::SetVector<const clang::VarDecl *> Devices;
  bool TurnsPointersToIntegers = false, GetsPointersFromOutside = false,
       HasExitHandlers = false, NamesVolatiles = false;

private:
  using Contents = std::vector<std::pair<uint64_t, BigInt>>;
  void readInitializer(Unit &U, const clang::Expr *Init, uint64_t Index,
                       MutableArrayRef<Contents> Leaves);
  Object *createObject(Unit &U, const Twine &Name, clang::QualType T);
  void initialize(Unit &U, Object &O, clang::QualType T,
                  const clang::Expr *Init);
  void noteDealingsWithOutside(const clang::Stmt *S);
  Object *getBase(Unit &U, const clang::APValue &Address);

  Linker &Whole;
  llvm::DenseSet<const clang::Decl *> Scanned, AddressIsTaken;
  llvm::DenseMap<const clang::VarDecl *, bool> HoldsPointers;
  std::map<const clang::VarDecl *, Cells> Slots;
  /// By declaration, or by compound literal.
  llvm::DenseMap<const void *, Object *> Objects;
  llvm::StringMap<Object *> Literals;
};

bool holdsVolatile(clang::QualType T);
bool isDefined(const clang::VarDecl &Variable);
/// That of its object, or the stem of its slots'.
std::string nameVariable(const clang::VarDecl &Variable);
/// The variable that \p E is, or is a member or an element of; or null, if a
/// pointer leads there.
const clang::VarDecl *findRootVariable(const clang::Expr *E);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_GLOBALS_H
