//===- Unit.h - Lowering a file's types and declarations --------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_UNIT_H
#define TS_LIB_FRONTEND_C_UNIT_H

#include "ts/Frontend/C/Request.h"
#include "ts/Support/Diagnostics.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/StringSet.h"
#include <deque>
#include <map>

namespace ts::c {
/// An object is split into leaves, one for each integer member. A member that
/// lies within arrays is one array, whose index runs through all their
/// dimensions.
struct Leaf {
  /// As in ".head"; empty for a plain integer or array.
  std::string Path;
  Type Element;
  /// Zero if it is no array.
  uint64_t Length = 0;
};
using Layout = std::vector<Leaf>;

/// Where a leaf is kept; or, for a constant, its value.
struct Cell {
  Slot *Home = nullptr;
  Type Ty;
  BigInt Fixed;
};
using Cells = SmallVector<Cell, 1>;

/// A definition is lowered once for each way in which it is called.
struct Instance {
  const clang::FunctionDecl *Definition;
  /// If so, nothing in it fails, and it has no contract.
  bool IsUnchecked = false;
};

Diagnostic describe(Severity Level, const SourceFile &Source,
                    const clang::SourceManager &Files,
                    clang::SourceLocation Where, const Twine &Message);
/// Whether \p T is `const char *`, or the like.
bool isMessageType(clang::QualType T);
BigInt toBigInt(const llvm::APSInt &Number);
inline bool isSigned(clang::QualType T) {
  return T->isSignedIntegerOrEnumerationType();
}

/// After an error lowering goes on with made-up values, and the module is
/// dropped.
class Unit {
public:
  Unit(clang::ASTContext &AST, const SourceFile &Source, Dialect Rules,
       bool KeepsEffects)
      : AST(AST), Rules(Rules), KeepsEffects(KeepsEffects), Source(Source),
        M(std::make_unique<Module>(Source.getName())) {}
  Expected<std::unique_ptr<Module>> lower(const CompileOptions &Options);

  void error(clang::SourceLocation Where, const Twine &Message);
  void unsupported(clang::SourceLocation Where, const Twine &Feature) {
    error(Where, Feature + " are not supported");
  }
  bool hasFailed() const { return !Problems.empty(); }
  /// The token at \p Where. Code from a macro is placed where that is used.
  SourceLoc locate(clang::SourceLocation Where);

  /// The feature that keeps \p T from being lowered, in the plural; or nothing.
  StringRef findObstacle(clang::QualType T, bool IsInArray = false) const;
  /// Whether \p D may be another name for something that the file defines.
  bool isAlias(const clang::NamedDecl &D) const;
  /// Empty for void, and for a type with an obstacle.
  const Layout &getLayout(clang::QualType T);
  /// The leaves of \p Field, as a position and a count among its struct's.
  std::pair<size_t, size_t> getLeavesOf(const clang::FieldDecl *Field);
  Type getIntegerType(clang::QualType T) const;
  Type getIndexType() const {
    return Rules.Int.isInt() ? Rules.Int : Type::getBits(32);
  }
  Type getType(const Leaf &L) const {
    return L.Length ? Type::getArray(getIndexType(), L.Element) : L.Element;
  }

  Module &getModule() { return *M; }
  Cells getGlobal(const clang::VarDecl *Variable);
  /// Also has the definition lowered, later.
  Function *getFunction(const Instance &Called);
  /// Whether \p Parameter holds a message that is kept: a string, which is
  /// only ever passed on.
  bool holdsMessage(const clang::ParmVarDecl *Parameter) const;
  Object *getLiteral(const clang::StringLiteral *Text);
  /// What stands for `stdout` or `stderr`.
  Object *getStream(StringRef Name);

  clang::ASTContext &AST;
  const Dialect Rules;
  const bool KeepsEffects;

private:
  using Contents = std::vector<std::pair<uint64_t, BigInt>>;
  void readInitializer(const clang::Expr *Init, uint64_t Index,
                       MutableArrayRef<Contents> Leaves);
  Function *createFunction(const Instance &Called);
  void addUnusedGlobals();
  void inspectLinkage(const clang::NamedDecl &D);

  const SourceFile &Source;
  std::unique_ptr<Module> M;
  std::vector<Diagnostic> Problems;
  std::map<const clang::Type *, Layout> Layouts;
  llvm::DenseMap<const clang::Decl *, Cells> Globals;
  std::map<std::pair<const clang::FunctionDecl *, bool>, Function *> Functions;
  llvm::StringMap<Object *> Literals;
  llvm::DenseMap<clang::FileID, std::optional<uint16_t>> FileNumbers;
  /// The names that the linker may give to something else in the file.
  llvm::StringSet<> Aliases;
  /// Grows while an element is being lowered, which must not move.
  std::deque<Instance> Worklist;
};
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_UNIT_H
