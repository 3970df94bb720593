//===- Hints.cpp - Names for the functions of a stripped file -------------===//

#include "ts/Frontend/ELF/Hints.h"
#include "Loading.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/JSON.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::elf;

namespace {
/// Where a table has what. With no header, a row is `NAME, code:ADDRESS`.
struct Columns {
  char Separator = ',';
  size_t Name = 0, Address = 1;
  std::optional<size_t> Kind;
  bool HasHeader = false;
};
} // namespace

/// The fields are pieces of \p Line, without their quotes.
static SmallVector<StringRef> splitFields(StringRef Line, char Separator) {
  SmallVector<StringRef> Fields;
  bool IsQuoted = false;
  for (size_t Start = 0, At = 0; At <= Line.size(); ++At) {
    if (At < Line.size() && (IsQuoted || Line[At] != Separator)) {
      IsQuoted ^= Line[At] == '"';
      continue;
    }
    Fields.push_back(Line.slice(Start, At).trim().trim('"').trim());
    Start = At + 1;
  }
  return Fields;
}

/// The column with the first of \p Titles that any has.
static std::optional<size_t> findColumn(ArrayRef<StringRef> Fields,
                                        ArrayRef<StringRef> Titles) {
  for (StringRef Title : Titles)
    for (auto [Index, Field] : llvm::enumerate(Fields))
      if (Field.equals_insensitive(Title))
        return Index;
  return std::nullopt;
}

/// The columns, if \p Line is a header or a row that needs none.
static std::optional<Columns> findColumns(StringRef Line) {
  for (char Separator : {',', ';', '\t'}) {
    SmallVector<StringRef> Fields = splitFields(Line, Separator);
    std::optional<size_t> Name =
        findColumn(Fields, {"name", "function name", "function", "symbol"});
    std::optional<size_t> Address =
        findColumn(Fields, {"location", "address", "start", "entry"});
    if (Address && (Name || *Address == 1))
      return Columns{Separator, Name.value_or(0), *Address,
                     findColumn(Fields, {"type", "symbol type"}), true};
    if (Fields.size() > 1 && Fields[1].starts_with_insensitive("code:"))
      return Columns{Separator};
  }
  return std::nullopt;
}

static void parseRow(StringRef Line, const Columns &Layout, unsigned WordBits,
                     Diagnostics &Diags, std::vector<Symbol> &Functions) {
  SmallVector<StringRef> Fields = splitFields(Line, Layout.Separator);
  auto Get = [&](size_t Index) {
    return Index < Fields.size() ? Fields[Index] : "";
  };
  StringRef Name = Get(Layout.Name), Place = Get(Layout.Address);
  // A table of all symbols has variables and imports too.
  if (Layout.Kind && (Get(*Layout.Kind).contains_insensitive("data") ||
                      Get(*Layout.Kind).contains_insensitive("external")))
    return;
  bool HasSpace = Place.consume_front_insensitive("code:") ||
                  Place.consume_front_insensitive("ram:");
  if (Name.empty() || Place.empty() || !(HasSpace || Layout.HasHeader))
    return Diags.error(Line, Layout.HasHeader
                                 ? "expected a name and an address"
                                 : "expected 'NAME, code:ADDRESS'");
  Place.consume_front_insensitive("0x");
  uint64_t Address = 0;
  if (Place.getAsInteger(16, Address) || !llvm::isUIntN(WordBits, Address))
    return Diags.error(Place, "expected a " + Twine(WordBits) +
                                  "-bit address in hexadecimal");
  Functions.push_back({Name.str(), Address});
}

static Expected<std::vector<Symbol>> parseCSVHints(const SourceFile &Hints,
                                                   unsigned WordBits) {
  SmallVector<StringRef> Lines;
  llvm::SplitString(Hints.getText(), Lines, "\r\n");
  llvm::erase_if(Lines, [](StringRef Line) {
    return Line.trim(" \t,;\"").empty() || Line.ltrim().starts_with("#");
  });
  // A title may come before a header, but nothing before a row that has none.
  ArrayRef<StringRef> Rows = Lines;
  Columns Layout;
  for (auto [Index, Line] : llvm::enumerate(Lines))
    if (std::optional<Columns> Found = findColumns(Line)) {
      Layout = *Found;
      Rows = Rows.drop_front(Layout.HasHeader ? Index + 1 : 0);
      break;
    }
  Diagnostics Diags(Hints);
  std::vector<Symbol> Functions;
  for (; !Rows.empty() && !Diags.getNumErrors(); Rows = Rows.drop_front())
    parseRow(Rows.front(), Layout, WordBits, Diags, Functions);
  if (Error E = Diags.takeError())
    return E;
  return Functions;
}

static Expected<std::vector<Symbol>> parseJSONHints(const SourceFile &Hints,
                                                    unsigned WordBits) {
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
    if (!Address || Address->isNegative() || Address->bitLength() > WordBits)
      return makeError(Hints.getName(), {},
                       "functions[" + Twine(Index) +
                           "] needs an 'address': a " + Twine(WordBits) +
                           "-bit decimal number");
    for (StringRef Key : {"source_match", "candidate_source_match"}) {
      // The name stands alone, or beside the place of its source.
      const json::Object *Match = Fields->getObject(Key);
      StringRef Name =
          (Match ? Match->getString("function") : Fields->getString(Key))
              .value_or("");
      if (!Name.empty() && Name != "BSI_UNASSIGNED") {
        Functions.push_back(
            {Name.str(), uint64_t(Address->wrapSigned(64).getSmall())});
        break;
      }
    }
  }
  return Functions;
}

static Symbol resolveHint(const Image &Target, Symbol S, bool DefaultsToThumb) {
  S.IsCode = true;
  resolveFunction(Target, S);
  S.IsThumb |= Target.isThumbAt(S.Address).value_or(DefaultsToThumb);
  return S;
}

void elf::nameByAddress(Image &Target, StringRef Spelling, bool IsSecond,
                        bool DefaultsToThumb) {
  uint64_t Address = 0;
  auto [First, Second] = Spelling.split(':');
  if (!(IsSecond && !Second.empty() ? Second : First)
           .getAsInteger(0, Address) &&
      !Target.getCode(Target.findCallee(Address)).empty())
    Target.Symbols.push_back(
        resolveHint(Target, {Spelling.str(), Address}, DefaultsToThumb));
}

Error elf::addHints(Image &Target, const SourceFile &Hints,
                    bool DefaultsToThumb) {
  const machine::Description &Machine = Target.getTarget();
  Expected<std::vector<Symbol>> Functions =
      Hints.getText().ltrim().starts_with("{")
          ? parseJSONHints(Hints, Machine.WordBits)
          : parseCSVHints(Hints, Machine.WordBits);
  if (!Functions)
    return Functions.takeError();
  // One hint says nothing of the mode of the next.
  std::vector<Symbol> Resolved;
  for (const Symbol &S : *Functions)
    Resolved.push_back(resolveHint(Target, S, DefaultsToThumb));
  llvm::append_range(Target.Symbols, Resolved);
  return Error::success();
}
