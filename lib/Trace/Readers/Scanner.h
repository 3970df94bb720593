//===- Scanner.h - The tokens of models and multi-traces --------*- C++ -*-===//
#ifndef TS_LIB_TRACE_READERS_SCANNER_H
#define TS_LIB_TRACE_READERS_SCANNER_H

#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "ts/Trace/Model.h"

namespace ts::trace {
/// Hands out the token that the parser asks for, since what `--` or `2.` means
/// depends on where it stands. A syntax error moves it to the end of the text
/// and silences later errors, so a parser needs no early exits.
class Scanner {
public:
  explicit Scanner(const SourceFile &Source);

  /// Where the next token starts.
  const char *getPosition() const { return Rest.begin(); }
  void moveTo(const char *Position);
  /// The text from \p Start to the end of the last token taken.
  StringRef since(const char *Start) const;
  bool atEnd() const { return Rest.empty(); }

  bool sees(StringRef Symbol) const { return Rest.starts_with(Symbol); }
  bool accept(StringRef Symbol);
  void expect(StringRef Symbol);
  /// The next token if it is a name, and otherwise nothing.
  StringRef peekName() const;
  /// Takes \p Word, which may start with a sign, unless a name goes on there.
  bool acceptWord(StringRef Word);
  StringRef expectName(StringRef What);
  /// Takes one of \p Words. \returns its index.
  std::optional<unsigned> expectOneOf(ArrayRef<StringRef> Words);
  std::optional<Literal> acceptLiteral();
  /// A natural number, which saturates.
  uint64_t expectCount();
  /// Skips past the next \p Closer that is in no string or comment.
  void skipPast(StringRef Closer);

  /// Reads items up to and including \p Closer. A last `;` may go unused.
  void parseList(StringRef Separator, StringRef Closer,
                 function_ref<void()> ParseItem);
  /// Takes a name that \p Declared must have.
  template <typename T>
  std::optional<unsigned> expectDeclared(const Table<T> &Declared,
                                         StringRef What) {
    StringRef Name = expectName(What);
    std::optional<unsigned> Index = Declared.find(Name);
    if (!Index)
      error(Name, "undeclared " + What + " " + quote(Name));
    return Index;
  }
  /// Adds \p Item, whose name must be new.
  template <typename T> void declare(Table<T> &Declared, T Item) {
    StringRef Name = Item.Name;
    if (!Declared.add(std::move(Item)))
      repeated(Name, quote(Name) + " is declared twice",
               Declared[*Declared.find(Name)].Name);
  }
  /// Calls \p Parse one level deeper, unless that is past the limit.
  void nest(function_ref<void()> Parse);

  /// Reports a fault that parsing can go on after.
  void error(StringRef Range, const Twine &Message);
  /// Reports \p Range, which repeats \p Earlier.
  void repeated(StringRef Range, const Twine &Message, StringRef Earlier);
  void syntaxError(StringRef Range, const Twine &Message);
  void expected(const Twine &What);
  Error takeError() { return Diags.takeError(); }

private:
  StringRef take(size_t Size);
  void skipBlanks();
  StringRef peekToken() const;
  std::optional<Literal> acceptNumber();
  std::optional<Literal> acceptString();

  Diagnostics Diags;
  StringRef Rest;
  const char *LastEnd;
  unsigned Depth = 0;
  bool HasStopped = false;
};

/// Reads the declaration of a lifeline.
void parseLifeline(Scanner &In, Model &M);
/// Adds the action that was just read.
const Action *addAction(Scanner &In, Model &M, Action A);
/// Checks that \p Given arguments, written at \p Range, suit \p M.
void checkArity(Scanner &In, StringRef Range, const Message &M, size_t Given);
/// Checks that a value of type \p From, written at \p Range, can be a \p To.
void checkAssignable(Scanner &In, StringRef Range, Type From, Type To);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_SCANNER_H
