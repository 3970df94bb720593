//===- Worklist.h - What to visit next --------------------------*- C++ -*-===//
#ifndef TS_LIB_EQUIV_PROOF_WORKLIST_H
#define TS_LIB_EQUIV_PROOF_WORKLIST_H

#include "ts/Support/LLVM.h"
#include <map>
#include <optional>
#include <set>

namespace ts::equiv {
struct Priority {
  /// The most urgent first, so that conditions settle before what depends on
  /// them is computed again.
  enum Reason : uint8_t {
    UserRequest,
    PendingAction,
    Desynchronisation,
    Recheck,
    Propagation,
    Widening,
    DeferredPropagation,
    DomainRefresh,
    Return,
    Merge
  };
  Reason Why;
  /// Inherited from the node whose visit caused this one.
  int Rank = 0;

  StringRef describe() const {
    static constexpr const char *Names[] = {"user request",
                                            "pending action",
                                            "desynchronisation",
                                            "recheck",
                                            "propagation",
                                            "widening",
                                            "deferred propagation",
                                            "domain refresh",
                                            "return",
                                            "merge"};
    return Names[Why];
  }
  friend auto operator<=>(Priority, Priority) = default;
};

/// Holds each node once, at the most urgent priority that it was given. Ties go
/// to the node with the lowest number.
class Worklist {
public:
  using Entry = std::pair<Priority, unsigned>;

  void push(unsigned Node, Priority Urgency) {
    Priority &Held = ByNode.try_emplace(Node, Urgency).first->second;
    ByPriority.erase({Held, Node});
    Held = std::min(Held, Urgency);
    ByPriority.insert({Held, Node});
  }
  Entry pop() {
    Entry Next = ByPriority.extract(ByPriority.begin()).value();
    ByNode.erase(Next.second);
    return Next;
  }
  std::optional<Priority> find(unsigned Node) const {
    auto Found = ByNode.find(Node);
    return Found == ByNode.end() ? std::nullopt : std::optional(Found->second);
  }
  const std::set<Entry> &entries() const { return ByPriority; }
  bool empty() const { return ByNode.empty(); }

private:
  std::map<unsigned, Priority> ByNode;
  std::set<Entry> ByPriority;
};
} // namespace ts::equiv

#endif // TS_LIB_EQUIV_PROOF_WORKLIST_H
