//===- Functions.cpp - Where functions begin and end ----------------------===//

#include "ts/Frontend/ELF/Functions.h"
#include "Frames.h"
#include "llvm/Support/MathExtras.h"

using namespace ts;
using namespace ts::elf;

namespace {
class FunctionFinder {
public:
  explicit FunctionFinder(const Image &File) : File(File) {}
  std::map<uint64_t, FunctionBounds> run();

private:
  /// \p Size is 0 if it is not known.
  void add(uint64_t Address, uint64_t Size, std::optional<bool> IsThumb);
  void addPointer(uint64_t CodePointer) {
    bool IsThumb = File.getTarget().HasThumb && CodePointer & 1;
    add(CodePointer - IsThumb, 0, IsThumb);
  }
  void addFrame(Frame Code);
  void readUnwindIndex(const Section &Table);

  const Image &File;
  std::map<uint64_t, FunctionBounds> Found;
};
} // namespace

void FunctionFinder::add(uint64_t Address, uint64_t Size,
                         std::optional<bool> IsThumb) {
  uint64_t Room = File.getCode(Address).size();
  if (Room == 0)
    return;
  FunctionBounds &Bounds = Found[Address];
  if (!Bounds.IsEndStated)
    Bounds.End = Address + (Size ? std::min(Size, Room) : Room);
  Bounds.IsEndStated |= Size != 0;
  if (!Bounds.IsThumb)
    Bounds.IsThumb = File.getTarget().HasThumb ? IsThumb : false;
}

void FunctionFinder::addFrame(Frame Code) {
  const machine::Description &Target = File.getTarget();
  uint64_t Start = Code.Start - (Target.HasThumb && Code.Start & 1);
  uint64_t Prelude =
      Target.Files.ReadPrelude ? File.findCallee(Start) - Start : 0;
  if (Code.Size > Prelude)
    add(Start + Prelude, Code.Size - Prelude, std::nullopt);
}

/// Each entry of two words begins with a distance of 31 bits. Linkers merge the
/// entries of neighbours that unwind alike.
void FunctionFinder::readUnwindIndex(const Section &Table) {
  for (uint64_t At = 0; At + 8 <= Table.Bytes.size(); At += 8) {
    uint64_t Entry = Table.Range.start() + At;
    uint64_t Start = Entry + llvm::SignExtend64<31>(File.readNumber(Entry, 4));
    add(File.getTarget().wrap(Start) & ~uint64_t(1), 0, std::nullopt);
  }
}

std::map<uint64_t, FunctionBounds> FunctionFinder::run() {
  // Labels within a function, and those of data among code, have no size.
  for (const Symbol &S : File.Symbols)
    if (S.IsCode && S.Size)
      add(S.Address, S.Size, S.IsThumb);
  for (const Export &S : File.Exports)
    if (S.IsCode)
      add(S.Address, S.Size, S.IsThumb);
  for (Frame Code : readFrames(File))
    addFrame(Code);
  for (const Symbol &S : File.Symbols) {
    auto After = Found.upper_bound(S.Address);
    bool IsWithin = After != Found.begin() &&
                    std::prev(After)->first != S.Address &&
                    std::prev(After)->second.IsEndStated &&
                    S.Address < std::prev(After)->second.End;
    if (S.IsCode && !IsWithin)
      add(S.Address, 0, S.IsThumb);
  }
  for (uint64_t Pointer :
       llvm::concat<const uint64_t>(File.Constructors, File.Destructors))
    addPointer(Pointer);
  for (uint64_t Address : llvm::make_first_range(File.TablePointers))
    addPointer(Address);
  if (File.Entry)
    addPointer(File.Entry);
  if (const Section *Table = File.findSection(".ARM.exidx"))
    readUnwindIndex(*Table);

  uint64_t Next = UINT64_MAX;
  for (auto &[Start, Bounds] : llvm::reverse(Found)) {
    Bounds.End = std::min(Bounds.End, std::exchange(Next, Start));
    if (File.getTarget().IsThumbOnly)
      Bounds.IsThumb = true;
  }
  return std::move(Found);
}

std::map<uint64_t, FunctionBounds> elf::findFunctions(const Image &File) {
  return FunctionFinder(File).run();
}
