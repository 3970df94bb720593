//===- Coverage.cpp - How much of a file's code can be lifted -------------===//

#include "ts/Frontend/ELF/Coverage.h"
#include "ts/Frontend/ELF/Functions.h"
#include "ts/Frontend/Machine/Lifter.h"
#include "ts/IR/Module.h"
#include "llvm/Support/Format.h"
#include <set>

using namespace ts;
using namespace ts::elf;

namespace {
/// Keeps nothing but the constant addresses that are loaded.
class LiteralFinder final : public machine::Environment {
public:
  explicit LiteralFinder(const machine::Description &Target) : Target(Target) {}

  IRBuilder &getBuilder() override { return Builder; }
  Value *read(machine::Register R) override {
    return Builder.createHavoc(Target.Registers[R].Ty);
  }
  Value *load(Value *Address, unsigned Bytes) override {
    if (const auto *Known = dyn_cast<Constant>(Address))
      for (unsigned I = 0; I < Bytes; ++I)
        Literals.insert(
            Target.wrap(Known->getValue().getSmall() + uint64_t(I)));
    return Builder.createHavoc(Type::getBits(8 * Bytes));
  }
  Value *apply(StringRef, Type Result, ArrayRef<Value *>) override {
    return Builder.createHavoc(Result);
  }
  Value *choose(StringRef, Type Result) override {
    return Builder.createHavoc(Result);
  }
  void write(machine::Register, Value *) override {}
  void store(Value *, Value *) override {}
  void signal(StringRef, ArrayRef<Value *>) override {}

  std::set<uint64_t> Literals;

private:
  const machine::Description &Target;
  Module Scratch{"scratch"};
  IRBuilder Builder =
      IRBuilder::atEnd(*Scratch.createFunction("f")->createBlock("entry"));
};
} // namespace

Coverage elf::measureCoverage(const Image &File) {
  std::unique_ptr<machine::Lifter> Lifter = machine::Lifter::create(File.Arch);
  Coverage Result;
  bool IsThumb = false;
  for (const auto &[Start, Bounds] : findFunctions(File)) {
    IsThumb = Bounds.IsThumb.value_or(IsThumb);
    LiteralFinder Env(File.getTarget());
    // What follows the last function of a section is no code.
    uint64_t End = Bounds.End;
    for (const Section &S : File.Sections)
      if (S.Range.start() && S.Range.contains(Start))
        End = std::min(End, S.Range.end());
    for (machine::Position At{Start, IsThumb};
         At.Address >= Start && At.Address < End;) {
      if (Env.Literals.contains(At.Address)) {
        ++At.Address;
        continue;
      }
      machine::MachineInstruction I =
          Lifter->decode(File.getCode(At.Address), At);
      At = I.Next;
      if (!I.IsValid)
        ++Result.NumUndecodable;
      else if (Lifter->lift(I, Env).TheKind != machine::Effect::Unsupported)
        ++Result.NumLifted;
      else
        ++Result
              .Unsupported[StringRef(Lifter->print(I)).split(' ').first.str()];
    }
  }
  return Result;
}

void elf::printCoverage(const Coverage &Measured, raw_ostream &OS) {
  std::vector<std::pair<std::string, uint64_t>> Rest(
      Measured.Unsupported.begin(), Measured.Unsupported.end());
  llvm::stable_sort(Rest, [](auto &A, auto &B) { return A.second > B.second; });
  uint64_t Total = Measured.NumLifted;
  for (uint64_t Count : llvm::make_second_range(Rest))
    Total += Count;
  OS << "lifted " << Measured.NumLifted << " of " << Total << " instructions";
  if (Total)
    OS << llvm::format(" (%.2f%%)",
                       100.0 * double(Measured.NumLifted) / double(Total));
  OS << "; " << Measured.NumUndecodable << " more are data or undefined\n";
  for (const auto &[Mnemonic, Count] : Rest)
    OS << llvm::format_decimal(static_cast<int64_t>(Count), 8) << ' '
       << Mnemonic << '\n';
}
