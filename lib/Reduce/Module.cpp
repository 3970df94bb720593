//===- Module.cpp - Shrinking a module ------------------------------------===//

// Branches are folded either way, and instructions are removed with zero in
// place of their results. Then declarations go, as far as the parser allows.

#include "Search.h"
#include "ts/IR/TextFormat.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace ts;
using namespace ts::reduce;

static std::vector<Instruction *>
collectAll(const Module &M, function_ref<bool(const Instruction &)> IsWanted) {
  std::vector<Instruction *> All;
  for (const Function *F : M.functions())
    if (!F->IsDeclaration)
      llvm::append_range(All, F->collect(IsWanted));
  return All;
}

/// Applies \p Edit to as many as it can of the instructions that \p IsWanted
/// accepts.
static void editInstructions(Search &Found,
                             function_ref<bool(const Instruction &)> IsWanted,
                             function_ref<void(ArrayRef<Instruction *>)> Edit) {
  std::unique_ptr<Module> Start = Found.parseBest();
  // An edit may take other instructions with it, so each try starts from the
  // same module.
  std::vector<size_t> Kept(collectAll(*Start, IsWanted).size());
  std::iota(Kept.begin(), Kept.end(), 0);
  removeItems(Kept, [&] {
    std::unique_ptr<Module> M = Start->clone();
    std::vector<Instruction *> Edited = collectAll(*M, IsWanted);
    for (size_t Index : Kept)
      Edited[Index] = nullptr;
    std::erase(Edited, nullptr);
    Edit(Edited);
    for (Function *F : M->functions()) {
      removeUnreachableBlocks(*F);
      mergeBlocks(*F);
    }
    // The command may be one that instruments it.
    M->IsOptimized = Start->IsOptimized;
    return Found.accepts(toText(*M));
  });
}

static void eraseInstructions(ArrayRef<Instruction *> Doomed) {
  llvm::DenseMap<Function *, std::vector<Value *>> Replacements;
  for (Instruction *I : Doomed) {
    Function &F = I->getParent()->getFunction();
    std::vector<Value *> &Zeros = Replacements[&F];
    Zeros.resize(F.getNumIds());
    for (Instruction *Result :
         I->isAnyCall() ? I->getResults() : SmallVector<Instruction *, 1>{I})
      if (!Result->getType().isVoid())
        Zeros[Result->getId()] = F.getConstant(Result->getType(), 0);
    I->erase();
  }
  for (auto &[F, Zeros] : Replacements) {
    Zeros.resize(F->getNumIds());
    F->replaceUses(Zeros);
  }
}

/// Each is one line, or a whole function.
static void removeDeclarations(Search &Found) {
  std::string Text = Found.getBest();
  // The header ends at the first blank line.
  auto [Header, Rest] = StringRef(Text).split("\n\n");
  std::vector<StringRef> Pieces;
  while (!Rest.empty()) {
    bool IsFunction = Rest.ltrim().split('\n').first.ends_with("{");
    size_t Size = IsFunction ? Rest.find("\n}\n") + 3 : Rest.find('\n', 1) + 1;
    Pieces.push_back(Rest.take_front(Size));
    Rest = Rest.substr(Size);
  }
  removeItems(Pieces, [&, Top = Header] {
    return Found.accepts(Top.str() + "\n\n" +
                         StringRef(llvm::join(Pieces, "")).ltrim().str());
  });
}

static void removeLocals(Search &Found) {
  std::string Text = Found.getBest();
  SmallVector<StringRef> Lines(llvm::split(Text, '\n'));
  auto IsLocal = [](StringRef Line) { return Line.starts_with("  local "); };
  std::vector<const char *> Kept;
  for (StringRef Line : llvm::make_filter_range(Lines, IsLocal))
    Kept.push_back(Line.data());
  removeItems(Kept, [&] {
    auto Stays = [&](StringRef Line) {
      return !IsLocal(Line) || std::ranges::binary_search(Kept, Line.data());
    };
    return Found.accepts(
        llvm::join(llvm::make_filter_range(Lines, Stays), "\n"));
  });
}

std::string reduce::reduceModule(const Module &M, Oracle ShowsFault) {
  Search Found(toText(M), parseModule, ShowsFault);
  return Found.repeat([&] {
    for (unsigned Side : {0, 1})
      editInstructions(
          Found, [](const Instruction &I) { return I.is(Opcode::CondBr); },
          [&](ArrayRef<Instruction *> Branches) {
            for (Instruction *Branch : Branches)
              foldBranch(*Branch->getParent(), Branch->blocks()[Side]);
          });
    editInstructions(
        Found,
        [](const Instruction &I) {
          return !I.isTerminator() && !I.is(Opcode::Result);
        },
        eraseInstructions);
    removeDeclarations(Found);
    removeLocals(Found);
  });
}
