//===- LowerRules.cpp - From options to rules and rights ------------------===//

#include "ts/Driver/Check/Program.h"
#include "ts/Frontend/Tinyscript/Tinyscript.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using llvm::createStringError;

static bool canMatchName(StringRef Glob) {
  std::string Example;
  for (; !Glob.empty(); Glob = Glob.drop_front()) {
    Example += StringRef("*?[").contains(Glob.front()) ? '_' : Glob.front();
    if (Glob.front() == '[')
      Glob = Glob.substr(std::min(Glob.find(']', 2), Glob.size() - 1));
  }
  return tinyscript::isName(Example + "_");
}

Error ts::compileGlobs(StringRef Flag, ArrayRef<std::string> Lists,
                       NameSet &Set) {
  for (StringRef List : Lists)
    for (StringRef Glob : llvm::split(List, ',')) {
      Glob = Glob.trim();
      auto Complain = [&](const Twine &Why) {
        return createStringError("bad pattern " + quote(Glob) + " in " + Flag +
                                 ": " + Why);
      };
      if (Error E = llvm::GlobPattern::create(Glob).moveInto(
              Set.Globs.emplace_back()))
        return Complain(llvm::toString(std::move(E)));
      // A rule that matches nothing would vanish without a word.
      bool MayBeEmpty = Flag != "-public" && Flag != "-arguments";
      if (Flag != "-inputs" &&
          (Glob.empty() ? !MayBeEmpty : !canMatchName(Glob)))
        return Complain("no name matches it; separate names with commas");
    }
  return Error::success();
}

Expected<PolicyOptions> ts::makePolicyOptions(const CheckOptions &Options) {
  PolicyOptions Result{.StepBound = Options.StepBound,
                       .SourcePrefixes = Options.getSourcePrefixes(),
                       .Invariants = Options.getConjuncts(InvariantTest),
                       .Postconditions = Options.getConjuncts(PostTest)};
  for (auto [Flag, Globs, Set] :
       {std::tuple("-inputs", &Options.Inputs, &Result.Inputs),
        {"-public", &Options.Public, &Result.Public},
        {"-arguments", &Options.ArgumentNames, &Result.Reserved}})
    if (Error E = compileGlobs(Flag, *Globs, *Set))
      return E;
  for (auto [Flag, Lists, Right] :
       {std::tuple("-writable", &Options.Writable, &Result.Writable),
        {"-readable", &Options.Readable, &Result.Readable},
        {"-shared", &Options.Shared, &Result.Shared}})
    for (const std::vector<std::string> &Globs : *Lists)
      if (Error E = compileGlobs(Flag, Globs, Right->Grants.emplace_back()))
        return E;
  for (StringRef Name : llvm::make_first_range(Options.Arguments))
    Result.Arguments.insert(Name);
  return Result;
}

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

Error ts::addRules(Module &M, const CheckOptions &Options) {
  Expected<PolicyOptions> Policies = makePolicyOptions(Options);
  if (!Policies)
    return Policies.takeError();
  for (auto [Kind, Flag] : {std::pair(PreTest, "-pre"),
                            {InvariantTest, "-invariant"},
                            {PostTest, "-post"}})
    if (Error E =
            lowerRules(M, Kind, Flag, Options.getConjuncts(Kind), *Policies))
      return E;
  // A .tsir file must not add to the rules by the names of its functions.
  if (size_t Count = Options.getConjuncts(PreTest).size();
      Count && M.findFunction(getRuleName(PreTest, Count)))
    return createStringError("the module already holds a test from -pre");
  if (Error E = lowerRules(M, Declassification, "-declassify",
                           Options.Declassify, *Policies))
    return E;

  // What -public names outright is judged even if the script leaves it alone.
  for (StringRef List : Options.Public)
    for (StringRef Glob : llvm::split(List, ','))
      if (tinyscript::isName(Glob.trim()) && !M.findGlobal(Glob.trim()))
        M.createGlobal(Type::getInt(), Glob.trim());
  for (const auto &[Name, Value] : Options.Arguments)
    if (Slot *S = M.findGlobal(Name); S && !Policies->hasSecretName(Name))
      S->Initializer = Value;
  return Error::success();
}
