//===- Witness.cpp - Runs of machine code, in the user's terms ------------===//

#include "Witness.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

/// Adds the inputs that \p Index starts from, by additions and choices.
static void findBases(const Value *Index, llvm::DenseSet<const Value *> &Seen,
                      std::set<std::string> &Bases) {
  auto IsInput = [](const Value *V) {
    const auto *I = dyn_cast<Instruction>(V);
    return I && I->is(Opcode::Load) && I->getSlot()->isInput();
  };
  for (SmallVector<const Value *> Work{Index}; !Work.empty();) {
    const auto *I = dyn_cast<Instruction>(Work.pop_back_val());
    if (!I || !Seen.insert(I).second)
      continue;
    if (IsInput(I))
      Bases.insert(I->getSlot()->getName().str());
    else if (I->is(Opcode::Phi) || I->is(Op::Ite))
      llvm::append_range(Work, I->operands().drop_front(I->is(Op::Ite)));
    else if (I->is(Op::Add) && llvm::all_of(I->operands(), IsInput))
      Work.push_back(I->getOperand(0));
    else if (I->is(Op::Add))
      llvm::append_range(Work, I->operands());
  }
}

static std::set<std::string> findPointerInputs(const ProgramPair &Programs) {
  std::set<std::string> Bases;
  llvm::DenseSet<const Value *> Seen;
  for (const std::unique_ptr<Module> &M : Programs.Modules)
    for (const Instruction *Access :
         M->getEntry().collect([](const Instruction &I) {
           return (I.is(Op::Read) || I.is(Op::Write)) &&
                  I.getOperand(0)->getType().getWidth() == 8;
         }))
      findBases(Access->getOperand(1), Seen, Bases);
  return Bases;
}

static std::optional<FieldPart> findField(const binary::Lifted &Made,
                                          const elf::Variables &Names,
                                          SourceLoc Loc) {
  auto Store = Made.InputStores.find(Loc.Length);
  if (Store == Made.InputStores.end())
    return std::nullopt;
  uint64_t Address = Store->second.Address;
  std::optional<elf::Field> Found;
  if (auto Home = Made.Addresses.locate(Address);
      Home && Home->first == binary::Old) {
    Address = Home->second;
    Found = Names.findGlobal(Address);
  }
  for (const elf::CallFrame &In : Store->second.Frames)
    if (!Found && binary::StackRegion.contains(Address))
      Found = Names.findLocal(Address, In);
  if (!Found)
    return std::nullopt;
  uint64_t Significance = Made.Addresses.Files[binary::Old]->isBigEndian()
                              ? Found->Range.end() - 1 - Address
                              : Address - Found->Range.start();
  return FieldPart{printable(Found->Name), unsigned(8 * Found->Range.size()),
                   unsigned(8 * Significance)};
}

static std::set<std::string>
findNarrowArguments(const ProgramPair &Programs,
                    const machine::Description &Machine) {
  std::set<std::string> Found;
  if (Machine.WordBits == 32 || !Machine.ExtendsIntegers)
    return Found;
  for (const std::unique_ptr<Module> &M : Programs.Modules)
    for (const Instruction *Cut :
         M->getEntry().collect([](const Instruction &I) {
           return I.is(Op::Trunc) && I.getType().getWidth() == 32;
         }))
      for (machine::Register R : Machine.Arguments)
        if (const auto *Read = dyn_cast<Instruction>(Cut->getOperand(0));
            Read && Read->is(Opcode::Load) &&
            Read->getSlot()->getName() == Machine.Registers[R].Name)
          Found.insert(Machine.Registers[R].Name);
  return Found;
}

void WitnessReader::prepare(ProgramPair &Programs) {
  NarrowArguments = findNarrowArguments(Programs, Machine);
  Options &Question = Programs.Question;
  Question.DescribePlace = [&Files = Both](Side S, SourceLoc Loc) {
    return Loc.isValid() ? Files.describe(S, Loc.getAddress()) : "";
  };
  Question.NameCell = [this](StringRef Array, const BigInt &Index,
                             unsigned Count) {
    return (Array + "[" + Made.Addresses.nameData(toAddress(Index)) +
            (Count > 1 ? " +: " + std::to_string(Count) : "") + "]")
        .str();
  };
  Question.IsStoredAt = [this](const FieldPart &Part, const BigInt &Index) {
    unsigned Before =
        Machine.IsBigEndian ? Part.Width - 8 - Part.Low : Part.Low;
    return Made.Addresses.nameData(toAddress(Index) - Before / 8) == Part.Name;
  };
  if (!Made.InputStores.empty())
    Question.FindField =
        [this, Names = std::make_shared<elf::Variables>(Both.Files[Original])](
            SourceLoc Loc) { return findField(Made, *Names, Loc); };
  // The first stream that is named needs no more than that.
  Question.NameCall =
      [First = std::string()](StringRef Callee,
                              ArrayRef<std::string> Arguments) mutable {
        if (Callee != binary::InputAnswer && Callee != binary::InputSizeAnswer)
          return std::string();
        std::string Stream = Arguments[0] + ", " + Arguments[1];
        First = First.empty() ? Stream : First;
        Stream = Stream == First ? "input" : "input(" + Stream + ")";
        return Stream + (Callee == binary::InputAnswer
                             ? "[" + Arguments.back() + "]"
                             : ".size");
      };
  if (!Model.Matched)
    return;
  // Each pointer gets a place of its own, unless it is null.
  Question.AdaptInput = [this, Pointers = findPointerInputs(Programs)](
                            size_t, StringRef Name,
                            const BigInt &Drawn) -> BigInt {
    constexpr int64_t First = 0x4000'0000, Spacing = 0x1'0000;
    auto Found = Pointers.find(Name.str());
    if (Found == Pointers.end() && NarrowArguments.contains(Name.str()))
      return Drawn.wrapSigned(32);
    if (Found == Pointers.end() || Drawn == -1)
      return Found == Pointers.end() ? Drawn : 0;
    return First + Spacing * std::distance(Pointers.begin(), Found);
  };
}

std::vector<const binary::GuessedCall *>
WitnessReader::findGuesses(Side S, const Observation &O) const {
  std::vector<const binary::GuessedCall *> Found;
  for (const binary::GuessedCall &Call : Made.Guesses[S])
    if (Call.Callee == O.Label && Both.describe(S, Call.Address) == O.Place)
      Found.push_back(&Call);
  return Found;
}

/// As in "[0x1000: 01 ff, else: 00]".
static std::string spellBytes(const BigInt &Value,
                              const machine::Description &Machine) {
  constexpr size_t MaxShown = 256;
  ArrayValue Array = ArrayValue::unpack(Value);
  std::map<uint64_t, uint8_t> Bytes;
  for (auto [Index, Byte] : Array.Elements)
    Bytes[Machine.wrap(Index)] = Byte;
  std::string Text;
  uint64_t Next = 0;
  size_t NumShown = 0;
  for (auto [Address, Byte] : Bytes) {
    if (NumShown++ == MaxShown) {
      Text += " ...";
      break;
    }
    if (Text.empty() || Address != Next)
      Text += (Text.empty() ? "" : ", ") + elf::formatAddress(Address) + ":";
    Text += " " + llvm::toHex(Byte, /*LowerCase=*/true);
    Next = Address + 1;
  }
  return "[" + Text + (Text.empty() ? "" : ", ") +
         "else: " + llvm::toHex(uint8_t(Array.Default), /*LowerCase=*/true) +
         "]";
}

void WitnessReader::spell(Side S, NamedValue &V) const {
  if (V.Ty.isArray() && V.Ty.getWidth() == 8)
    V.Text = spellBytes(V.Value, Machine);
  if (!V.Ty.isBits() || V.Ty.isShownAsFloat() || V.Ty.getWidth() > 64)
    return;
  uint64_t Bits = V.Value.getSmall() & llvm::maxUIntN(V.Ty.getWidth());
  if (V.Ty.getWidth() == 8)
    V.Text = "0x" + llvm::toHex(uint8_t(Bits), /*LowerCase=*/true);
  else if (V.Value.abs() >= int64_t(binary::NullBytes))
    V.Text = elf::formatAddress(Bits);
  if (V.Ty != Machine.getWordType() || !Model.Matched)
    return;
  const elf::Image &File = Both.Files[S];
  if (auto Found = Made.Pointees[S].find(Bits);
      Found != Made.Pointees[S].end()) {
    auto [Address, IsFunction, IsShared] = Found->second;
    std::optional<std::string> Text =
        IsFunction ? std::nullopt : File.readString(Address);
    V.Text = Text && !Text->empty() &&
                     llvm::all_of(*Text,
                                  [](char C) {
                                    return llvm::isPrint(C) || llvm::isSpace(C);
                                  })
                 ? printable(quote(*Text))
                 : "&" + printable(File.describe(
                             Address & ~uint64_t(IsFunction), IsFunction));
  } else if (auto Home = Made.Addresses.locate(Bits);
             (Home && Made.Addresses.Shifts[Home->first] &&
              Both.Files[Home->first].Writable.contains(Home->second)) ||
             binary::StackRegion.contains(Bits) ||
             binary::HeapRegion.contains(Bits)) {
    V.Text = "&" + printable(Made.Addresses.nameData(Bits));
  }
}

void WitnessReader::describe(Side S, Observation &O) const {
  if (auto Calls = findGuesses(S, O); !Calls.empty()) {
    for (auto [Datum, Name] : llvm::zip(O.Data, Calls[0]->Registers))
      Datum.Name = Name;
  } else if (O.Label == binary::TextEvent && O.Data.size() == 1) {
    llvm::raw_string_ostream OS(O.Label);
    OS << " \"";
    OS.write_escaped(binary::decodeText(O.Data[0].Value),
                     /*UseHexEscapes=*/true)
        << '"';
    O.Data.clear();
  } else if ((O.Label == binary::ReadEvent || O.Label == binary::WriteEvent ||
              O.Label == binary::FinalByteEvent) &&
             O.Data.size() == 2) {
    O.Data[1].Name = Made.Addresses.nameData(toAddress(O.Data[0].Value));
    O.Data.erase(O.Data.begin());
    if (O.Label != binary::FinalByteEvent && O.Data[0].Ty.getWidth() != 32)
      O.Label += " " + O.Data[0].Ty.getName();
  }
  for (NamedValue &V : O.Data)
    spell(S, V);
}

static bool isWholeMemory(const Observation &O) {
  return (O.Label == binary::MemoryEvent ||
          O.Label == binary::FinalMemoryEvent) &&
         O.Data.size() == 1 && O.Data[0].Ty.isArray();
}

/// Of all memory, only the words that differ are of interest.
void WitnessReader::describeMemory(Example &Run) {
  constexpr size_t MaxCells = 8;
  const unsigned WordBytes = Machine.getWordBytes();
  auto &[Old, New] = Run.Traces;
  size_t At = Run.Mismatch.value_or(SIZE_MAX);
  PerSide<std::vector<NamedValue>> Words;
  if (At < std::min(Old.size(), New.size()) && Old[At].Label == New[At].Label &&
      isWholeMemory(Old[At])) {
    PerSide<BigInt> Arrays{Old[At].Data[0].Value, New[At].Data[0].Value};
    std::set<uint64_t> Differing;
    for (const BigInt &Array : Arrays)
      for (auto [Index, Byte] : ArrayValue::unpack(Array).Elements)
        if (readElement(Arrays[Original], Index) !=
            readElement(Arrays[Patched], Index))
          Differing.insert(llvm::alignDown(Machine.wrap(Index), WordBytes));
    Cells.assign(Differing.begin(), Differing.end());
    for (uint64_t Cell : ArrayRef(Cells).take_front(MaxCells))
      for (Side S : BothSides) {
        BigInt Word;
        for (unsigned I = 0; I < WordBytes; ++I) {
          int64_t Index = Cell + (Machine.IsBigEndian ? I : WordBytes - 1 - I);
          Word =
              (Word << 8) +
              (readElement(Arrays[S], normalize(Machine.getWordType(), Index)) &
               0xff);
        }
        Words[S].push_back({Made.Addresses.nameData(Cell),
                            Machine.getWordType(),
                            normalize(Machine.getWordType(), Word)});
      }
  }
  for (Side S : BothSides)
    for (auto [Index, O] : llvm::enumerate(Run.Traces[S]))
      if (isWholeMemory(O))
        O.Data = Index == At ? Words[S] : std::vector<NamedValue>();
}

/// An allocation is silent, unless the sides disagree on it.
static void dropAllocations(Example &Run) {
  auto IsAllocation = [](const Observation &O) {
    return O.Label == binary::AllocationEvent;
  };
  size_t NumAgreed = Run.Mismatch.value_or(SIZE_MAX);
  if (Run.Mismatch)
    *Run.Mismatch -= llvm::count_if(
        ArrayRef(Run.Traces[Original]).take_front(NumAgreed), IsAllocation);
  for (std::vector<Observation> &Trace : Run.Traces) {
    auto End = Trace.begin() + std::min(NumAgreed, Trace.size());
    Trace.erase(std::remove_if(Trace.begin(), End, IsAllocation), End);
  }
}

void WitnessReader::describe(Example &Run) {
  dropAllocations(Run);
  describeMemory(Run);
  for (Side S : BothSides)
    for (Observation &O : Run.Traces[S])
      describe(S, O);
  // Memory that a call has not changed is no part of the story.
  std::set<std::string> Unused;
  for (const NamedValue &V : Run.Answers)
    if (auto [Callee, Number] = StringRef(V.Name).split(" changes memory");
        !Number.empty() && V.Value == 0)
      Unused.insert({V.Name, ("memory after " + Callee + Number).str()});
  llvm::erase_if(Run.Answers, [&](const NamedValue &V) {
    return Unused.contains(V.Name) || V.Name.starts_with("registers of ") ||
           V.Name.starts_with("epoch(");
  });
  for (NamedValue &V : llvm::concat<NamedValue>(Run.Inputs, Run.Answers))
    spell(Original, V);
}

void ts::dropSpellings(Result &Found) {
  for (std::optional<Example> *Run : {&Found.Difference, &Found.Agreement}) {
    if (!*Run)
      continue;
    for (NamedValue &V :
         llvm::concat<NamedValue>((*Run)->Inputs, (*Run)->Answers))
      V.Text.clear();
    for (std::vector<Observation> &Trace : (*Run)->Traces)
      for (Observation &O : Trace)
        for (NamedValue &V : O.Data)
          V.Text.clear();
  }
}
