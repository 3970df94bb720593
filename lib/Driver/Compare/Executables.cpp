//===- Executables.cpp - What reports say of two ELF files ----------------===//

#include "Executables.h"
#include "ts/Binary/Places.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

bool Executables::hasFunction(StringRef Name) const {
  return llvm::any_of(Files, [&](const elf::Image &File) {
    return File.findSymbol(Name) ||
           llvm::is_contained(llvm::make_second_range(File.Imports), Name);
  });
}

bool Executables::hasSection(StringRef Name) const {
  return Files[Original].findSection(Name) || Files[Patched].findSection(Name);
}

std::string Executables::describe(Side S, uint32_t Address) {
  std::string &Text = Places[S][Address];
  if (!Text.empty())
    return Text;
  if (!Lines[S])
    Lines[S].emplace(Files[S]);
  std::string Line = Lines[S]->find(Address);
  Text = (Line.empty() ? "" : Line + ", ") +
         binary::describeInstruction(Files[S], Address, DefaultsToThumb);
  return Text;
}

std::vector<const binary::GuessedCall *>
Executables::findGuesses(Side S, const Observation &O) {
  std::vector<const binary::GuessedCall *> Found;
  for (const binary::GuessedCall &Call : Guesses[S])
    if (Call.Callee == O.Label && describe(S, Call.Address) == O.Place)
      Found.push_back(&Call);
  return Found;
}

void Executables::explain(Side S, Observation &O) {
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
    O.Data[1].Name = binary::nameData(Files[S], O.Data[0].Value.getSmall());
    O.Data.erase(O.Data.begin());
    if (O.Label != binary::FinalByteEvent && O.Data[0].Ty.getWidth() != 32)
      O.Label += " " + O.Data[0].Ty.getName();
  }
}

std::string Executables::findDoubt(const PerSide<const Observation *> &Calls) {
  if (Calls[Original]->Label != Calls[Patched]->Label)
    return "";
  std::set<std::string> Evident;
  for (Side S : BothSides) {
    auto Guessed = findGuesses(S, *Calls[S]);
    if (Guessed.empty())
      return "";
    for (const binary::GuessedCall *Call : Guessed)
      Evident.insert(Call->Evident.begin(), Call->Evident.end());
  }
  std::optional<std::string> Doubt;
  for (auto [Old, New] :
       llvm::zip(Calls[Original]->Data, Calls[Patched]->Data)) {
    if (Old.Value == New.Value)
      continue;
    if (Evident.contains(Old.Name))
      return "";
    Doubt = Doubt.value_or(Old.Name);
  }
  if (!Doubt)
    return "";
  return "the calls of " + Calls[Original]->Label + " differ in " + *Doubt +
         ", which may not be an argument";
}
