//===- Memory.h - From pointers and objects to plain values -----*- C++ -*-===//
#ifndef TS_TRANSFORMS_MEMORY_H
#define TS_TRANSFORMS_MEMORY_H

#include "ts/Interpreter/Interpreter.h"

namespace ts {
class IRBuilder;

enum class BrokenRule {
  Fails,
  DiscardsRun,
  /// What the run then does is not known, so nothing can be proved.
  IsUnsupported,
  /// The run is taken not to happen. But an address that leads to no object may
  /// be one that we failed to follow, so its use is unsupported.
  IsUndefined
};

/// Memory safety: before each instruction that uses an object, states that it
/// may. \p GetStart gives the offset at which a pointer's object starts, if
/// that need not be 0.
void statePointerRules(
    Function &F, BrokenRule Outcome,
    function_ref<Value *(IRBuilder &, Value *Pointer)> GetStart = nullptr);

struct SharedSites;
struct SiteInputs;

/// What it takes to get back from a module whose memory has been lowered.
class LoweredMemory {
public:
  /// Leaves \p M, which has a target, without memory. It keeps its runs, and
  /// may gain some if it takes the addresses of objects from a repeated
  /// `alloc`. Globals keep their indices, and assertions their identities.
  static Expected<std::unique_ptr<LoweredMemory>> lower(Module &M);
  /// For one side of a comparison, whose rules have been stated. It keeps its
  /// effects and its results.
  static void lower(Module &M, const SharedSites &Shared);
  ~LoweredMemory();

  /// The inputs of the original's run that \p Run stands for, as far as that
  /// gets under \p Options.
  RunInputs raise(const RunInputs &Run, RunOptions Options) const;

private:
  LoweredMemory(Module &M, const SharedSites &Shared);

  /// It makes the same choices as the original, but has the allocation sites
  /// that were lowered.
  std::unique_ptr<Module> Inlined;
  llvm::DenseMap<const Instruction *, unsigned> SiteOf;
  std::vector<SiteInputs> Inputs;
};

/// For a program whose pointers are only messages, which it passes on to
/// events. Each function gets a copy for each choice of them, and each event
/// has them in its label instead, as in `puts 1:"hello"`.
/// \returns the program without memory; or null, if it has other uses.
std::unique_ptr<Module> bindMessages(std::unique_ptr<Module> M);
} // namespace ts

#endif // TS_TRANSFORMS_MEMORY_H
