//===- TestWriter.cpp - A violation, as C for an ordinary compiler --------===//

// The test is a file of its own with no headers, so its functions need only the
// machine's idea of their types. Each gives the run's values in turn.

#include "TestWriter.h"
#include "ts/SMT/Float.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace ts;

/// Weak, as the program may have its own.
static constexpr StringRef VerifierFunctions = R"(void abort(void), _Exit(int);
int dprintf(int, const char *, ...);
#define WEAK __attribute__((weak))
#define FAIL(name) (dprintf(2, "Assertion failed: " #name "\n"), abort())
#define FAILS(name) WEAK void name(void) { FAIL(name); }
#define ASSERTS(name) WEAK void name(int holds) { if (!holds) FAIL(name); }
#define ASSUMES(name) WEAK void name(int holds) { if (!holds) _Exit(0); }
FAILS(reach_error) FAILS(__VERIFIER_error) FAILS(klee_abort)
ASSERTS(assert) ASSERTS(__VERIFIER_assert) ASSERTS(__CPROVER_assert)
ASSERTS(__CPROVER_precondition) ASSERTS(__CPROVER_postcondition)
ASSERTS(__ESBMC_assert) ASSERTS(klee_assert)
ASSUMES(assume) ASSUMES(__VERIFIER_assume) ASSUMES(__CPROVER_assume)
ASSUMES(__ESBMC_assume) ASSUMES(klee_assume) ASSUMES(assume_abort_if_not)
)";

/// The library's functions that only give a number, and so can be replaced.
static bool isLibraryInput(StringRef Name) {
  return llvm::is_contained({"rand", "random", "getchar", "getc", "fgetc"},
                            Name);
}

static bool isAllocator(StringRef Name) {
  return llvm::is_contained(
      {"malloc", "calloc", "realloc", "aligned_alloc", "strdup", "strndup"},
      Name);
}

/// The library's functions whose input a test does not give.
static bool readsTheWorld(StringRef Name) {
  return Name.ends_with("scanf") ||
         llvm::is_contained({"fgets", "fopen", "fread", "getdelim", "getenv",
                             "getline", "gets", "klee_make_symbolic",
                             "klee_range", "read", "recv",
                             "__CPROVER_havoc_object", "__CPROVER_havoc_slice"},
                            Name);
}

/// What the model \p Name chooses that this machine's library need not.
static StringRef describeLiberty(StringRef Name) {
  return llvm::StringSwitch<StringRef>(Name)
      .Cases("disturb_errno", "parse_magnitude",
             "errno where the standards leave it open")
      .Case("qsort", "the order in which qsort compares")
      .Default("");
}

static bool isLibraryOutput(StringRef Name) {
  return Name.contains("printf") ||
         llvm::is_contained({"puts", "fputs", "putchar", "putc", "fputc",
                             "perror", "fflush", "fclose"},
                            Name);
}

static bool isIdentifier(StringRef Name) {
  return !Name.empty() && !llvm::isDigit(Name.front()) &&
         llvm::all_of(Name,
                      [](char C) { return llvm::isAlnum(C) || C == '_'; });
}

static std::string spellTypeInC(Type Ty) {
  unsigned Width = Ty.getWidth();
  if (Ty.isShownAsFloat())
    return Width == 32 ? "float" : Width == 64 ? "double" : "long double";
  if (Width == 1 || Ty.isBool())
    return "_Bool";
  return std::string(Ty.isShownUnsigned() ? "unsigned " : "signed ") +
         (Width == 8     ? "char"
          : Width == 16  ? "short"
          : Width == 32  ? "int"
          : Width == 128 ? "__int128"
                         : "long long");
}

static std::string spellValueInC(Type Ty, const BigInt &Value) {
  if (Ty.isShownAsFloat()) {
    std::string Text = StringRef(formatFloat(Ty, Value)).lower();
    if (StringRef(Text).contains('n'))
      return std::string(Value.isNegative() ? "-" : "") +
             (StringRef(Text).contains("nan") ? "__builtin_nan(\"\")"
                                              : "__builtin_inf()");
    return Text + (Text.find_first_of(".e") == std::string::npos ? ".0" : "") +
           (Ty.getWidth() == 32   ? "f"
            : Ty.getWidth() == 64 ? ""
                                  : "L");
  }
  if (Ty.getWidth() > 64)
    return "(unsigned __int128)" + (Value >> 64).wrapUnsigned(64).toString() +
           "u << 64 | " + Value.wrapUnsigned(64).toString() + "u";
  if (Ty.isShownUnsigned())
    return Value.wrapUnsigned(Ty.getWidth()).toString() + "u";
  return Value == INT64_MIN ? "-9223372036854775807 - 1" : Value.toString();
}

namespace {
class TestWriter {
public:
  TestWriter(const Module &M, const RunInputs &Inputs) : M(M), Inputs(Inputs) {}
  std::string write(Deadline Limit);

private:
  struct Answers {
    Type Ty = Type::getBits(32);
    std::vector<std::string> Values;
  };
  void observe(const Instruction &I, Frame Values);
  void record(StringRef Name, Type Ty, const BigInt &Value);
  void writeFunctions(raw_ostream &OS) const;
  void writeStart(const Interpreter &Machine, raw_ostream &OS);

  const Module &M;
  const RunInputs &Inputs;
  llvm::MapVector<StringRef, Answers> Functions;
  /// For each call of an allocator, whether it gave a block.
  llvm::MapVector<StringRef, std::vector<std::string>> Allocations;
  std::set<std::string> OutOfReach;
};
} // namespace

void TestWriter::record(StringRef Name, Type Ty, const BigInt &Value) {
  Answers &Of = Functions[Name];
  Of.Ty = Ty;
  Of.Values.push_back(spellValueInC(Ty, Value));
}

void TestWriter::observe(const Instruction &I, Frame Values) {
  const Function &F = I.getParent()->getFunction();
  if (I.is(Opcode::Ret)) {
    const BigInt &Result = Values[I.getOperand(0)];
    if (isAllocator(F.getLabel()))
      Allocations[F.getLabel()].emplace_back(Result.isZero() ? "0" : "1");
    else
      record(F.getLabel(), F.getReturnType(), Result);
    return;
  }
  // A struct that is returned has a choice for each member.
  auto [Callee, Member] = I.getName().split("()");
  bool IsResult = I.getName().contains("()") && Functions.contains(Callee) &&
                  !F.is(FunctionKind::Helper);
  if (StringRef Liberty = describeLiberty(Callee);
      F.is(FunctionKind::Helper) && !Liberty.empty() && !Values[&I].isZero())
    OutOfReach.insert(Liberty.str());
  else if (IsResult && Member.ltrim(".0123456789").empty())
    record(Callee, I.getType(), Values[&I]);
  else if (IsResult)
    OutOfReach.insert("the struct from " + Callee.str());
  else if (!I.getName().empty() && !Values[&I].isZero() &&
           !F.is(FunctionKind::Helper) && !readsTheWorld(Callee))
    OutOfReach.insert(Callee.split('.').first.str());
}

void TestWriter::writeFunctions(raw_ostream &OS) const {
  for (const auto &[Name, Of] : Functions)
    OS << llvm::formatv(R"(
{0} {1}() {{
  static const {0} values[] = {{{2}0};
  static unsigned next;
  return values[next < {3} ? next++ : next];
}
)",
                        spellTypeInC(Of.Ty), Name,
                        llvm::join(Of.Values, ", ") +
                            (Of.Values.empty() ? "" : ", "),
                        Of.Values.size());
  // Each of them takes two words at most.
  for (const auto &[Name, Succeeds] : Allocations)
    OS << llvm::formatv(R"(
void *__real_{0}(void *, void *);
void *__wrap_{0}(void *first, void *second) {{
  static const char succeeds[] = {{{1}, 1};
  static unsigned next;
  return succeeds[next < {2} ? next++ : next] ? __real_{0}(first, second) : 0;
}
)",
                        Name, llvm::join(Succeeds, ", "), Succeeds.size());
}

void TestWriter::writeStart(const Interpreter &Machine, raw_ostream &OS) {
  for (const Slot *S : M.globals())
    if (const BigInt *Given = Inputs.find(*S);
        S->isInput() && isIdentifier(S->getName()) && !S->getType().isArray() &&
        !S->getName().starts_with("__ts_"))
      OS << "WEAK " << spellTypeInC(S->getType()) << ' ' << S->getName()
         << " = " << spellValueInC(S->getType(), Given ? *Given : BigInt())
         << ";\n";
    else if (S->isInput() && Machine.wasInputRead(*S))
      OutOfReach.insert("a variable that no file defines");

  const Function &Entry = M.getEntry();
  std::vector<std::string> Types, Values;
  bool IsCallable =
      isIdentifier(Entry.getLabel()) && Entry.collect(Opcode::Alloc).empty() &&
      Entry.results().size() < 2 && !M.findFunction("__ts_make_arguments");
  for (const Argument *A : Entry.arguments()) {
    IsCallable &= isIdentifier(A->getName()) && !A->getType().isArray();
    Types.push_back(spellTypeInC(A->getType()));
    Values.push_back(IsCallable
                         ? spellValueInC(A->getType(),
                                         A->getIndex() < Inputs.Arguments.size()
                                             ? Inputs.Arguments[A->getIndex()]
                                             : BigInt())
                         : "");
  }
  if (Entry.getLabel() == "main" && Types.empty())
    return;
  if (!IsCallable) {
    OutOfReach.insert("the arguments of the entry");
    return;
  }
  // It runs ahead of any `main`, and may itself be that.
  OS << llvm::formatv(R"(
void entry({1}) __asm__("{0}");
__attribute__((constructor)) static void start(void) {{
  entry({2});
  _Exit(0);
}
)",
                      Entry.getLabel(),
                      Types.empty() ? "void" : llvm::join(Types, ", "),
                      llvm::join(Values, ", "));
  if (Entry.getLabel() != "main")
    OS << "WEAK int main(void) { return 0; }\n";
}

std::string TestWriter::write(Deadline Limit) {
  for (const Function *F : M.functions())
    if (readsTheWorld(F->getLabel()) && !F->is(FunctionKind::Procedure))
      OutOfReach.insert("the input of " + F->getLabel().str());
    else if (F->is(FunctionKind::External) && isIdentifier(F->getLabel()) &&
             !isLibraryOutput(F->getLabel()))
      Functions[F->getLabel()];
  Interpreter Machine(M, [](const Instruction &I) {
    const Function &F = I.getParent()->getFunction();
    return I.is(Opcode::Havoc) ||
           (I.is(Opcode::Ret) && I.operands().size() == 1 &&
            F.is(FunctionKind::Helper) &&
            (isLibraryInput(F.getLabel()) || isAllocator(F.getLabel())));
  });
  Machine.run(Inputs, {.Limit = Limit,
                       .IsReplay = true,
                       .Observe = [&](const Instruction &I, Frame Values) {
                         return observe(I, Values), true;
                       }});
  if (M.Memory && llvm::any_of(Inputs.Choices, [](const BigInt &Choice) {
        return !Choice.isNumber();
      }))
    OutOfReach.insert("memory that the program does not write");

  Allocations.remove_if(
      [](const auto &Calls) { return !llvm::is_contained(Calls.second, "0"); });

  std::string Body;
  llvm::raw_string_ostream OS(Body);
  writeFunctions(OS);
  writeStart(Machine, OS);
  std::string Head =
      "/* The inputs of a run that fails. Compile this beside the program:\n * "
      "  cc -g -fsanitize=address,undefined -fno-sanitize-recover=all";
  for (StringRef Allocator : llvm::make_first_range(Allocations))
    Head += " -Wl,--wrap=" + Allocator.str();
  Head += "\n";
  if (!OutOfReach.empty())
    Head += " * The run may also rest on what no test can set: " +
            llvm::join(OutOfReach, ", ") + ".\n";
  return Head + " */\n" + VerifierFunctions.str() + Body;
}

std::string ts::writeTest(const Module &M, const RunInputs &Inputs,
                          Deadline Limit) {
  return TestWriter(M, Inputs).write(Limit);
}
