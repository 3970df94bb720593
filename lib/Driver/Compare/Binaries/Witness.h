//===- Witness.h - Runs of machine code, in the user's terms ----*- C++ -*-===//
#ifndef TS_LIB_DRIVER_COMPARE_BINARIES_WITNESS_H
#define TS_LIB_DRIVER_COMPARE_BINARIES_WITNESS_H

#include "Executables.h"

namespace ts {
/// Why a difference may be one of the model alone.
struct Doubt {
  /// Empty if there is none.
  std::string Reason;
  /// If set, the difference stands if these two functions differ.
  std::optional<binary::Places> Functions;
  /// Whether the sides may differ only in the blocks that they ask for.
  bool IsOfAllocation = false;
};

/// Knows the two modules of one attempt. Witness.cpp describes their runs, and
/// Doubts.cpp judges them.
class WitnessReader {
public:
  WitnessReader(Executables &Both, const binary::Options &Model,
                const binary::Lifted &Made)
      : Both(Both), Model(Model), Made(Made),
        Machine(Both.Files[equiv::Original].getTarget()) {}

  /// Sets the hooks that name things and that choose inputs.
  void prepare(ProgramPair &Programs);
  /// Names the values of \p Run, and spells them for people.
  void describe(equiv::Example &Run);
  /// \p Run must have been described.
  Doubt review(const equiv::Example &Run) const;

private:
  std::vector<const binary::GuessedCall *>
  findGuesses(equiv::Side S, const equiv::Observation &O) const;
  void describe(equiv::Side S, equiv::Observation &O) const;
  void describeMemory(equiv::Example &Run);
  void spell(equiv::Side S, equiv::NamedValue &V) const;
  uint64_t toAddress(const BigInt &Value) const {
    return Machine.wrap(Value.wrapSigned(64).getSmall());
  }

  using Observations = equiv::PerSide<const equiv::Observation *>;
  Doubt reviewMismatch(const equiv::Example &Run) const;
  Doubt reviewOtherEvents(Observations At) const;
  Doubt reviewArguments(Observations At) const;
  Doubt reviewMemory(const equiv::Example &Run, Observations At) const;
  Doubt reviewValues(Observations At) const;
  Doubt reviewPointers(binary::Places Values) const;
  Doubt reviewInputs(const equiv::Example &Run) const;
  Doubt reviewExtensions(const equiv::Example &Run) const;
  bool mayBeNoise(const equiv::Observation &In, const equiv::NamedValue &Old,
                  const equiv::NamedValue &New) const;
  bool mayBeScratch(Observations At, StringRef Register) const;
  bool isUnshared(uint64_t Pointer) const;

  Executables &Both;
  const binary::Options &Model;
  const binary::Lifted &Made;
  const machine::Description &Machine;
  /// Where the words of memory lie that the run shows to differ.
  std::vector<uint64_t> Cells;
  /// The argument registers of which a side takes just the lower half, if
  /// callers must extend that.
  std::set<std::string> NarrowArguments;
};

/// Leaves each value as a number, for programs to read.
void dropSpellings(equiv::Result &Found);
} // namespace ts

#endif // TS_LIB_DRIVER_COMPARE_BINARIES_WITNESS_H
