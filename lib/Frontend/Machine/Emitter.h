//===- Emitter.h - The effects of one instruction ---------------*- C++ -*-===//
#ifndef TS_LIB_FRONTEND_MACHINE_EMITTER_H
#define TS_LIB_FRONTEND_MACHINE_EMITTER_H

#include "ts/Frontend/Machine/Float.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "llvm/ADT/StringMap.h"
#include <functional>

namespace ts::machine {
/// Gathers the effects of one instruction. Reads see the state before it, as
/// writes and stores wait for finish().
class Emitter {
public:
  Emitter(const Description &Target, const MachineInstruction &I,
          Environment &Env)
      : Target(Target), I(I), Env(Env) {}

  Expr constant(unsigned Width, int64_t Number);
  Expr word(int64_t Number) { return constant(Target.WordBits, Number); }
  Expr truth(bool Truth) { return wrap(Env.getBuilder().getBool(Truth)); }
  /// A field of the encoding, whose bit 0 is the lowest.
  uint32_t field(unsigned Low, unsigned Width) const {
    return I.Encoding >> Low & ((1u << Width) - 1);
  }
  int64_t signedField(unsigned Low, unsigned Width) const {
    return llvm::SignExtend64(field(Low, Width), Width);
  }

  Expr read(Register R) { return wrap(Env.read(R)); }
  void write(Register R, Expr E) { Writes.emplace_back(R, E.V); }
  /// These take two words too, in the machine's byte order.
  Expr load(Expr Address, unsigned Bytes);
  void store(Expr Address, Expr E);
  /// A result that the architecture leaves open, as a function of \p Arguments.
  Expr unspecified(StringRef Name, unsigned Width, ArrayRef<Expr> Arguments);
  /// \p Usual, unless \p IsOpen: then the architecture does not say.
  Expr unlessOpen(Expr IsOpen, Expr Usual, StringRef Name,
                  ArrayRef<Expr> Arguments);
  /// Whether an exclusive store succeeds: it needs the reservation in
  /// \p Monitor, which it ends, and even then may fail.
  Expr claimReservation(Register Monitor);
  /// An event. An instruction has at most one.
  void signal(StringRef Name, ArrayRef<Expr> Arguments = {});

  void leave(Effect::Kind Kind, Expr Destination = {});
  /// Makes the instruction unsupported unless \p Holds. No load may precede it.
  void require(bool Holds) { IsSupported &= Holds; }
  Effect finish();

  const Description &Target;
  const MachineInstruction &I;

private:
  Expr wrap(Value *V) { return {&Env.getBuilder(), V}; }

  Environment &Env;
  SmallVector<std::pair<Register, Value *>, 8> Writes;
  SmallVector<std::pair<Value *, Value *>, 2> Stores;
  std::string Event;
  SmallVector<Value *, 1> EventArguments;
  Effect Exit;
  bool IsSupported = true;
};

/// Visits the names in \p Pattern. Spaces separate them, and braces give
/// alternatives as in a shell: "ADD{,S}" is ADD and ADDS.
void expandNames(StringRef Pattern, function_ref<void(StringRef)> Visit);

/// What each opcode does, by LLVM's name for it.
template <typename EmitterT> class RuleTable {
public:
  using Rule = std::function<void(EmitterT &)>;

  /// \p Names is a pattern for expandNames. It replaces any earlier rule.
  void add(const Twine &Names, const Rule &R) {
    expandNames(Names.str(), [&](StringRef Name) { Rules[Name] = R; });
  }
  void remove(StringRef Name) { Rules.erase(Name); }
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
