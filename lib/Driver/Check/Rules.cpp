//===- Rules.cpp - The user's tests, lowered into a module ----------------===//

#include "ts/Driver/Check/Rules.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Transforms/Scalar.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using llvm::createStringError;

/// Adds each of \p Texts to \p M as a rule of \p Kind.
static Error lowerRules(Module &M, Rule Kind, StringRef Flag, const auto &Texts,
                        const PolicyOptions &Policies) {
  // A write that is dropped must not satisfy a rule, so an argument or a
  // scratch variable means what it started as.
  auto Resolve = [&](Slot &Variable, bool IsOld) {
    StringRef Name = Variable.getName();
    bool IsDropped =
        !Policies.isKept(Name) && Name != tinyscript::OutputVariable;
    return IsOld || IsDropped ? getOldValue(M, Variable) : &Variable;
  };
  if (!Texts.empty() && !findRules(M, Kind).empty())
    return createStringError("the module already holds a test from " + Flag);
  for (StringRef Text : Texts) {
    Expected<SourceFile> Source =
        SourceFile::create(("<" + Flag + ">").str(), std::string(Text));
    if (!Source)
      return Source.takeError();
    Function &F = createRule(M, Kind);
    if (Error E =
            Kind == Rule::Declassify ? tinyscript::lowerExpression(*Source, F)
            : Kind == Rule::Pre      ? tinyscript::lowerTest(*Source, F)
                                : tinyscript::lowerTest(*Source, F, Resolve))
      return E;
  }
  return Error::success();
}

Error ts::checkRules(const CheckOptions &Options) {
  for (auto [Kind, Flag, Texts] :
       {std::tuple(Rule::Pre, "-pre", &Options.Pre),
        {Rule::Invariant, "-invariant", &Options.Invariant},
        {Rule::Post, "-post", &Options.Post},
        {Rule::Pre, "-preserve", &Options.Preserve},
        {Rule::Declassify, "-declassify", &Options.Declassify}}) {
    if (Texts->empty())
      continue;
    Module Scratch("");
    if (Error E = lowerRules(Scratch, Kind, Flag, *Texts, {}))
      return E;
  }
  return Error::success();
}

std::vector<StringRef> ts::findPublicNames(const CheckOptions &Options) {
  std::vector<StringRef> Names;
  for (StringRef List : Options.Public)
    for (StringRef Glob : llvm::split(List, ','))
      if (tinyscript::isName(Glob.trim()))
        Names.push_back(Glob.trim());
  return Names;
}

Error ts::addRules(Module &M, const CheckConfig &Config) {
  const CheckOptions &Options = Config.getOptions();
  const PolicyOptions &Policies = Config.Policies;
  if (Error E = lowerRules(M, Rule::Invariant, "-invariant",
                           Policies.Invariants, Policies))
    return E;
  if (Error E =
          lowerRules(M, Rule::Post, "-post", Policies.Postconditions, Policies))
    return E;
  if (Error E = lowerRules(M, Rule::Declassify, "-declassify",
                           Options.Declassify, Policies))
    return E;

  // What -public names outright is judged even if the script leaves it alone.
  for (StringRef Name : findPublicNames(Options))
    if (!M.findGlobal(Name))
      M.createGlobal(Type::getInt(), Name);
  for (const auto &[Name, Value] : Options.Arguments)
    if (Slot *S = M.findGlobal(Name); S && !Policies.hasSecretName(Name))
      S->Initializer = Value;
  return Error::success();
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
  wrapRecursiveEntry(M);
  ArrayRef<Argument *> Given = M.getEntry().arguments();
  SmallVector<Function *> Tests;
  for (StringRef Conjunct : Conjuncts) {
    Function *Test = Tests.emplace_back(&createRule(M, Rule::Pre));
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
