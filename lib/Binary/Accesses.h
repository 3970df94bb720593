//===- Accesses.h - From addresses to objects and offsets -------*- C++ -*-===//
#ifndef TS_LIB_BINARY_ACCESSES_H
#define TS_LIB_BINARY_ACCESSES_H

#include "Objects.h"

namespace ts::binary {
/// The name of the `havoc` for a load that no run is known to reach.
inline constexpr StringRef UnreachedLoad = "unreached";

/// Emits the loads and stores of one routine, each after the tests that its
/// address is where the flow analysis found it to be.
class AccessEmitter {
public:
  /// Emits the routine's stack at \p B, which must outlive this.
  AccessEmitter(const Routine &R, ObjectSet &Objects, IRBuilder &B)
      : P(R.Owner), Objects(Objects), Joint(Objects.Joint), B(B),
        Stack(Objects.createStack(R, B)) {}

  /// Each may leave the builder in a new block. A store may end it instead.
  Expr load(const Site &S, Expr Address);
  void store(const Site &S, Expr Address, Expr Stored);
  /// Emits the events of -observe-mode=final.
  void observeFinalContents();

private:
  /// One of the objects that an address may lie in.
  struct Candidate {
    const Area &In;
    Expr IsThere;
    std::optional<std::vector<uint32_t>> Choices;
    AddressRanges Bytes;
  };
  Candidate atConstant(uint32_t Address) const {
    return {StackRegion.contains(Address) ? Stack : Objects.getMemory(),
            {},
            std::vector{Address}};
  }
  /// A load of \p Ty, or a store of \p Stored. Later candidates take
  /// precedence.
  Instruction *access(ArrayRef<Candidate> Candidates, Expr Address, Type Ty,
                      Value *Stored = nullptr);
  Value *loadFromVariable(const Site &S, Expr Address);
  void checkAddress(const Site &S, Expr Address);
  void observe(const Site &S, Expr Address, Expr Data);
  std::vector<AddressRange> getFinalUnits() const;

  /// Runs \p Body only if \p Condition holds. \p Body may end its block.
  void when(Expr Condition, function_ref<void()> Body);
  Expr word(uint32_t Number) {
    return {&B, B.getConstant(Type::getBits(32), Number)};
  }

  const Program &P;
  ObjectSet &Objects;
  const Footprint &Joint;
  IRBuilder &B;
  const Area Stack;
};
} // namespace ts::binary

#endif // TS_LIB_BINARY_ACCESSES_H
