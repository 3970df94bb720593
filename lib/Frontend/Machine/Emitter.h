//===- Emitter.h - The effects of one instruction ---------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_EMITTER_H
#define TS_LIB_FRONTEND_MACHINE_EMITTER_H

#include "ts/Frontend/Machine/Expr.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "llvm/ADT/StringMap.h"
#include <functional>

namespace ts::machine {
/// Of two IEEE 754 numbers, exactly one of these holds.
struct FloatOrder {
  Expr Less, Greater, Equal, Unordered;
};
FloatOrder compareFloats(Expr A, Expr B);
Expr negateFloat(Expr A);
Expr clearFloatSign(Expr A);

/// Gathers the effects of one instruction. Reads see the state before it, as
/// writes and stores wait for finish().
class Emitter {
public:
  Emitter(const MachineInstruction &I, Environment &Env) : I(I), Env(Env) {}

  Expr constant(unsigned Width, int64_t Number);
  Expr word(uint32_t Number) { return constant(32, Number); }
  Expr truth(bool Truth) { return wrap(Env.getBuilder().getBool(Truth)); }
  /// A field of the encoding, whose bit 0 is the lowest.
  uint32_t field(unsigned Low, unsigned Width) const {
    return I.Encoding >> Low & ((1u << Width) - 1);
  }

  Expr read(Register R) { return wrap(Env.read(R)); }
  void write(Register R, Expr E) { Writes.emplace_back(R, E.V); }
  Expr load(Expr Address, unsigned Bytes);
  void store(Expr Address, Expr E) { Stores.emplace_back(Address.V, E.V); }
  Expr apply(const Twine &Name, unsigned Width, ArrayRef<Expr> Arguments);
  /// \p Usual, unless \p IsOpen: then the architecture does not say.
  Expr unlessOpen(Expr IsOpen, Expr Usual, StringRef Name,
                  ArrayRef<Expr> Arguments);

  void leave(Effect::Kind Kind, Expr Target = {});
  /// Makes the instruction unsupported unless \p Holds. No load may precede it.
  void require(bool Holds) { IsSupported &= Holds; }
  Effect finish();

  const MachineInstruction &I;

private:
  Expr wrap(Value *V) { return {&Env.getBuilder(), V}; }

  Environment &Env;
  SmallVector<std::pair<Register, Value *>, 8> Writes;
  SmallVector<std::pair<Value *, Value *>, 2> Stores;
  Effect Exit;
  bool IsSupported = true;
};

/// What each opcode does, by LLVM's name for it.
template <typename EmitterT> class RuleTable {
public:
  using Rule = std::function<void(EmitterT &)>;

  /// \p Names are separated by spaces.
  void add(const Twine &Names, const Rule &R) {
    std::string List = Names.str();
    for (StringRef Rest = List; !Rest.empty(); Rest = Rest.split(' ').second)
      Rules[Rest.split(' ').first] = R;
  }
  Effect run(StringRef Name, EmitterT &E) const {
    auto Found = Rules.find(Name);
    if (Found == Rules.end())
      return {Effect::Unsupported};
    Found->second(E);
    return E.finish();
  }
  std::vector<StringRef> getNames() const {
    return {Rules.keys().begin(), Rules.keys().end()};
  }

private:
  llvm::StringMap<Rule> Rules;
};
} // namespace ts::machine

#endif // TS_LIB_FRONTEND_MACHINE_EMITTER_H
