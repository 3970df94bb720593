//===- Write.cpp - The right to assign ------------------------------------===//

#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/IRBuilder.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Instrumentation.h"

using namespace ts;

/// Why no run may assign \p Name; empty if it may.
static StringRef findObjection(StringRef Name, bool IsDeclassified,
                               const PolicyOptions &Options) {
  if (Name == tinyscript::OutputVariable)
    return "";
  if (!Options.isKept(Name)) {
    // The checks see the write, so dropping it could break a rule.
    if (!Options.Stored.contains(Name))
      return "";
    return Options.isArgument(Name) ? "is stored, yet named by -arguments"
                                    : "is stored, but not -shared";
  }
  if (Options.Writable.isLimited())
    return Options.Writable.allows(Name) ? "" : "is not -writable";
  // One script could park another secret there, for the next to release.
  return IsDeclassified ? "is read-only, since -declassify names it" : "";
}

Error ts::instrumentWrite(Function &F, const PolicyOptions &Options) {
  llvm::SmallSetVector<const Slot *, 8> Declassified;
  for (const Function *Release : findRules(F.getModule(), Rule::Declassify))
    Declassified.set_union(findGlobalsRead(*Release));

  for (Instruction *Store : F.collect(Opcode::Store)) {
    const Slot *S = Store->getSlot();
    if (S->getKind() != Slot::Global)
      continue;
    StringRef Objection =
        findObjection(S->getName(), Declassified.contains(S), Options);
    if (Objection.empty())
      continue;
    IRBuilder B = IRBuilder::before(*Store);
    B.createAssert(B.getBool(false), "this assigns " + quote(S->getName()) +
                                         ", which " + Objection);
  }
  return Error::success();
}

std::vector<Note> ts::explainWrite(const Violation &, const PolicyOptions &) {
  return {};
}
