//===- ArrayValue.cpp - Arrays at run time --------------------------------===//

#include "ts/SMT/ArrayValue.h"
#include "ts/SMT/Float.h"
#include "ts/SMT/Operation.h"
#include "llvm/ADT/ImmutableMap.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringExtras.h"
#include <bit>

using namespace ts;

namespace {
class PersistentArray final : public BigInt::Box {
public:
  explicit PersistentArray(int64_t Default)
      : Nodes(new NodePool), Elements(Nodes->Factory.getEmptyMap()),
        Default(Default), ElementBits(countSignedBits(Default)) {}

  static const PersistentArray *in(const BigInt &Value) {
    return static_cast<const PersistentArray *>(Value.getBox());
  }
  static BigInt toValue(std::unique_ptr<PersistentArray> Array) {
    return Array->Count ? BigInt::box(std::move(Array)) : Array->Default;
  }

  int64_t get(int64_t Index) const {
    const int64_t *Element = Elements.lookup(Index);
    return Element ? *Element : Default;
  }
  void set(int64_t Index, int64_t Element);
  int64_t getDefault() const { return Default; }
  size_t size() const { return Count; }
  ArrayValue list() const;
  /// Whether it is known to be an array of sort \p S as it stands.
  bool fits(Sort S) const {
    auto Fits = [](Sort Part, unsigned Bits) {
      return Part.isInt() || (Part.isBits() && Bits <= Part.getWidth());
    };
    return Fits(S.getIndex(), IndexBits) && Fits(S.getElement(), ElementBits);
  }

  std::strong_ordering compare(const Box &Other) const override;
  size_t hash() const override { return Digest + Default; }
  size_t getSizeInBits() const override { return 128 * (Count + 1); }

private:
  using Map = llvm::ImmutableMap<int64_t, int64_t>;
  /// Shared by all the arrays that descend from one.
  struct NodePool : llvm::RefCountedBase<NodePool> {
    Map::Factory Factory{/*Canonicalize=*/false};
  };

  static unsigned countSignedBits(int64_t Number) {
    return std::bit_width(uint64_t(Number < 0 ? ~Number : Number)) + 1;
  }
  /// LLVM's hash may differ between runs, and an order rests on this one.
  static uint64_t mix(uint64_t Index, uint64_t Element) {
    constexpr uint64_t Odd = 0x9E37'79B9'7F4A'7C15;
    return std::rotl((Index * Odd + Element) * Odd, 32) * Odd;
  }

  llvm::IntrusiveRefCntPtr<NodePool> Nodes;
  Map Elements;
  int64_t Default;
  size_t Count = 0;
  /// A sum over the elements, so that a write updates it in constant time.
  uint64_t Digest = 0;
  /// Enough for every index and element that it ever held.
  unsigned IndexBits = 1, ElementBits;
};
} // namespace

void PersistentArray::set(int64_t Index, int64_t Element) {
  int64_t Old = get(Index);
  if (Old == Element)
    return;
  if (Old != Default) {
    --Count;
    Digest -= mix(Index, Old);
  }
  if (Element == Default) {
    Elements = Nodes->Factory.remove(Elements, Index);
    return;
  }
  Elements = Nodes->Factory.add(Elements, Index, Element);
  ++Count;
  Digest += mix(Index, Element);
  IndexBits = std::max(IndexBits, countSignedBits(Index));
  ElementBits = std::max(ElementBits, countSignedBits(Element));
}

ArrayValue PersistentArray::list() const {
  ArrayValue List{Default};
  List.Elements.reserve(Count);
  for (auto [Index, Element] : Elements)
    List.Elements.emplace_back(Index, Element);
  return List;
}

std::strong_ordering PersistentArray::compare(const Box &Other) const {
  const auto &That = static_cast<const PersistentArray &>(Other);
  std::strong_ordering Order = std::tie(Count, Default, Digest) <=>
                               std::tie(That.Count, That.Default, That.Digest);
  // The maps' own comparison passes over the subtrees that they share.
  if (Order != 0 || Elements == That.Elements)
    return Order;
  return list().Elements <=> That.list().Elements;
}

ArrayValue ArrayValue::unpack(const BigInt &Value) {
  if (const PersistentArray *Array = PersistentArray::in(Value))
    return Array->list();
  return {Value.wrapSigned(64).getSmall()};
}

BigInt ArrayValue::pack(Sort S) const {
  auto Wrap = [](Sort Part, int64_t Number) {
    return normalize(Part, Number).getSmall();
  };
  if (Elements.empty())
    return Wrap(S.getElement(), Default);
  auto Array = std::make_unique<PersistentArray>(Wrap(S.getElement(), Default));
  for (auto [Index, Element] : Elements)
    Array->set(Wrap(S.getIndex(), Index), Wrap(S.getElement(), Element));
  return PersistentArray::toValue(std::move(Array));
}

BigInt ts::normalizeArray(Sort S, const BigInt &Array) {
  const PersistentArray *Held = PersistentArray::in(Array);
  return Held && Held->fits(S) ? Array : ArrayValue::unpack(Array).pack(S);
}

size_t ts::countElements(const BigInt &Array) {
  const PersistentArray *Held = PersistentArray::in(Array);
  return Held ? Held->size() : 0;
}

BigInt ts::readElement(const BigInt &Array, const BigInt &Index) {
  const PersistentArray *Held = PersistentArray::in(Array);
  if (!Held)
    return Array;
  return Index.isSmall() ? Held->get(Index.getSmall()) : Held->getDefault();
}

std::optional<BigInt> ts::writeElement(const BigInt &Array, const BigInt &Index,
                                       const BigInt &Element) {
  const PersistentArray *Held = PersistentArray::in(Array);
  if (!Index.isSmall() || !Element.isSmall() || (!Held && !Array.isSmall()))
    return std::nullopt;
  if (readElement(Array, Index) == Element)
    return Array;
  auto Written = Held ? std::make_unique<PersistentArray>(*Held)
                      : std::make_unique<PersistentArray>(Array.getSmall());
  Written->set(Index.getSmall(), Element.getSmall());
  return PersistentArray::toValue(std::move(Written));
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

static std::string
formatElements(const BigInt &Value,
               function_ref<std::string(const BigInt &)> Format) {
  if (Value.isNumber())
    return Format(Value);
  ArrayValue Array = ArrayValue::unpack(Value);
  std::string Text = "[";
  for (auto [Index, Element] : Array.Elements)
    Text += std::to_string(Index) + ": " + Format(Element) + ", ";
  return Text + "else: " + Format(Array.Default) + "]";
}

std::string ts::formatValue(const BigInt &Value) {
  return formatElements(Value, [](const BigInt &N) { return N.toString(); });
}

std::string ts::describeValue(Sort S, const BigInt &Value) {
  if (!S.isShownAsFloat())
    return formatValue(toShownValue(S, Value));
  return formatElements(Value, [&](const BigInt &Bits) {
    return formatFloat(S.getElement(), Bits);
  });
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
