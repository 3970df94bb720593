//===- Doubts.cpp - Differences that only the model may have --------------===//

// To be safe for a proof, the model observes more than a caller may: registers
// that might be arguments or results, memory that a callee might read, and
// pointers that might lead to something else. A difference in just those is no
// verdict.

#include "Witness.h"
#include "ts/SMT/ArrayValue.h"

using namespace ts;
using namespace ts::equiv;

bool WitnessReader::isUnshared(uint64_t Pointer) const {
  return llvm::any_of(Made.Pointees, [&](const auto &Pointees) {
    auto Found = Pointees.find(Pointer);
    return Found != Pointees.end() && !Found->second.IsShared;
  });
}

/// \p Values differ.
Doubt WitnessReader::reviewPointers(binary::Places Values) const {
  if (llvm::any_of(
          Values, [](uint64_t V) { return binary::LibraryRegion.contains(V); }))
    return {"the sides differ in a part of an address, which may be no result"};
  if (llvm::all_of(Values,
                   [](uint64_t V) { return binary::StackRegion.contains(V); }))
    return {"the sides have an object at two places in the stack"};
  if (llvm::all_of(Values,
                   [](uint64_t V) { return binary::HeapRegion.contains(V); }) &&
      (Values[Original] - Values[Patched]) % binary::NullBytes == 0)
    return {"the sides have pointers to blocks that may correspond"};

  auto A = Made.Pointees[Original].find(Values[Original]),
       B = Made.Pointees[Patched].find(Values[Patched]);
  if (A == Made.Pointees[Original].end() || B == Made.Pointees[Patched].end()) {
    auto Old = Made.Addresses.locate(Values[Original]),
         New = Made.Addresses.locate(Values[Patched]);
    if (Old && New && Old->first != New->first &&
        !Made.Addresses.findVariable(Values[Patched]))
      return {"the sides have pointers into objects that may correspond"};
    return {};
  }
  binary::Places Targets{A->second.Address, B->second.Address};
  if (A->second.IsFunction != B->second.IsFunction)
    return {};
  if (A->second.IsFunction)
    return {"the sides have pointers to functions that may be equivalent: " +
                Model.Matched->describe({binary::Change::Code, Targets}),
            Targets};
  if (Model.Matched->differInBytes(Targets))
    return {};
  return {"the sides have pointers to " +
          Model.Matched->describe({binary::Change::Constant, Targets}) +
          ", and what follows it or what it points to has changed"};
}

/// Some ABIs leave anything above an `int`.
bool WitnessReader::mayBeNoise(const Observation &In, const NamedValue &Old,
                               const NamedValue &New) const {
  bool HasNoType =
      In.Label == "return" ? !Model.Result : !findGuesses(Original, In).empty();
  return Machine.WordBits == 64 && !Machine.ExtendsIntegers && HasNoType &&
         Old.Value.wrapUnsigned(32) == New.Value.wrapUnsigned(32);
}

/// Others have the caller extend it, and optimised code relies on that.
Doubt WitnessReader::reviewExtensions(const Example &Run) const {
  for (const NamedValue &V : Run.Inputs)
    if (NarrowArguments.contains(V.Name) && V.Value != V.Value.wrapSigned(32) &&
        V.Value != V.Value.wrapUnsigned(32))
      return {"the sides differ on a value of " + V.Name +
              " that no caller passes if it is an int"};
  return {};
}

/// One difference that is beyond doubt is enough.
Doubt WitnessReader::reviewValues(Observations At) const {
  Doubt Found;
  for (auto [Old, New] : llvm::zip(At[Original]->Data, At[Patched]->Data)) {
    if (Old.Value == New.Value || mayBeScratch(At, Old.Name))
      continue;
    if (Old.Ty != Machine.getWordType() || New.Ty != Old.Ty)
      return {};
    Doubt Own =
        mayBeNoise(*At[Original], Old, New)
            ? Doubt{"the sides differ only in the upper half of a register, "
                    "which "
                    "may hold an int; -result or -prototypes tells of a result"}
            : reviewPointers({toAddress(Old.Value), toAddress(New.Value)});
    if (Own.Reason.empty())
      return {};
    if (!Found.Functions)
      Found = Own;
  }
  return Found;
}

/// One side may set a register for another path, or just to clear it. That is
/// rare with the first two.
bool WitnessReader::mayBeScratch(Observations At, StringRef Register) const {
  unsigned NumSetting = 0;
  for (Side S : BothSides) {
    auto Guessed = findGuesses(S, *At[S]);
    if (Guessed.empty())
      return false;
    NumSetting += llvm::any_of(Guessed, [&](const binary::GuessedCall *Call) {
      return Call->Evident.contains(Register.str());
    });
  }
  bool IsLate =
      llvm::any_of(llvm::drop_begin(Machine.Arguments, 2), [&](auto R) {
        return Machine.Registers[R].Name == Register;
      });
  return NumSetting <= IsLate;
}

Doubt WitnessReader::reviewArguments(Observations At) const {
  std::optional<std::string> Register;
  for (auto [Old, New] : llvm::zip(At[Original]->Data, At[Patched]->Data)) {
    if (Old.Value == New.Value)
      continue;
    if (!mayBeScratch(At, Old.Name))
      return {};
    Register = Register.value_or(Old.Name);
  }
  if (!Register)
    return {};
  return {"the calls of " + At[Original]->Label + " differ in " + *Register +
          ", which may not be an argument"};
}

Doubt WitnessReader::reviewMemory(const Example &Run, Observations At) const {
  constexpr uint64_t LikelySize = 256;
  if (At[Original]->Label == binary::FinalMemoryEvent) {
    if (Made.FreesBlocks && llvm::all_of(Cells, [](uint64_t Cell) {
          return binary::HeapRegion.contains(Cell);
        }))
      return {"the sides differ in a block that may have been freed"};
    // A neighbour of a variable in use keeps each file's first contents.
    auto IsUntouched = [&](auto Shown) {
      auto [Cell, Word] = Shown;
      auto Home = Made.Addresses.locate(Cell);
      return Home && Word.Value != 0 &&
             Both.Files[Original].readWord(Home->second) ==
                 toAddress(Word.Value);
    };
    if (!Cells.empty() &&
        llvm::all_of(llvm::zip(Cells, At[Original]->Data), IsUntouched))
      return {"the sides differ in a variable that starts with other data, "
              "and that they may not use"};
    return {};
  }
  size_t Call = *Run.Mismatch;
  while (Call > 0 && findGuesses(Original, Run.Traces[Original][Call]).empty())
    --Call;
  const Observation &Event = Run.Traces[Original][Call];
  if (Event.Label == binary::InterruptEvent)
    return {"memory differs where an interrupt may come"};
  auto Guessed = findGuesses(Original, Event);
  for (uint64_t Cell : Cells) {
    if (elf::ImportRegion.contains(Cell))
      return {};
    uint64_t Size = binary::StackRegion.contains(Cell) ? Machine.getWordBytes()
                                                       : LikelySize;
    for (auto [Index, Argument] : llvm::enumerate(Event.Data))
      if (!Guessed.empty() &&
          (Index == 0 || Guessed[0]->Evident.contains(Argument.Name)) &&
          Cell - llvm::alignDown(toAddress(Argument.Value),
                                 Machine.getWordBytes()) <
              Size)
        return {};
  }
  return {"memory differs at a call of " + Event.Label +
          ", which may not read it"};
}

/// The sides make events of two kinds.
Doubt WitnessReader::reviewOtherEvents(Observations At) const {
  for (const Observation *O : At) {
    if (O->Label == binary::StackEvent)
      return {
          "one side has written a word of the stack that may be an argument"};
    if (O->Label == binary::PointerCallEvent &&
        isUnshared(toAddress(O->Data[0].Value)))
      return {"one side calls a function of its own through a pointer from "
              "outside"};
    if (binary::mayBeInlined(O->Label))
      return {"just one side calls " + O->Label +
              ", of which there is no model"};
  }
  return {};
}

/// No caller sees these events. They only stop a proof.
static Doubt reviewHeap(const Example &Run) {
  for (ArrayRef<Observation> Trace : Run.Traces) {
    if (Run.Mismatch.value_or(SIZE_MAX) >= Trace.size())
      continue;
    StringRef Label = Trace[*Run.Mismatch].Label;
    if (Label == binary::AllocationEvent)
      return {.Reason = "the sides ask for different amounts of memory",
              .IsOfAllocation = true};
    if (Label == binary::BlocksEvent)
      return {"the sides hand out blocks of different sizes"};
    if (Label == binary::OverrunEvent)
      return {"just one side may run off a block; -check=pointer makes that a "
              "failure"};
  }
  return {};
}

Doubt WitnessReader::reviewMismatch(const Example &Run) const {
  Observations At;
  for (Side S : BothSides) {
    if (*Run.Mismatch >= Run.Traces[S].size())
      return {};
    At[S] = &Run.Traces[S][*Run.Mismatch];
  }
  StringRef Label = At[Original]->Label;
  if (Model.Matched && !Model.seeksWitness() && Model.HeedsFirstContents &&
      !Machine.Peripherals.empty() &&
      llvm::any_of(At, [](const Observation *O) {
        StringRef Kind = StringRef(O->Label).split(' ').first;
        return Kind == binary::ReadEvent || Kind == binary::WriteEvent;
      }))
    return {"the sides differ if a pointer leads to a device; -volatile tells "
            "where those are"};
  if (Label != At[Patched]->Label)
    return Model.Matched ? reviewOtherEvents(At) : Doubt();
  if (Label.consume_front(binary::ExtraResultEvent))
    return {
        "the sides can differ in " + Label.str() +
        ", which may be a part of the result; -result or -prototypes tells"};
  if (Doubt Found = reviewArguments(At);
      !Found.Reason.empty() || !Model.Matched)
    return Found;
  if (Label == binary::StreamsEvent)
    return {"the sides may read different amounts of their input"};
  if (Label == binary::StackEvent && !Model.seeksWitness())
    return {"the sides differ in a word of the stack, which may not be an "
            "argument"};
  if (Label == binary::FinalByteEvent &&
      llvm::any_of(Made.Pointees, [](const auto &Pointees) {
        return llvm::any_of(Pointees,
                            [](const auto &P) { return !P.second.IsShared; });
      }))
    return {
        "the sides differ in a byte, which may be of pointers that correspond"};
  if (Label == binary::MemoryEvent || Label == binary::FinalMemoryEvent)
    if (Doubt Found = reviewMemory(Run, At); !Found.Reason.empty())
      return Found;
  return reviewValues(At);
}

/// The words that \p Values are or hold, at any alignment.
static std::vector<uint64_t> listWords(ArrayRef<NamedValue> Values,
                                       const machine::Description &Machine) {
  const unsigned WordBytes = Machine.getWordBytes();
  std::vector<uint64_t> Words;
  for (const NamedValue &V : Values) {
    if (V.Ty == Machine.getWordType())
      Words.push_back(Machine.wrap(V.Value.getSmall()));
    if (!V.Ty.isArray() || V.Ty.getWidth() != 8)
      continue;
    for (auto [Index, Byte] : ArrayValue::unpack(V.Value).Elements)
      for (int64_t Start = Index + 1 - WordBytes; Start <= Index; ++Start)
        Words.push_back(
            elf::readNumber(Machine, Start, WordBytes, [&](int64_t At) {
              return readElement(V.Value, At).getSmall();
            }));
  }
  return Words;
}

/// A real caller has each file's own pointer to pass, and none to the callee's
/// stack or to what the file keeps to itself.
Doubt WitnessReader::reviewInputs(const Example &Run) const {
  auto IsPrivate = [&](uint64_t Word) {
    auto Home = Made.Addresses.locate(Word);
    if (!Home || Made.Pointees[Original].contains(Word))
      return false;
    const elf::Image &File = Both.Files[Home->first];
    return !File.HasVectors &&
           (File.IsPositionIndependent ||
            (Model.For == binary::Purpose::WiderWitness &&
             File.Writable.contains(Home->second))) &&
           llvm::none_of(File.Exports, [&](const elf::Export &E) {
             return Home->second - E.Address < E.Size;
           });
  };
  std::vector<uint64_t> Words = listWords(Run.Inputs, Machine);
  size_t NumInputs = Words.size();
  llvm::append_range(Words, listWords(Run.Answers, Machine));
  for (auto [Index, Word] : llvm::enumerate(Words)) {
    if (isUnshared(Word))
      return {"the sides differ on a pointer to something that has changed"};
    if (IsPrivate(Word) ||
        (Index < NumInputs && binary::StackRegion.contains(Word)))
      return {"the sides differ if a pointer from outside leads to " +
              Made.Addresses.nameData(Word)};
  }
  return {};
}

Doubt WitnessReader::review(const Example &Run) const {
  if (Doubt Found = reviewHeap(Run); !Found.Reason.empty())
    return Found;
  if (!Made.Doubt.empty())
    return {"the sides seem to differ, but " + Made.Doubt};
  if (Doubt Found = reviewExtensions(Run); !Found.Reason.empty())
    return Found;
  if (Doubt Found = Run.Mismatch ? reviewMismatch(Run) : Doubt();
      !Found.Reason.empty() || !Model.Matched)
    return Found;
  return reviewInputs(Run);
}
