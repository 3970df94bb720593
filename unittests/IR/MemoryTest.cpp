//===- MemoryTest.cpp - Lowered memory against the interpreter ------------===//

#include "ts/Transforms/Memory.h"
#include "ts/Analysis/Extent.h"
#include "ts/IR/TextFormat.h"
#include "ts/IR/Verifier.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Random.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

using namespace ts;

namespace {
/// Writes programs whose pointers are mostly valid. Each pointer variable keeps
/// room for 16 bytes after it, in an object of 48.
class MemoryProgramWriter {
public:
  explicit MemoryProgramWriter(uint64_t Seed)
      : Dice(Seed), Word(Dice.oneIn(2) ? "i32" : "i64"), IsTidy(Dice.oneIn(2)),
        TakesAddresses(Dice.oneIn(3)) {}
  std::string write();

private:
  void line(const char *Format, const auto &...Arguments) {
    Text += llvm::formatv(Format, Arguments...).str() + "\n";
  }
  std::string define(StringRef Ty, const char *Format,
                     const auto &...Arguments) {
    std::string Name = "%v" + std::to_string(NumNames++);
    line("{0}: {1} = {2}", Name, Ty, llvm::formatv(Format, Arguments...).str());
    return Name;
  }
  std::string pickVariable() { return "$p" + std::to_string(Dice.below(3)); }
  std::string getPointer() { return define("ptr", "load {0}", pickVariable()); }
  /// A multiple of \p Step, up to \p Most.
  std::string getNumber(unsigned Step, unsigned Most);
  std::string getPlace(unsigned Bytes);
  void writeAccess();
  void writeAssignment();
  void writeStatement(unsigned Depth);
  void writeBlock(unsigned Depth, unsigned Length) {
    for (unsigned I = 0; I < Length; ++I)
      writeStatement(Depth);
  }

  Random Dice;
  StringRef Word;
  /// Whether accesses are aligned.
  bool IsTidy;
  bool TakesAddresses;
  std::string Text;
  unsigned NumNames = 0;
};
} // namespace

std::string MemoryProgramWriter::getNumber(unsigned Step, unsigned Most) {
  if (!Dice.oneIn(4))
    return std::to_string(Step * Dice.below(Most / Step + 1));
  std::string Any = define(Word, "havoc"),
              Index = define(Word, "urem {0}, {1}", Any, Most / Step + 1);
  return define(Word, "mul {0}, {1}", Index, Step);
}

std::string MemoryProgramWriter::getPlace(unsigned Bytes) {
  std::string Base = getPointer();
  return define(
      "ptr", "offset {0}, {1}", Base,
      getNumber(IsTidy ? Bytes : 1, Dice.oneIn(40) ? 48 : 16 - Bytes));
}

void MemoryProgramWriter::writeAccess() {
  unsigned Bytes = 1 << Dice.below(Dice.oneIn(8) ? 5 : 4),
           PointerBytes = Word == "i32" ? 4 : 8;
  std::string Ty = "i" + std::to_string(8 * Bytes);
  switch (Dice.below(7)) {
  case 0:
  case 1:
    return line("output {0}", define(Ty, "load {0}", getPlace(Bytes)));
  case 2: {
    std::string Stored = Dice.oneIn(4) ? "0:" + Ty : define(Ty, "havoc");
    return line("store {0}, {1}", getPlace(Bytes), Stored);
  }
  case 3: {
    std::string Stored = getPointer();
    return line("store {0}, {1}", getPlace(PointerBytes), Stored);
  }
  case 4: {
    // What is loaded takes a variable's place only if it has room.
    std::string Loaded = define("ptr", "load {0}", getPlace(PointerBytes));
    std::string IsLive = define("bool", "inspect live {0}", Loaded),
                Offset = define(Word, "inspect offset {0}", Loaded);
    line("output {0}\noutput {1}", IsLive, Offset);
    std::string Fits = define("bool", "and {0}, {1}", IsLive,
                              define("bool", "ule {0}, 32", Offset)),
                Old = getPointer();
    return line("store {0}, {1}", pickVariable(),
                define("ptr", "select {0}, {1}, {2}", Fits, Loaded, Old));
  }
  case 5: {
    std::string To = getPlace(8), From = getPlace(8);
    return line("copy {0}, {1}, {2}", To, From, getNumber(IsTidy ? 4 : 1, 8));
  }
  default:
    std::string To = getPlace(8);
    return line("fill {0}, {1}, {2}", To, Dice.oneIn(2) ? 0 : 90,
                getNumber(IsTidy ? 4 : 1, 8));
  }
}

void MemoryProgramWriter::writeAssignment() {
  static constexpr StringRef Objects[] = {
      "@any", "@any", "@data", "@data", "@data", "@links", "@links", "@fixed"};
  std::string New;
  switch (Dice.below(TakesAddresses ? 6 : 5)) {
  case 0:
    New = define("ptr", "address {0}", Dice.pick(Objects));
    New = define("ptr", "offset {0}, {1}", New, getNumber(8, 32));
    break;
  case 1: {
    std::string Size =
        Dice.oneIn(2) ? "48" : define(Word, "add 48, {0}", getNumber(1, 9));
    New =
        define("ptr", "alloc heap {0}, 8{1}", Size, Dice.oneIn(2) ? "" : ", 7");
    break;
  }
  case 2:
    New = define("ptr", "call @countdown({0}, 2)", getPointer());
    break;
  case 3: {
    std::string Table = define("ptr", "address @methods");
    std::string Method =
        define("ptr", "load {0}",
               define("ptr", "offset {0}, {1}", Table, getNumber(8, 8)));
    std::string First = getPointer();
    New = define("ptr", "call {0}({1}, {2})", Method, First, getPointer());
    break;
  }
  case 4:
    // An object that is gone by the next turn of a loop.
    New = define("ptr", "alloc stack 48, 8");
    line("store {0}, {1}", pickVariable(), New);
    writeAccess();
    writeAccess();
    for (int Index = 0; Index < 3; ++Index) {
      std::string Old = define("ptr", "load $p{0}", Index),
                  IsLocal = define("bool", "same {0}, {1}", Old, New);
      line("store $p{0}, {1}", Index,
           define("ptr", "select {0}, {1}, {2}", IsLocal,
                  define("ptr", "address @data"), Old));
    }
    return line("free stack {0}", New);
  default:
    std::string Address = define(Word, "ptrtoint {0}", getPointer());
    line("output {0}", Address);
    New = define("ptr", "inttoptr {0}", Address);
  }
  line("store {0}, {1}", pickVariable(), New);
}

void MemoryProgramWriter::writeStatement(unsigned Depth) {
  unsigned Label = NumNames++;
  switch (Dice.below(Depth ? 14 : 12)) {
  case 0:
  case 1:
  case 2:
    return writeAssignment();
  case 3: {
    std::string First = getPointer(), Second = getPointer();
    line("output {0}", define("bool", "{0} {1}, {2}",
                              Dice.oneIn(2) ? "eq" : "same", First, Second));
    return line("output {0}", define(Word, "inspect size {0}", First));
  }
  case 4: {
    std::string Old = getPointer(),
                IsDue = define("bool", "and {0}, {1}",
                               define("bool", "inspect heap {0}", Old),
                               Dice.oneIn(2));
    return line("br {0}, ^free{1}, ^kept{1}\n^free{1}:\nfree heap {2}\nbr "
                "^kept{1}\n^kept{1}:",
                IsDue, Label, Old);
  }
  case 12:
    line("br {0}, ^then{1}, ^end{1}\n^then{1}:", define("bool", "havoc"),
         Label);
    writeBlock(Depth - 1, 3);
    return line("br ^end{0}\n^end{0}:", Label);
  case 13: {
    line("local $i{0}: i32\nstore $i{0}, 0\nbr ^loop{0}\n^loop{0}:", Label);
    writeBlock(Depth - 1, 4);
    std::string Next =
        define("i32", "add {0}, 1", define("i32", "load $i{0}", Label));
    line("store $i{0}, {1}", Label, Next);
    return line("br {0}, ^loop{1}, ^end{1}\n^end{1}:",
                define("bool", "lt {0}, 3", Next), Label);
  }
  default:
    return writeAccess();
  }
}

std::string MemoryProgramWriter::write() {
  line("tsir 2\ntarget {0} {1}", Word.drop_front(),
       Dice.oneIn(2) ? "little" : "big");
  Text += R"(object @any: 48, 8
object @data: 48, 8 = "The quick brown fox jumps over"
object @links: 48, 8 = "0123456789abcdefghijkl", [0: @data + 8], [8: @links], [32: @any]
constant @fixed: 48, 8 = "Sphinx of black quartz", [8: @data]
constant @methods: 16, 8 = "", [0: @first], [8: @second]
func @first(%a: ptr, %b: ptr): ptr {
  ret %a
}
func @second(%a: ptr, %b: ptr): ptr {
  ret %b
}
func @countdown(%p: ptr, %n: i8): ptr {
  %local: ptr = alloc stack 1, 1
  store %local, %n
  %done: bool = eq %n, 0
  br %done, ^return, ^again
^again:
  %less: i8 = sub %n, 1
  %q: ptr = call @countdown(%p, %less)
  br ^return
^return:
  %r: ptr = phi [%p, ^entry], [%q, ^again]
  %kept: i8 = load %local
  output %kept
  free stack %local
  ret %r
}
func @main() {
)";
  for (auto [Index, Object] :
       llvm::enumerate(std::array{"@any", "@data", "@links"})) {
    line("local $p{0}: ptr", Index);
    line("store $p{0}, {1}", Index, define("ptr", "address {0}", Object));
  }
  writeBlock(2, 4 + Dice.below(14));
  return Text + "ret\n}\n";
}

/// Gives the inputs of a lowered module any values, but for addresses that are
/// apart. \returns false if it has an input that guesses.
static bool drawLoweredInputs(const Module &M, Random &Dice,
                              RunInputs &Inputs) {
  int64_t NextAddress = 0;
  for (const Slot *S : M.globals()) {
    Type Ty = S->getType();
    if (!S->isInput())
      continue;
    bool IsAddress = S->getName().starts_with("&");
    if (IsAddress && Ty.isArray())
      return false;
    ArrayValue Array{int64_t(Dice.next())};
    for (int I = 0; I < 20; ++I)
      Array.Elements.emplace_back(Dice.below(150), Dice.next());
    if (IsAddress)
      Inputs.set(*S, NextAddress += 0x01001000);
    else
      Inputs.set(*S, Ty.isArray() ? Array.pack(Ty)
                                  : normalize(Ty, int64_t(Dice.next())));
  }
  for (int I = 0; I < 200; ++I)
    Inputs.Choices.emplace_back(int64_t(Dice.next()));
  return true;
}

/// The outputs of a run, and how it ends.
static std::string observeRun(const Module &M, const RunInputs &Inputs) {
  std::string Seen;
  auto Observe = [&](const Instruction &I, Frame Values) {
    Seen += Values[I.getOperand(0)].toString() + " ";
    return true;
  };
  RunResult Result = Interpreter(M, [](const Instruction &I) {
                       return I.is(Opcode::Output);
                     }).run(Inputs, {.IsReplay = true, .Observe = Observe});
  return Seen + (Result.End == RunEnd::AssertionFailed
                     ? Result.Last->getMessage()
                     : getName(Result.End))
                    .str();
}

TEST(MemoryTest, LoweringKeepsEachRun) {
  const char *Wanted = std::getenv("TS_MEMORY_PROGRAMS");
  const uint64_t NumPrograms = Wanted ? std::atoi(Wanted) : 150;
  uint64_t NumCompared = 0, NumEnded = 0;
  for (uint64_t Seed = 0; Seed < NumPrograms; ++Seed) {
    std::string Text = MemoryProgramWriter(Seed).write();
    Expected<std::unique_ptr<Module>> M =
        parseModule(llvm::cantFail(SourceFile::create("random", Text)));
    ASSERT_TRUE(bool(M)) << llvm::toString(M.takeError()) << "\n" << Text;
    for (Function *F : (*M)->functions())
      statePointerRules(*F, BrokenRule::Fails);
    std::unique_ptr<Module> Plain = (*M)->clone();
    std::unique_ptr<LoweredMemory> Lowering =
        llvm::cantFail(LoweredMemory::lower(*Plain));
    ASSERT_EQ(findFault(*Plain).value_or(IRFault()).Message, "") << Text;

    Random Dice(Seed);
    for (int Run = 0; Run < 6; ++Run) {
      RunInputs Inputs;
      if (!drawLoweredInputs(*Plain, Dice, Inputs))
        break;
      std::string Seen = observeRun(*Plain, Inputs);
      ASSERT_EQ(Seen,
                observeRun(**M, Lowering->raise(Inputs, {.IsReplay = true})))
          << "seed " << Seed << "\n"
          << Text;
      ++NumCompared;
      NumEnded += Seen.ends_with("Terminated");
    }
  }
  // Both kinds of run must be common, or this would show little.
  EXPECT_GT(NumCompared, 3 * NumPrograms);
  EXPECT_GT(NumEnded, NumCompared / 2);
  EXPECT_LT(NumEnded, NumCompared * 19 / 20);
}

TEST(ExtentTest, ExtentsThatShareAByteMayOverlap) {
  Random Dice(1);
  auto Draw = [&] {
    uint64_t First = Dice.below(20), Stride = 1 + Dice.below(12),
             Count = Dice.below(4);
    return Extent{First, First + Count * Stride, Count ? Stride : 0,
                  unsigned(1 + Dice.below(8))};
  };
  auto GetBytes = [](const Extent &E) {
    uint64_t Set = 0;
    for (uint64_t Index = 0; Index < E.count(); ++Index)
      Set |= llvm::maskTrailingOnes<uint64_t>(E.Width)
             << (E.First + Index * E.Stride);
    return Set;
  };
  for (int Trial = 0; Trial < 20000; ++Trial) {
    Extent A = Draw(), B = Draw();
    ASSERT_TRUE(!(GetBytes(A) & GetBytes(B)) || A.mayOverlap(B));
  }
  // Two fields of an array of structs stay apart.
  EXPECT_FALSE((Extent{0, 120, 12, 4}.mayOverlap({4, 124, 12, 8})));
}
