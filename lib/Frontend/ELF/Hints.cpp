//===- Hints.cpp - Names for the functions of a stripped file -------------===//

#include "ts/Frontend/ELF/Hints.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/JSON.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::elf;

static Expected<std::vector<Symbol>> parseCSVHints(const SourceFile &Hints) {
  Diagnostics Diags(Hints);
  std::vector<Symbol> Functions;
  SmallVector<StringRef> Lines;
  llvm::SplitString(Hints.getText(), Lines, "\r\n");
  auto Unquote = [](StringRef Field) { return Field.trim().trim('"'); };
  for (StringRef Line : Lines) {
    Line = Line.trim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    auto [Name, Rest] = Line.split(',');
    StringRef Place = Unquote(Rest.split(',').first);
    bool IsHeading = Functions.empty() && Place.equals_insensitive("location");
    if (IsHeading)
      continue;
    uint32_t Address = 0;
    if (Unquote(Name).empty() || !Place.consume_front("code:")) {
      Diags.error(Line, "expected 'NAME, code:ADDRESS'");
      break;
    }
    Place.consume_front_insensitive("0x");
    if (Place.getAsInteger(16, Address)) {
      Diags.error(Place, "expected a 32-bit address in hexadecimal");
      break;
    }
    Functions.push_back({Unquote(Name).str(), Address});
  }
  if (Error E = Diags.takeError())
    return E;
  return Functions;
}

static Expected<std::vector<Symbol>> parseJSONHints(const SourceFile &Hints) {
  Expected<json::Value> Root = parseJSON(Hints.getText(), Hints.getName());
  if (!Root)
    return Root.takeError();
  const json::Array *Items = Root->getAsObject()->getArray("functions");
  if (!Items)
    return makeError(Hints.getName(), {}, "expected an array 'functions'");
  std::vector<Symbol> Functions;
  for (auto [Index, Item] : llvm::enumerate(*Items)) {
    const json::Object *Fields = Item.getAsObject();
    const json::Value *Field = Fields ? Fields->get("address") : nullptr;
    std::optional<BigInt> Address = Field ? readInteger(*Field) : std::nullopt;
    if (!Address || Address->isNegative() || Address->bitLength() > 32)
      return makeError(Hints.getName(), {},
                       "functions[" + Twine(Index) +
                           "] needs an 'address': a 32-bit decimal number");
    for (StringRef Key : {"source_match", "candidate_source_match"}) {
      // The name stands alone, or beside the place of its source.
      const json::Object *Match = Fields->getObject(Key);
      StringRef Name =
          (Match ? Match->getString("function") : Fields->getString(Key))
              .value_or("");
      if (!Name.empty() && Name != "BSI_UNASSIGNED") {
        Functions.push_back({Name.str(), uint32_t(Address->getSmall())});
        break;
      }
    }
  }
  return Functions;
}

Error elf::addHints(Image &Target, const SourceFile &Hints,
                    bool DefaultsToThumb) {
  Expected<std::vector<Symbol>> Functions =
      Hints.getText().ltrim().starts_with("{") ? parseJSONHints(Hints)
                                               : parseCSVHints(Hints);
  if (!Functions)
    return Functions.takeError();
  for (Symbol &S : *Functions) {
    S.IsCode = true;
    if (Target.Arch != Architecture::ARM)
      continue;
    S.IsThumb =
        S.Address & 1 || Target.isThumbAt(S.Address).value_or(DefaultsToThumb);
    S.Address &= ~1u;
  }
  llvm::append_range(Target.Symbols, *Functions);
  return Error::success();
}
