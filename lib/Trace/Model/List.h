//===- List.h - Hash-consed arrays ------------------------------*- C++ -*-===//
#ifndef TS_LIB_TRACE_MODEL_LIST_H
#define TS_LIB_TRACE_MODEL_LIST_H

#include "ts/Support/LLVM.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/Allocator.h"

namespace ts::trace {
/// An immutable array, one word in size. Two lists of one pool have the same
/// items only if they are the same word.
template <typename T> class List {
public:
  List() = default;

  ArrayRef<T> items() const { return Items ? *Items : ArrayRef<T>(); }
  auto begin() const { return items().begin(); }
  auto end() const { return items().end(); }
  size_t size() const { return items().size(); }
  bool empty() const { return !Items; }
  /// Past the end, every item is zero.
  T operator[](size_t Index) const {
    return Index < size() ? (*Items)[Index] : T();
  }

  friend bool operator==(List, List) = default;
  friend llvm::hash_code hash_value(List L) {
    return llvm::hash_value(L.Items);
  }

private:
  template <typename> friend class ListPool;
  explicit List(const ArrayRef<T> *Items) : Items(Items) {}

  const ArrayRef<T> *Items = nullptr;
};

/// Owns one copy of each distinct \p T, which has `==` and `hash_value`.
template <typename T> class Interner {
public:
  /// \p Complete fills in the rest of a new copy, which must stay equal.
  const T *intern(const T &Key, function_ref<void(T &)> Complete) {
    if (auto Found = Known.find(&Key); Found != Known.end())
      return *Found;
    T *Copy = new (Arena.Allocate()) T(Key);
    Complete(*Copy);
    Known.insert(Copy);
    return Copy;
  }

  size_t size() const { return Known.size(); }

private:
  struct Info : llvm::DenseMapInfo<const T *> {
    static unsigned getHashValue(const T *Item) { return hash_value(*Item); }
    static bool isEqual(const T *A, const T *B) {
      return A == B || (isItem(A) && isItem(B) && *A == *B);
    }
    static bool isItem(const T *P) {
      return P != Info::getEmptyKey() && P != Info::getTombstoneKey();
    }
  };

  llvm::SpecificBumpPtrAllocator<T> Arena;
  llvm::DenseSet<const T *, Info> Known;
};

template <typename T> class ListPool {
public:
  List<T> get(ArrayRef<T> Items) {
    if (Items.empty())
      return {};
    return List<T>(Lists.intern(
        Items, [&](ArrayRef<T> &New) { New = Items.copy(Arena); }));
  }

  /// \p Old with \p Item at \p Index. Zeros at the end are left implicit.
  List<T> set(List<T> Old, size_t Index, T Item) {
    if (Old[Index] == Item)
      return Old;
    SmallVector<T, 16> Items(Old.items());
    Items.resize(std::max(Items.size(), Index + 1));
    Items[Index] = Item;
    while (!Items.empty() && Items.back() == T())
      Items.pop_back();
    return get(Items);
  }

  List<T> map(List<T> Old, function_ref<T(T)> Change) {
    return get(llvm::to_vector<16>(llvm::map_range(Old, Change)));
  }

private:
  llvm::BumpPtrAllocator Arena;
  Interner<ArrayRef<T>> Lists;
};
} // namespace ts::trace

#endif // TS_LIB_TRACE_MODEL_LIST_H
