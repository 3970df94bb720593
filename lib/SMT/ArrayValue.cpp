//===- ArrayValue.cpp - Concrete arrays, held as numbers ------------------===//

// The words of a packed array, lowest first, are the default, each index with
// its element in order of index, and a tag.

#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Operation.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace ts;

static constexpr uint64_t Tag = 0xA44A'7E15'C0DE'D001;

bool ArrayValue::isPacked(const BigInt &Value) {
  if (Value.isSmall() || Value.isNegative())
    return false;
  ArrayRef<uint64_t> Words = Value.getWords();
  return Words.back() == Tag && Words.size() > 2 && Words.size() % 2 == 0;
}

ArrayValue ArrayValue::unpack(const BigInt &Value) {
  ArrayValue Array{Value.wrapSigned(64).getSmall()};
  if (isPacked(Value))
    for (ArrayRef<uint64_t> Rest = Value.getWords().drop_front();
         Rest.size() > 1; Rest = Rest.drop_front(2))
      Array.Elements.emplace_back(Rest[0], Rest[1]);
  return Array;
}

static BigInt fromWords(ArrayRef<uint64_t> Words) {
  return Words.size() == 2 ? BigInt(static_cast<int64_t>(Words[0]))
                           : BigInt::fromWords(Words);
}

BigInt ArrayValue::pack(Sort S) const {
  auto Wrap = [](Sort Part, int64_t Number) {
    return normalize(Part, Number).getSmall();
  };
  std::map<int64_t, int64_t> Sorted;
  for (auto [Index, Element] : Elements)
    Sorted[Wrap(S.getIndex(), Index)] = Wrap(S.getElement(), Element);
  std::vector<uint64_t> Words(1, Wrap(S.getElement(), Default));
  for (auto [Index, Element] : Sorted)
    if (uint64_t(Element) != Words[0])
      Words.insert(Words.end(), {uint64_t(Index), uint64_t(Element)});
  Words.push_back(Tag);
  return fromWords(Words);
}

/// Where \p Index is among \p Words, or would go; and whether it is there.
static std::pair<size_t, bool> find(ArrayRef<uint64_t> Words, int64_t Index) {
  size_t Low = 0, High = Words.size() / 2 - 1;
  while (Low < High)
    if (size_t Middle = (Low + High) / 2;
        static_cast<int64_t>(Words[1 + 2 * Middle]) < Index)
      Low = Middle + 1;
    else
      High = Middle;
  size_t Position = 1 + 2 * Low;
  return {Position,
          Position + 1 < Words.size() && Words[Position] == uint64_t(Index)};
}

BigInt ts::readElement(const BigInt &Array, const BigInt &Index) {
  if (Array.isSmall())
    return Array;
  ArrayRef<uint64_t> Words = Array.getWords();
  auto [Position, IsThere] = Index.isSmall() ? find(Words, Index.getSmall())
                                             : std::pair<size_t, bool>();
  return static_cast<int64_t>(Words[IsThere ? Position + 1 : 0]);
}

std::optional<BigInt> ts::writeElement(const BigInt &Array, const BigInt &Index,
                                       const BigInt &Element) {
  if (!Index.isSmall() || !Element.isSmall())
    return std::nullopt;
  std::vector<uint64_t> Words =
      Array.isSmall() ? std::vector{uint64_t(Array.getSmall()), Tag}
                      : Array.getWords().vec();
  auto [Position, IsThere] = find(Words, Index.getSmall());
  auto Pair = Words.begin() + Position;
  uint64_t New = Element.getSmall();
  if (IsThere && New == Words[0])
    Words.erase(Pair, Pair + 2);
  else if (IsThere)
    Pair[1] = New;
  else if (New != Words[0])
    Words.insert(Pair, {uint64_t(Index.getSmall()), New});
  return fromWords(Words);
}

BigInt ts::toShownValue(Sort S, const BigInt &Value) {
  if (!S.isShownUnsigned())
    return Value;
  if (!S.isArray())
    return Value.wrapUnsigned(S.getWidth());
  uint64_t Mask = llvm::maskTrailingOnes<uint64_t>(S.getWidth());
  ArrayValue Array = ArrayValue::unpack(Value);
  Array.Default &= Mask;
  for (auto &[Index, Element] : Array.Elements)
    Element &= Mask;
  return Array.pack(Sort::getArray(S.getIndex(), Sort::getInt()));
}

std::string ts::formatValue(const BigInt &Value) {
  if (!ArrayValue::isPacked(Value))
    return Value.toString();
  ArrayValue Array = ArrayValue::unpack(Value);
  std::string Text = "[";
  for (auto [Index, Element] : Array.Elements)
    Text += std::to_string(Index) + ": " + std::to_string(Element) + ", ";
  return Text + "else: " + std::to_string(Array.Default) + "]";
}

std::optional<BigInt> ts::parseValue(StringRef Text) {
  if (!Text.consume_front("["))
    return BigInt::parse(Text);
  if (!Text.consume_back("]"))
    return std::nullopt;
  ArrayValue Array;
  for (StringRef Entry : llvm::split(Text, ',')) {
    auto [Key, Number] = Entry.split(':');
    int64_t Index = 0, Element = 0;
    if (Number.trim().getAsInteger(10, Element) ||
        (Key.trim() != "else" && Key.trim().getAsInteger(10, Index)))
      return std::nullopt;
    if (Key.trim() == "else")
      Array.Default = Element;
    else
      Array.Elements.emplace_back(Index, Element);
  }
  return Array.pack(Sort::getArray(Sort::getInt(), Sort::getInt()));
}
