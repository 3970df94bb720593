//===- Survey.h - From a function's code to its outline ---------*- C++ -*-===//
#ifndef TS_LIB_BINARY_MATCHING_SURVEY_H
#define TS_LIB_BINARY_MATCHING_SURVEY_H

#include "Outline.h"
#include "Tracker.h"

namespace ts::binary {
/// Survey.cpp finds the code, JumpTables.cpp reads its tables, and Outline.cpp
/// sums it up.
class Survey {
public:
  /// \p MayReturn is asked about each direct callee.
  Survey(const FileMap &Map, Decoder &Code, Position Entry,
         function_ref<bool(uint64_t Callee)> MayReturn)
      : Map(Map), Machine(Map.Machine), Code(Code), Entry(Entry),
        MayReturn(MayReturn), Machinery(Map) {}

  std::unique_ptr<Outline> run();

private:
  struct JumpTable {
    AddressRange Bytes;
    std::vector<Position> Targets;
  };
  struct Node {
    Decoded I;
    Holdings Before;
    SmallVector<unsigned, 2> Successors, Predecessors;
    std::optional<JumpTable> Table;
    /// A jump that may go anywhere within the function.
    bool IsUnresolved = false;
    std::optional<bool> ResumesAfterCall;
    /// Of the last pass.
    std::optional<uint64_t> Callee;
    std::optional<Position> Label;
    bool HasHandler = false;
    StringRef Problem;
  };
  /// Where a stub leads, and the caller's registers that tell it so.
  struct Destination {
    uint64_t Callee;
    SmallVector<Register, 1> Used;
  };

  void explore();
  void visit(unsigned Index);
  void visitJump(unsigned Index, Tracker::Outcome &Done);
  void visitCall(unsigned Index, Tracker::Outcome &Done);
  void visitSystemCall(unsigned Index, Holdings &Now);
  void flow(unsigned From, Position To, const Holdings &Now);
  void passToCallee(unsigned Index, const Holdings &Now,
                    const std::optional<Destination> &To);
  void passOn(const Tracked &Held);
  Destination followStubs(uint64_t Target, const Holdings &Now) const;
  bool leavesFunction(const Destination &To, const Holdings &Now) const;
  bool isFollowedByCode(const Node &Call) const;
  bool resolveJumps();
  bool coverGap();

  std::optional<JumpTable> readJumpTable(unsigned Jump) const;
  struct TableRun;
  TableRun runChain(ArrayRef<unsigned> Chain, Register Index,
                    int64_t Number) const;
  std::optional<JumpTable> enumerateRun(ArrayRef<unsigned> Chain,
                                        Register Index) const;
  std::optional<JumpTable> enumerate(ArrayRef<unsigned> Chain, Register Index,
                                     bool NeedsBound) const;

  std::vector<unsigned> orderNodes() const;
  bool onlyLeadsOn(unsigned Index) const;
  void rankSteps(ArrayRef<unsigned> Order, ArrayRef<unsigned> Ordinals);
  void addDefinition(OriginId Id, const Ledger::Origin &Made,
                     ArrayRef<unsigned> Ordinals);
  void attachEnds();
  void addReferences(const Node &N, const Ledger::Step &Noted,
                     Outline::Step &S);
  void addHandlers();
  void findLowestShared();
  void summarise();

  const FileMap &Map;
  const machine::Description &Machine;
  Decoder &Code;
  const Position Entry;
  function_ref<bool(uint64_t)> MayReturn;
  Tracker Machinery;

  std::vector<Node> Nodes;
  std::map<Position, unsigned> NodeAt;
  /// Lower addresses go first, so that a literal is known as one before a call
  /// seems to return into it.
  std::set<std::pair<uint64_t, unsigned>> Pending;
  std::vector<unsigned> IndirectJumps;
  /// What no other edge leads to, if there is an unresolved jump.
  std::vector<Position> Gaps;
  /// The bytes among the code that are data.
  AddressRanges Literals;
  Ledger Record;
  std::unique_ptr<Outline> Result = std::make_unique<Outline>();
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_MATCHING_SURVEY_H
