//===- Linker.h - Files of C as one module ----------------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_C_LINKER_H
#define TS_LIB_FRONTEND_C_LINKER_H

#include "Globals.h"
#include "Liberties.h"
#include "ts/Frontend/C/Request.h"
#include <deque>

namespace ts::c {
/// A definition is lowered once for each way in which it is called.
struct Instance {
  const clang::FunctionDecl *Definition;
  /// If so, nothing in it fails, and it has no contract.
  bool IsUnchecked = false;
  /// If so, it is what a run starts with, and assumes its preconditions.
  bool IsFirst = false;
  /// If so, a clause calls it, and it must be shown to return.
  bool MustEnd = false;

  auto operator<=>(const Instance &) const = default;
};

/// The files that a program is made of.
struct FileSet {
  std::vector<ParsedFile> Linked;
  /// The models of the C library, if they may define \p Name.
  function_ref<std::optional<ParsedFile>(StringRef Name)> FindLibrary;
  /// The file, among those that were named beside this one but not linked, that
  /// defines the function \p Name; or nothing.
  function_ref<std::string(StringRef Name)> FindUnlinked;
};

/// Lowers what the entries can reach. Without memory, whatever needs some is an
/// error; so a program that needs none pays nothing for it.
class Linker {
public:
  Linker(const FileSet &Files, const CompileOptions &Options,
         const Dialect &Rules, bool HasMemory);
  Expected<std::unique_ptr<Module>> lower();

  Module &getModule() { return *M; }
  void report(Diagnostic D);
  bool hasFailed() const { return !Errors.empty(); }
  /// Runs \p Attempt, and forgets its errors. \returns whether it had none.
  bool attempt(function_ref<void()> Attempt);

  Unit &getUnit(const clang::Decl &D);
  /// In any file, or else in the library; null if there is none.
  const clang::FunctionDecl *
  findDefinition(const clang::FunctionDecl &Declared);
  const clang::FunctionDecl *findModel(StringRef Name);
  /// The one declaration that stands for all those of \p Declared.
  const clang::VarDecl &resolve(const clang::VarDecl &Declared);
  /// Also has the definition lowered, later.
  Function *getFunction(const Instance &Called);
  /// Null if no pointer can lead to \p Declared.
  Object *getAddressOf(const clang::FunctionDecl &Declared);
  /// Whether \p Callee is inline, and a call may as well go to another body.
  bool hasOtherDefinition(const clang::FunctionDecl &Callee) const;
  /// What may write \p Global while the entry runs, and is not called; or null.
  const clang::FunctionDecl *findHandler(const clang::VarDecl &Global);
  /// Whether a proof covers the liberties that a compiler may take. Each side
  /// of a comparison means just what it says, as do the competition's tasks.
  bool checksLiberties() const {
    return !Options.KeepsEffects && Options.Competition.empty();
  }
  /// Of an assertion that memory is not misused.
  AssertKind getKindOfMisuse() const {
    return Rules.Checks.Pointer ? AssertKind::Pointer : AssertKind::Unsupported;
  }
  bool hasEntry() const { return Entry; }
  /// False if each function is judged alone.
  bool hasOneStart() const { return Entry && !Options.Modular; }
  bool isEntry(const clang::FunctionDecl &F) const { return &F == Entry; }

  const FileSet &Files;
  const CompileOptions &Options;
  const Dialect &Rules;
  const bool HasMemory;
  GlobalTable Globals;

  /// Calls of functions that nothing is known of, and the slots for the
  /// pointers that those were given.
  std::vector<Instruction *> UnknownCalls;
  std::vector<Slot *> Retained;
  /// Calls that may write `errno`, and nothing else.
  std::vector<Instruction *> ErrnoWriters;
  /// The first call of a function that some other file of the user's defines.
  const clang::CallExpr *FirstForeignCall = nullptr;
  /// Calls through pointers, each with what spellSignature() says of it.
  std::vector<std::pair<Instruction *, std::string>> IndirectCalls;
  /// The tags of the arguments for `...`, by how those are passed.
  llvm::StringMap<int64_t> ArgumentTags;
  /// Where the program makes a number of a pointer, and may compare that.
  std::vector<Instruction *> Numberings;
  /// By Liberty: whether the run takes it, and where that first matters.
  std::array<std::pair<Slot *, SourceLoc>, NumLiberties> Liberties;
  /// How many of a clause's calls that have not returned made no progress.
  Slot *NumStalledCalls = nullptr;
  /// Those of the constants on the stack, and of the literals among them.
  std::vector<Slot *> Guards, LiteralGuards;
  bool HasWarnedOfPrecision = false;
  /// How many blocks of the heap are in use, if leaks are looked for.
  Slot *NumBlocks = nullptr;
  /// Whether the run has made a number into a pointer with no object.
  Slot *HasStrayed = nullptr;
  /// The steps of jumps, and of loops with no test.
  llvm::DenseSet<const Instruction *> UntestedSteps;
  /// A bit that nothing has written, if reads of such are looked for.
  Slot *WatchedByte = nullptr, *WatchedBit = nullptr;

private:
  void addSymbols(Unit &U);
  /// \returns those to lower, the entry first.
  Expected<std::vector<const clang::FunctionDecl *>> findRoots();
  Function *createFunction(const Instance &Called);
  void lowerPending();
  void checkIndirectCalls();

  std::unique_ptr<Module> M;
  std::deque<Unit> Units;
  std::vector<Diagnostic> Errors;
  /// What has external linkage: the definition, or else some declaration.
  llvm::StringMap<const clang::NamedDecl *> Symbols, Models;
  llvm::StringMap<const clang::FunctionDecl *> Forwarders;
  const clang::FunctionDecl *Entry = nullptr;
  std::map<Instance, Function *> Functions;
  /// Grows while an element is being lowered, which must not move.
  std::deque<Instance> Pending;
};

/// See CompileOptions::ListsPrototypes.
std::unique_ptr<Module> listPrototypes(const ParsedFile &File);
} // namespace ts::c

#endif // TS_LIB_FRONTEND_C_LINKER_H
