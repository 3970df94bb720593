//===- Interaction.h - Hash-consed interaction terms ------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_INTERACTION_H
#define TS_LIB_TRACE_MODEL_INTERACTION_H

#include "Model/Algebra.h"
#include "Model/Shape.h"

namespace ts::trace {
/// A row of values for each lifeline. A cell that was never written is null.
using Store = List<List<Term>>;

/// What is left of a model's term. An opened scope stays in the term and holds
/// the cells of its instance, so instances need no names and vanish when done.
struct Node {
  Operator Kind = Operator::Empty;
  /// Whether a value in this term is not constant.
  bool HasSymbols = false;
  /// Whether this is, or holds, the one leaf that a search means to fire.
  bool IsMarked = false;
  /// The height and the operands of the chain of this operator that starts
  /// here.
  uint8_t Height = 0;
  unsigned Size = 1;
  /// For pictures, the number of an opened scope; otherwise 0.
  unsigned Instance = 0;
  /// Numbers the nodes of a pool in order of creation.
  unsigned Id = 0;
  /// Bounds on digest() of what the deliveries in this term carry.
  unsigned MinDigest = ~0U, MaxDigest = 0;
  const Node *Left = nullptr, *Right = nullptr;
  /// The scope as it was written.
  const Fragment *Scope = nullptr;
  /// A scope's cells. A delivery has the values that were sent in row 0.
  Store Cells;
  const Shape *Control = nullptr;
  /// A hash that ignores how chains are grouped, and the order within `par`.
  uint64_t Fingerprint = 0;

  const Action *getAction() const { return Control->Leaf; }
  bool isEmpty() const { return Kind == Operator::Empty; }

  friend bool operator==(const Node &A, const Node &B) {
    auto Key = [](const Node &N) {
      return std::tie(N.Kind, N.Instance, N.Left, N.Right, N.Scope, N.Cells,
                      N.Control);
    };
    return Key(A) == Key(B) && (A.Left || A.IsMarked == B.IsMarked);
  }
  friend llvm::hash_code hash_value(const Node &N) {
    return llvm::hash_combine(N.Left, N.Right, N.Cells, N.Control, N.Instance);
  }
};
using Interaction = const Node *;

/// A number that is the same for the same values.
unsigned digest(List<Term> Values);

/// Whether \p A and \p B differ only in ways that their fingerprints ignore.
bool areEquivalent(Interaction A, Interaction B);

/// The operands of the chain of one binary operator that starts at \p I.
SmallVector<Interaction, 8> flatten(Interaction I);

/// Builds terms. A long chain of one associative operator
/// is kept as a balanced tree, and a step costs the logarithm of its length.
class InteractionPool {
public:
  /// If \p KeepsHistory, all but long chains are grouped as written, and scopes
  /// keep the cells that nothing will read.
  InteractionPool(const Model &M, bool KeepsHistory);

  /// Keeps the `o` operands that were written.
  Interaction build(const Fragment &F);
  Interaction getEmpty() const { return Empty; }
  Interaction getLeaf(const Action *A, List<Term> Sent = {});
  Interaction getMarked(Interaction Leaf);
  /// Of an associative operator. Drops an `o` operand of all but `alt`.
  Interaction getBinary(Operator Kind, Interaction Left, Interaction Right);
  /// The binary operator of \p Old between other operands.
  Interaction withOperands(Interaction Old, Interaction Left,
                           Interaction Right);
  /// A loop, or `o` if \p Body is `o`.
  Interaction getLoop(Operator Kind, Interaction Body);
  /// A `par` whose operands are sorted by what they deliver, if those of both
  /// sides were. A message is then found among many without trying each.
  Interaction getSortedPar(Interaction Left, Interaction Right);
  /// The loop or scope \p Old around another body, or `o` if that is `o`.
  Interaction withBody(Interaction Old, Interaction Body);
  Interaction getScope(const Fragment *Scope, Store Cells, unsigned Instance,
                       Interaction Body);
  /// \p I with \p Change applied to each of its operands.
  Interaction mapOperands(Interaction I,
                          function_ref<Interaction(Interaction)> Change);

  /// Removes the ways in which \p I, which avoids \p Lifelines, involves them.
  Interaction prune(Interaction I, const LifelineSet &Lifelines);
  Interaction dropEmptyOperands(Interaction I);
  Interaction mapValues(Interaction I, function_ref<Term(Term)> Change);
  Store mapValues(Store Cells, function_ref<Term(Term)> Change);

  /// Moves what is still in use out of the pool's old storage.
  class Survivors {
  public:
    Interaction keep(Interaction I);
    Store keep(Store Cells);

  private:
    friend InteractionPool;
    explicit Survivors(InteractionPool &Pool) : Pool(Pool) {}
    InteractionPool &Pool;
    llvm::DenseMap<Interaction, Interaction> Copies;
  };
  /// Frees every term and list but those that \p Rescue copies. Shapes stay.
  void collectGarbage(function_ref<void(Survivors &)> Rescue);
  size_t size() const { return Nodes.size(); }

  ListPool<Term> Rows;
  ListPool<List<Term>> Stores;

private:
  Interaction intern(Node Key, const Action *Leaf = nullptr,
                     ArrayRef<unsigned> Members = {});
  Interaction pair(Operator Kind, Interaction Left, Interaction Right);
  Interaction rotate(Operator Kind, Interaction Left, Interaction Right);
  Interaction join(Operator Kind, Interaction Left, Interaction Right);
  Interaction insert(Interaction Sorted, Interaction Operand);
  Interaction buildChain(Operator Kind, ArrayRef<Fragment> Operands);
  Interaction buildRounds(Interaction Round, RoundCount Count);
  Interaction dropEnd(Interaction Chain, bool AtRight);
  bool hasAllRounds(Interaction Loop, Interaction Other);
  Interaction joinWeakly(Interaction Left, Interaction Right);
  void describe(Node &N);

  bool SharesVariables;
  bool KeepsHistory;
  unsigned LongestPlainChain;
  unsigned NumNodes = 0;
  ShapePool Shapes;
  Interner<Node> Nodes;
  Interaction Empty;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_INTERACTION_H
