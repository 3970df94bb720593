//===- Strings.cpp - Bytes, strings and characters ------------------------===//

#include "Stubs.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

static void copyBytes(const StubCall &C, const Operand &Length) {
  forEachByte(C.W, C.argument(0), Length, 4,
              [To = C.argument(0), From = C.argument(1)](Writer &W, Expr Offset,
                                                         unsigned Bytes) {
                W.store((To(W) + Offset).V,
                        W.load((From(W) + Offset).V, Bytes));
              });
}

static void moveBytes(const StubCall &C) {
  forEachByte(C.W, C.argument(0), C.argument(2), 1,
              [To = C.argument(0), From = C.argument(1),
               Length = C.argument(2)](Writer &W, Expr Offset, unsigned) {
                Offset = choose(ult(To(W) - From(W), Length(W)),
                                Length(W) - 1 - Offset, Offset);
                W.store((To(W) + Offset).V, W.load((From(W) + Offset).V, 1));
              });
}

/// \p Filler is the index of an argument; without one, the bytes become zero.
static void setBytes(const StubCall &C, unsigned Length,
                     std::optional<unsigned> Filler) {
  forEachByte(C.W, C.argument(0), C.argument(Length), 4,
              [Filler](Writer &W, Expr Offset, unsigned Bytes) {
                Expr Byte = Filler ? Operand::argument(*Filler)(W) : W.word(0);
                SmallVector<Expr, 4> Copies(Bytes, extract(Byte, 0, 8));
                W.store((Operand::argument(0)(W) + Offset).V,
                        concatenate(Copies).V);
              });
}

static void parseNumber(const StubCall &C) {
  Writer &W = C.W;
  W.set(Scratch::Token, C.get(0));
  makeSilentCall(C, {.Arguments = "s_i"});
  setError(W, W.get(Scratch::Digest));
  W.when(ne(C.get(1), 0), [&] {
    W.set(Scratch::Digest, W.answer("digits", W.get(Scratch::Digest)));
    measureString(W, Scratch::Token);
    Expr Used = W.get(Scratch::Digest), Limit = W.get(Scratch::Length);
    W.store(C.get(1).V,
            (W.get(Scratch::Token) + choose(ult(Used, Limit), Used, Limit)).V);
  });
}

static void copyAndPad(const StubCall &C) {
  Writer &W = C.W;
  W.set(Scratch::Index, W.word(0));
  W.set(Scratch::Digest, W.word(1));
  W.loop([&] { return ult(W.get(Scratch::Index), C.get(2)); },
         [&] {
           W.when(ne(W.get(Scratch::Digest), 0), [&] {
             W.set(
                 Scratch::Digest,
                 extend(W.wrap(W.load((C.get(1) + W.get(Scratch::Index)).V, 1)),
                        W.P.Machine.WordBits));
           });
           W.store((C.get(0) + W.get(Scratch::Index)).V,
                   extract(W.get(Scratch::Digest), 0, 8).V);
           W.set(Scratch::Index, W.get(Scratch::Index) + 1);
         });
}

static void copyString(const StubCall &C) {
  measureString(C.W, C.argument(1));
  C.W.set(Scratch::Length, C.W.get(Scratch::Length) + 1);
  copyBytes(C, Scratch::Length);
}

static void compareBytes(const StubCall &C, bool StopsAtNul, bool HasLimit) {
  Writer &W = C.W;
  W.set(Scratch::Index, W.word(0));
  W.set(Scratch::Length, HasLimit ? C.get(2) : W.word(-1));
  W.set(Scratch::Digest, W.word(0));
  W.loop([&] { return ult(W.get(Scratch::Index), W.get(Scratch::Length)); },
         [&] {
           Expr Index = W.get(Scratch::Index);
           Expr A = extend(W.wrap(W.load((C.get(0) + Index).V, 1)),
                           W.P.Machine.WordBits),
                B = extend(W.wrap(W.load((C.get(1) + Index).V, 1)),
                           W.P.Machine.WordBits);
           W.set(Scratch::Digest, A - B);
           W.set(Scratch::Index, Index + 1);
           W.when(StopsAtNul ? ne(A, B) | eq(A, 0) : ne(A, B),
                  [&] { W.set(Scratch::Length, W.word(0)); });
         });
  C.give(W.get(Scratch::Digest));
}

/// The fortified forms have the size of the destination as a fourth argument.
static void checkRoom(const StubCall &C) {
  if (C.Name.ends_with("_chk"))
    C.W.when(ult(C.get(3), C.get(2)), [&] { C.W.add({Site::Trap, C.Name}); });
}

/// The bits that glibc has for the classes of \p Character in the C locale.
static uint16_t classifyCharacter(int Character, bool IsBigEndian) {
  if (Character < 0 || Character > 127)
    return 0;
  char C = char(Character);
  const bool Classes[] = {llvm::isUpper(C),
                          llvm::isLower(C),
                          llvm::isAlpha(C),
                          llvm::isDigit(C),
                          llvm::isHexDigit(C),
                          llvm::isSpace(C),
                          llvm::isPrint(C),
                          llvm::isPrint(C) && C != ' ',
                          C == ' ' || C == '\t',
                          !llvm::isPrint(C),
                          llvm::isPrint(C) && C != ' ' && !llvm::isAlnum(C),
                          llvm::isAlnum(C)};
  uint16_t Bits = 0;
  for (auto [Bit, Holds] : llvm::enumerate(Classes))
    Bits |= Holds << Bit;
  return IsBigEndian ? Bits : llvm::byteswap(Bits);
}

namespace {
/// One of the tables behind <ctype.h>, which go from -128 to 255.
enum class Table : uint8_t { Classes, Lower, Upper };
} // namespace

static unsigned getEntryBytes(Table Which) {
  return Which == Table::Classes ? 2 : 4;
}

/// \returns the address of a pointer to its entry for 0.
static uint64_t addTable(Program &P, Table Which) {
  constexpr int First = -128, End = 256;
  constexpr uint64_t Spacing = 4096, PointerRoom = 16;
  auto Append = [&](std::string &Bytes, uint64_t Number, unsigned Count) {
    for (unsigned I = 0; I < Count; ++I)
      Bytes += char(Number >> 8 * (P.Machine.IsBigEndian ? Count - 1 - I : I));
  };
  uint64_t Start = LibraryRegion.start() + Spacing * (1 + unsigned(Which));
  unsigned EntryBytes = getEntryBytes(Which);
  std::string Pointer, Entries;
  Append(Pointer, Start + PointerRoom + -First * EntryBytes,
         P.Machine.getWordBytes());
  for (int C = First; C < End; ++C) {
    int Plain = C < -1 ? C + 256 : C;
    bool IsASCII = C >= 0 && C < 128;
    Append(Entries,
           Which == Table::Classes ? classifyCharacter(C, P.Machine.IsBigEndian)
           : !IsASCII              ? Plain
           : Which == Table::Lower ? llvm::toLower(char(C))
                                   : llvm::toUpper(char(C)),
           EntryBytes);
  }
  P.Memory.addConstant(Start, std::move(Pointer));
  P.Memory.addConstant(Start + PointerRoom, std::move(Entries));
  return Start;
}

static void locateTable(const StubCall &C) {
  Table Which = C.Name == "__ctype_b_loc"         ? Table::Classes
                : C.Name == "__ctype_tolower_loc" ? Table::Lower
                                                  : Table::Upper;
  C.give(C.W.word(addTable(C.W.P, Which)));
}

static Expr lookUp(const StubCall &C, Table Which) {
  Writer &W = C.W;
  const machine::Description &Machine = W.P.Machine;
  Expr Middle =
      loadSilently(W, W.word(addTable(W.P, Which)), Machine.getWordBytes());
  Expr Index =
      extend(extract(C.get(0), 0, 32), Machine.WordBits, /*IsSigned=*/true);
  return extend(loadSilently(W, Middle + Index * getEntryBytes(Which),
                             getEntryBytes(Which)),
                Machine.WordBits, /*IsSigned=*/Which != Table::Classes);
}

/// In the order of their bits.
static constexpr StringRef ClassTests =
    "isupper islower isalpha isdigit isxdigit isspace isprint isgraph isblank "
    "iscntrl ispunct isalnum";

static void testClass(const StubCall &C) {
  uint16_t Bit = 1 << ClassTests.take_front(ClassTests.find(C.Name)).count(' ');
  C.give(lookUp(C, Table::Classes) &
         (C.W.P.Machine.IsBigEndian ? Bit : llvm::byteswap(Bit)));
}

static void changeCase(const StubCall &C) {
  Expr Character = extract(C.get(0), 0, 32);
  C.give(choose(ult(Character + 128, 384),
                lookUp(C, C.Name == "tolower" ? Table::Lower : Table::Upper),
                C.get(0)));
}

ArrayRef<Model> binary::getStringModels() {
  static constexpr StringRef InLocale = "is as in the C locale";
  static const Model Models[] = {
      {"strtol strtoul", parseNumber,
       "is an arbitrary function of its text and base"},
      {"memcpy __memcpy_chk __aeabi_memcpy __aeabi_memcpy4 __aeabi_memcpy8",
       [](const StubCall &C) { checkRoom(C), copyBytes(C, C.argument(2)); },
       "copies forwards", /*Overrides=*/true},
      {"memset __memset_chk",
       [](const StubCall &C) { checkRoom(C), setBytes(C, 2, 1); }, "",
       /*Overrides=*/true},
      {"__aeabi_memset __aeabi_memset4 __aeabi_memset8",
       [](const StubCall &C) { setBytes(C, 1, 2); }, "", /*Overrides=*/true},
      {"__aeabi_memclr __aeabi_memclr4 __aeabi_memclr8",
       [](const StubCall &C) { setBytes(C, 1, std::nullopt); }, "",
       /*Overrides=*/true},
      {"memmove __memmove_chk",
       [](const StubCall &C) { checkRoom(C), moveBytes(C); }},
      {"strcpy", copyString},
      {"strncpy __strncpy_chk",
       [](const StubCall &C) { checkRoom(C), copyAndPad(C); }},
      {"strlen",
       [](const StubCall &C) {
         measureString(C.W, C.argument(0));
         C.give(C.W.get(Scratch::Length));
       }},
      {"strcmp", [](const StubCall &C) { compareBytes(C, true, false); }},
      {"strncmp", [](const StubCall &C) { compareBytes(C, true, true); }},
      {"memcmp bcmp", [](const StubCall &C) { compareBytes(C, false, true); }},
      {"__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc", locateTable,
       InLocale},
      {ClassTests, testClass, InLocale},
      {"tolower toupper", changeCase, InLocale}};
  return Models;
}
