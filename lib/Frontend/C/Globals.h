//===- Globals.h - What lives for the whole run -----------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_GLOBALS_H
#define TS_LIB_FRONTEND_C_GLOBALS_H

#include "Punning.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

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
/// Visits those that are no lists. What they leave out is zero. Each list for a
/// union goes to \p VisitUnion, if that is given.
void forEachInitializedPart(
    Unit &U, InitializedPart Whole,
    function_ref<void(const InitializedPart &)> Visit,
    function_ref<void(const InitializedPart &)> VisitUnion = {});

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

  bool isAddressTaken(const clang::VarDecl &Variable) const {
    return AddressIsTaken.contains(&Variable);
  }
  /// Whether \p Declared is not what it is where it is defined.
  bool isMisdeclared(const clang::VarDecl &Declared);
  /// A function that no run from \p Entry calls, and that writes \p Volatile,
  /// as the handler of an interrupt would; or null.
  const clang::FunctionDecl *findHandler(const clang::FunctionDecl &Entry,
                                         const clang::VarDecl &Volatile);

  /// Valid as long as this is.
  ArrayRef<Cell> getCells(const clang::VarDecl &Variable);
  Object *getObject(const clang::VarDecl &Variable);
  /// \p E is a string literal, or `__func__` or the like. If \p IsMerged, the
  /// object serves all such literals with its bytes.
  Object *getLiteral(Unit &U, const clang::Expr *E, bool IsMerged = false);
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

  std::vector<Object *> ConstantLiterals;

  // What findAddressesTaken() has seen.
  Punning Puns;
  /// The variables that no file defines, and to which a pointer may lead.
  llvm::SetVector<const clang::VarDecl *> Devices;
  llvm::StringSet<> NamedFunctions;
  /// The calls of `strerror` whose text is not just read by the library.
  int NumKeptMessages = 0;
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
  /// By the file and the place where each is spelt, and its bytes.
  std::map<std::tuple<const Unit *, clang::SourceLocation, std::string>,
           Object *>
      Literals;
  std::optional<
      llvm::DenseMap<const clang::VarDecl *, const clang::FunctionDecl *>>
      Handlers;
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
