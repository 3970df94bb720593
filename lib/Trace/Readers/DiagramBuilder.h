//===- DiagramBuilder.h - A model from the statements of a diagram --------===//
#ifndef TS_LIB_TRACE_READERS_DIAGRAMBUILDER_H
#define TS_LIB_TRACE_READERS_DIAGRAMBUILDER_H

#include "ts/Support/Diagnostics.h"
#include "ts/Trace/Model.h"
#include "llvm/ADT/SetVector.h"

namespace ts::trace {
/// What PlantUML and Mermaid have in common. Each `Where` and `Keyword` is a
/// piece of the source.
class DiagramBuilder {
public:
  enum class Block { Alt, Opt, Loop, Par, Decoration };

  explicit DiagramBuilder(const SourceFile &Source);
  const SourceFile &getSource() const { return *M->Source; }

  /// The lifeline called \p Name, which is added if it is new.
  unsigned getParticipant(StringRef Name);
  /// Lets logs call \p Lifeline by the text that is shown for it, too.
  void addAlias(unsigned Lifeline, StringRef Shown);
  /// An arrow. With no sender or no receiver, that end is the outside.
  void addMessage(std::optional<unsigned> Sender, ArrayRef<unsigned> Receivers,
                  StringRef Label, StringRef Where);

  void open(Block Kind, StringRef Keyword);
  /// Opens a loop, with the number of rounds that \p Label states, if any.
  void openLoop(StringRef Keyword, StringRef Label);
  /// Starts another branch of the innermost block, if that is one of \p Kinds.
  void divide(ArrayRef<Block> Kinds, StringRef Keyword);
  void close(StringRef Keyword);

  /// Drops from \p Rest all up to the end of \p Closer, which must be there.
  void skipUntil(StringRef &Rest, StringRef Opener, StringRef Closer);
  /// Reports a construct whose meaning no model can have.
  void refuse(StringRef Where, const Twine &Construct, const Twine &Advice);
  void error(StringRef Where, const Twine &Message);
  bool hasGivenUp() const;
  Expected<std::unique_ptr<Model>> finish();

private:
  struct OpenBlock {
    Block Kind;
    StringRef Keyword;
    /// Each is a `seq`, and the last is being read.
    std::vector<Fragment> Branches;
    /// Of a loop: the variables that its rounds bind.
    std::vector<unsigned> Variables;
    /// Into Bound: where this block's entries start.
    size_t NumBoundBefore = 0;
    /// What its earlier branches have bound, and this one cannot see.
    std::vector<unsigned> BoundElsewhere;
    RoundCount Rounds;
    /// How often the counts of the loops up to here repeat its contents.
    uint64_t Copies = 1;
  };

  StringRef save(StringRef Text) {
    return llvm::StringSaver(M->Names).save(Text);
  }
  StringRef chooseArgument(StringRef Parameter, StringRef Text,
                           StringRef Where);
  Expr makeArgument(StringRef Text);
  void use(unsigned Variable);
  unsigned getMessage(StringRef Name, ArrayRef<StringRef> Parameters);
  const Action *addAction(Action A, StringRef Where);

  std::unique_ptr<Model> M;
  Diagnostics Diags;
  /// The first stands for the whole diagram.
  std::vector<OpenBlock> Blocks;
  /// The variables that have been used on the way to this point.
  llvm::SetVector<unsigned> Bound;
  std::vector<std::pair<std::string, unsigned>> Aliases;
  bool HasPassedLimit = false;
};

/// \p Text as it is shown: on one line, and without markup.
std::string stripMarkup(StringRef Text);

/// Takes \p Keyword, in any case, from the front of \p Text unless a word goes
/// on there; and then the blanks after it.
bool consumeKeyword(StringRef &Text, StringRef Keyword);
/// Likewise, the first of \p Keywords that is there.
bool consumeKeyword(StringRef &Text, ArrayRef<StringRef> Keywords);
} // namespace ts::trace

#endif // TS_LIB_TRACE_READERS_DIAGRAMBUILDER_H
