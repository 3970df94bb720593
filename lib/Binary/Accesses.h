//===- Accesses.h - From addresses to objects and offsets -------*- C++ -*-===//
#ifndef TS_LIB_BINARY_ACCESSES_H
#define TS_LIB_BINARY_ACCESSES_H

#include "Objects.h"

namespace ts::binary {
/// The name of the `havoc` for a load that no run is known to reach.
inline constexpr StringRef UnreachedLoad = "unreached";

/// Emits the loads and stores of one routine, each after the tests that its
/// address is where the flow analysis found it to be. Observer.cpp has what the
/// outside sees of memory.
class AccessEmitter {
public:
  /// Emits the routine's stack at \p B, which must outlive this. \p Variables
  /// are the routine's registers and scratch variables.
  AccessEmitter(const Routine &R, ObjectSet &Objects, IRBuilder &B,
                std::vector<Slot *> Variables)
      : P(R.Owner), Objects(Objects), Joint(Objects.Joint), B(B),
        Variables(std::move(Variables)), Stack(Objects.createStack(R, B)) {}

  /// Each may leave the builder in a new block. A store may end it instead.
  Expr load(const Site &S, Expr Address);
  void store(const Site &S, Expr Address, Expr Stored);
  /// Emits the events of a call of code that is not lifted, and what it
  /// changes.
  void callOutside(const Site &S, ArrayRef<Value *> Operands);
  /// Emits the events at the end of a run.
  void observeEnd(bool IsReturn);
  /// Runs \p Body only if \p Condition holds. \p Body may end its block.
  void when(Expr Condition, function_ref<void()> Body);

private:
  /// One of the objects that an address may lie in.
  struct Candidate {
    const Area &In;
    Expr IsThere;
    std::optional<std::vector<uint64_t>> Choices;
    AddressRanges Bytes;
  };
  Candidate atConstant(const Site *S, uint64_t Address) const;
  /// A load of \p Ty, or a store of \p Stored. Later candidates take
  /// precedence.
  Instruction *access(ArrayRef<Candidate> Candidates, Expr Address, Type Ty,
                      Value *Stored = nullptr);
  Value *loadFromConstant(const Site &S, uint64_t Address);
  Value *loadFromVariable(const Site &S, Expr Address);
  Value *readDevice(const Site &S, Expr Address, Value *Otherwise);
  /// The addresses of \p S at which a load gives a new value.
  AddressRanges findDevices(const Site &S) const;
  void checkAddress(const Site &S, Expr Address);
  void checkFrame(const Site &S, Expr Address);
  void checkValidity(const Site &S, Expr Address);
  void checkBlocks(const Site &S, Expr Address);

  void observe(const Site &S, Expr Address, Expr Data);
  std::vector<AddressRange> getFinalUnits() const;
  void observeFinalContents();
  void observeRegisters();
  void observeStreams();
  void observeBlocks();

  Expr word(uint64_t Number) {
    return {&B, B.getConstant(P.Word, normalize(P.Word, int64_t(Number)))};
  }
  Expr get(unsigned Index) { return {&B, B.createLoad(Variables[Index])}; }
  Expr get(Scratch Variable) { return get(P.getIndex(Variable)); }
  /// Any value, but the same for the nth of this name in each program.
  Expr choose(const Twine &Name, Type Ty);

  const Program &P;
  ObjectSet &Objects;
  const Footprint &Joint;
  IRBuilder &B;
  const std::vector<Slot *> Variables;
  const Area Stack;
};

/// Whether \p Bytes bytes at \p Address all lie within one range of \p Set; and
/// whether any does.
Expr liesWithin(Expr Address, unsigned Bytes, const AddressRanges &Set);
Expr touches(Expr Address, unsigned Bytes, const AddressRanges &Set);
} // namespace ts::binary

#endif // TS_LIB_BINARY_ACCESSES_H
