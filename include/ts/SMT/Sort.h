//===- Sort.h - The types of terms and of IR values -------------*- C++ -*-===//
#ifndef TS_SMT_SORT_H
#define TS_SMT_SORT_H

#include <cstdint>
#include <string>

namespace ts {
class Sort {
public:
  enum Kind : uint8_t { Void, Bool, Int, Bits, Real, Array, Pointer };
  static constexpr unsigned MaxWidth = 256;
  /// Of an array's indices and elements.
  static constexpr unsigned MaxArrayWidth = 64;

  constexpr Sort() = default;
  static constexpr Sort getBool() { return {Bool, 0}; }
  /// Unbounded integers.
  static constexpr Sort getInt() { return {Int, 0}; }
  /// Integers that wrap at \p Width bits.
  static constexpr Sort getBits(unsigned Width) { return {Bits, Width}; }
  /// Only terms can be real; the IR has no such type.
  static constexpr Sort getReal() { return {Real, 0}; }
  /// Only IR values can be pointers, and only until memory is lowered.
  static constexpr Sort getPointer() { return {Pointer, 0}; }

  /// A total map. Each of the two is `int`, or an `iN` up to MaxArrayWidth.
  static constexpr Sort getArray(Sort Index, Sort Element) {
    Sort Result{Array, Element.Width};
    Result.IndexWidth = Index.Width;
    Result.IsUnsigned = Element.IsUnsigned;
    Result.IsFloat = Element.IsFloat;
    return Result;
  }
  /// The same sort, with a hint to show its values without a sign. No operation
  /// and no comparison of sorts heeds that.
  constexpr Sort asUnsigned() const {
    Sort Result = *this;
    Result.IsUnsigned = Width != 0;
    return Result;
  }
  bool isShownUnsigned() const { return IsUnsigned; }
  /// A hint of the same kind, that the bits are a floating-point number.
  constexpr Sort asFloat() const {
    Sort Result = asUnsigned();
    Result.IsFloat = true;
    return Result;
  }
  bool isShownAsFloat() const { return IsFloat; }

  Kind getKind() const { return TheKind; }
  bool isVoid() const { return TheKind == Void; }
  bool isBool() const { return TheKind == Bool; }
  bool isInt() const { return TheKind == Int; }
  bool isBits() const { return TheKind == Bits; }
  bool isReal() const { return TheKind == Real; }
  bool isArray() const { return TheKind == Array; }
  bool isPointer() const { return TheKind == Pointer; }
  /// Whether this is `int` or an `iN`.
  bool isIntegral() const { return isInt() || isBits(); }
  unsigned getWidth() const { return Width; }

  Sort getIndex() const { return IndexWidth ? getBits(IndexWidth) : getInt(); }
  Sort getElement() const {
    Sort Element = Width ? getBits(Width) : getInt();
    return IsFloat      ? Element.asFloat()
           : IsUnsigned ? Element.asUnsigned()
                        : Element;
  }
  /// A number that differs between sorts.
  uint32_t getKey() const {
    return TheKind | uint32_t(Width) << 8 | uint32_t(IndexWidth) << 24;
  }
  /// The name in the IR's syntax.
  std::string getName() const;
  friend bool operator==(Sort A, Sort B) { return A.getKey() == B.getKey(); }

private:
  constexpr Sort(Kind K, unsigned Width) : TheKind(K), Width(Width) {}

  Kind TheKind = Void;
  uint8_t IndexWidth : 7 = 0;
  bool IsUnsigned : 1 = false;
  uint16_t Width : 15 = 0;
  bool IsFloat : 1 = false;
};
} // namespace ts

#endif // TS_SMT_SORT_H
