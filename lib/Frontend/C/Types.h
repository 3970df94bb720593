//===- Types.h - What C's types become --------------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_TYPES_H
#define TS_LIB_FRONTEND_C_TYPES_H

#include "ts/Frontend/CFamily/Dialect.h"
#include "ts/IR/Module.h"
#include "clang/AST/ASTContext.h"
#include <map>

namespace ts::c {
/// A value is split into leaves, one for each scalar member. A member that lies
/// within arrays is one array, whose index runs through all their dimensions.
struct Leaf {
  /// As in ".head"; empty for a plain scalar or array.
  std::string Path;
  Type Element;
  /// Zero if it is no array.
  uint64_t Length = 0;
};
using Layout = std::vector<Leaf>;

inline bool isSigned(clang::QualType T) {
  return T.getAtomicUnqualifiedType()->isSignedIntegerOrEnumerationType();
}
inline bool isFloat(clang::QualType T) {
  return T.getAtomicUnqualifiedType()->isRealFloatingType();
}
/// Whether \p T is `const char *`, or the like.
bool isMessageType(clang::QualType T);
bool holdsPointers(clang::QualType T);
bool holdsBooleans(clang::QualType T);

/// The types of one file.
class TypeTable {
public:
  TypeTable(clang::ASTContext &AST, const Dialect &Rules, bool HasMemory)
      : AST(AST), Rules(Rules), HasMemory(HasMemory) {}

  /// The feature that keeps \p T from being lowered, in the plural; or nothing.
  StringRef findObstacle(clang::QualType T) { return describe(T).Obstacle; }
  /// Whether an object of this type can be kept in slots. A value of any other
  /// type, such as a union, is one leaf: a pointer to where it lies.
  bool isFlat(clang::QualType T) { return describe(T).IsFlat; }
  /// Empty for void, and for a type with an obstacle.
  const Layout &getLayout(clang::QualType T) { return describe(T).Leaves; }
  /// The leaves of \p Field, as a position and a count among its struct's.
  std::pair<size_t, size_t> getLeavesOf(const clang::FieldDecl *Field);

  Type getIntegerType(clang::QualType T) const;
  Type getIndexType() const {
    return Rules.Int.isInt() ? Rules.Int : Type::getBits(32);
  }
  Type getType(const Leaf &L) const {
    return L.Length ? Type::getArray(getIndexType(), L.Element) : L.Element;
  }

  /// These three are as Clang lays them out. \p T has no variable length.
  uint64_t getSize(clang::QualType T) const;
  uint64_t getAlignment(clang::QualType T) const {
    return AST.getTypeAlignInChars(T).getQuantity();
  }
  uint64_t getBitOffset(const clang::FieldDecl *Field) const {
    return AST.getFieldOffset(Field);
  }
  /// Types of two files have one such text if they hold the same kinds of value
  /// at the same places.
  std::string spellLayout(clang::QualType T) const;
  /// Likewise, if a call passes and receives them in the same way.
  std::string spellSignature(clang::QualType Result,
                             ArrayRef<clang::QualType> Parameters) const;

private:
  struct Description {
    StringRef Obstacle;
    bool IsFlat = true;
    Layout Leaves;
  };
  const Description &describe(clang::QualType T);
  Description describeArray(const clang::ArrayType &Array);
  Description describeFloat(clang::QualType T) const;
  Description describeRecord(const clang::RecordDecl &Record);
  /// Of a type that only memory can hold, on account of \p Feature.
  Description keepInMemory(StringRef Feature) const;

  clang::ASTContext &AST;
  const Dialect &Rules;
  const bool HasMemory;
  std::map<const clang::Type *, Description> Known;
  llvm::DenseMap<const clang::FieldDecl *, size_t> FirstLeaves;
};
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_TYPES_H
