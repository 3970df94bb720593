//===- Rules.cpp - The user's tests, lowered into a module ----------------===//

#include "ts/Driver/Check/Rules.h"
#include "ts/Analysis/CallGraph.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/IR/IRBuilder.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using llvm::createStringError;

/// Adds each of \p Texts to \p M as a rule of \p Kind.
static Error lowerRules(Module &M, StringRef Kind, StringRef Flag,
                        const auto &Texts, const PolicyOptions &Policies) {
  // A write that is dropped must not satisfy a rule, so an argument or a
  // scratch variable means what it started as.
  auto Resolve = [&](Slot &Variable, bool IsOld) {
    StringRef Name = Variable.getName();
    bool IsDropped =
        !Policies.isKept(Name) && Name != tinyscript::OutputVariable;
    return IsOld || IsDropped ? getOldValue(M, Variable) : &Variable;
  };
  for (auto [Index, Text] : llvm::enumerate(Texts)) {
    std::string Name = getRuleName(Kind, Index);
    if (M.findFunction(Name))
      return createStringError("the module already holds a test from " + Flag);
    Expected<SourceFile> Source =
        SourceFile::create(("<" + Flag + ">").str(), std::string(Text));
    if (!Source)
      return Source.takeError();
    if (Error E = Kind == Declassification
                      ? tinyscript::lowerExpression(*Source, M, Name)
                  : Kind == PreTest
                      ? tinyscript::lowerTest(*Source, M, Name)
                      : tinyscript::lowerTest(*Source, M, Name, Resolve))
      return E;
  }
  return Error::success();
}

Error ts::checkRules(const CheckOptions &Options) {
  for (auto [Kind, Flag, Texts] :
       {std::tuple(PreTest, "-pre", &Options.Pre),
        {InvariantTest, "-invariant", &Options.Invariant},
        {PostTest, "-post", &Options.Post},
        {PreTest, "-preserve", &Options.Preserve},
        {Declassification, "-declassify", &Options.Declassify}}) {
    if (Texts->empty())
      continue;
    Module Scratch("");
    if (Error E = lowerRules(Scratch, Kind, Flag, *Texts, {}))
      return E;
  }
  return Error::success();
}

Error ts::addRules(Module &M, const CheckConfig &Config) {
  const CheckOptions &Options = Config.getOptions();
  const PolicyOptions &Policies = Config.Policies;
  if (Error E = lowerRules(M, InvariantTest, "-invariant", Policies.Invariants,
                           Policies))
    return E;
  if (Error E =
          lowerRules(M, PostTest, "-post", Policies.Postconditions, Policies))
    return E;
  if (Error E = lowerRules(M, Declassification, "-declassify",
                           Options.Declassify, Policies))
    return E;

  // What -public names outright is judged even if the script leaves it alone.
  for (StringRef List : Options.Public)
    for (StringRef Glob : llvm::split(List, ','))
      if (tinyscript::isName(Glob.trim()) && !M.findGlobal(Glob.trim()))
        M.createGlobal(Type::getInt(), Glob.trim());
  for (const auto &[Name, Value] : Options.Arguments)
    if (Slot *S = M.findGlobal(Name); S && !Policies.hasSecretName(Name))
      S->Initializer = Value;
  return Error::success();
}

static void wrapEntry(Module &M) {
  Function &Entry = M.getEntry();
  Function &Outer = *M.createFunction(Entry.getName() + ".start", Entry,
                                      FunctionKind::Helper);
  IRBuilder B = IRBuilder::atEnd(*Outer.createBlock("entry"));
  Instruction *Call =
      B.createCall(&Entry, SmallVector<Value *>(Outer.arguments()));
  B.createRet(llvm::to_vector_of<Value *>(Call->getResults()));
  M.setEntry(Outer);
}

bool ts::namesParameter(StringRef Conjunct, ArrayRef<Argument *> Parameters) {
  return llvm::any_of(tinyscript::findNames(Conjunct), [&](StringRef Name) {
    return std::ranges::count(Parameters, Name, &Value::getName) > 0;
  });
}

Error ts::assumePrecondition(Module &M, ArrayRef<StringRef> Conjuncts,
                             ArrayRef<Argument *> Parameters) {
  if (Conjuncts.empty())
    return Error::success();
  if (llvm::is_contained(findCallees(M.getEntry()), &M.getEntry()))
    wrapEntry(M);
  ArrayRef<Argument *> Given = M.getEntry().arguments();
  SmallVector<Function *> Tests;
  for (auto [Number, Conjunct] : llvm::enumerate(Conjuncts)) {
    Function *Test = Tests.emplace_back(M.createFunction(
        getRuleName(PreTest, Number), Type::getBool(), FunctionKind::Monitor));
    for (auto [Named, Own] : llvm::zip(Parameters, Given))
      Test->addArgument(Own->getType(), M.save(Named->getName()));
    Expected<SourceFile> Source = SourceFile::create("<-pre>", Conjunct.str());
    if (Error E =
            Source ? tinyscript::lowerTest(*Source, *Test) : Source.takeError())
      return E;
    narrowIntegers(*Test);
  }
  assumeAtStart(Tests, [&](const Argument &A) { return Given[A.getIndex()]; });
  return Error::success();
}
