//===- ObjectSizes.cpp - Objects that are larger in one file --------------===//

// An overflow is often mended by a larger buffer, with the code left as it is.
// The model has no bounds but those of frames and blocks, and would find the
// two equal. That stands only if no access lies between the two sizes, and if
// no pointer to the buffer gets out.

#include "ObjectSizes.h"
#include "Reach.h"
#include "ts/Support/Text.h"

using namespace ts;
using namespace ts::binary;

static bool mayEnter(const Program &P, const Site &S, AddressRange Bytes,
                     bool IsInsertion) {
  if (!S.isAccess() || S.IsDirect || !S.Operand ||
      !(S.Operand->From & origin::Writable))
    return false;
  AddressRange Hull =
      S.isVariable() ? getHull(P, S) : rangeAt(*P.getWord(*S.Operand), S.Bytes);
  // An index with no bound is taken to stay within its member.
  if (IsInsertion && Hull.size() > MaxBoundedBytes)
    return false;
  return Hull.intersects(Bytes);
}

void binary::reviewVariableSizes(Program &P) {
  for (auto [Pointer, Behind] : P.Memory.Margins) {
    AddressRange Bytes =
        rangeAt(Pointer + Behind.Bytes.start(), Behind.Bytes.size());
    bool IsEntered = false, GetsOut = P.SharesAddresses;
    for (const Routine &R : P.Routines)
      for (const Site &S : R.Sites) {
        IsEntered |= mayEnter(P, S, Bytes, Behind.IsInsertion);
        GetsOut |= S.Outside && S.Operand && S.Operand->From & origin::Writable;
      }
    std::string Change = quote(P.Memory.Plan.nameData(Pointer)) +
                         " may have another size in each file";
    if (IsEntered || GetsOut)
      P.Unsound.insert("ignoring that " + Change);
    // The model has the next variable there.
    if (IsEntered && !Behind.IsInsertion)
      P.Memory.Doubt = Change;
  }
}

namespace {
/// What a call can reach of the stack.
struct StackRoom {
  uint64_t Bytes = 0;
  /// Of the opcodes and registers of the functions that it belongs to.
  llvm::hash_code Form = 0;
};
} // namespace

/// The largest for each callee.
static std::map<StringRef, StackRoom> measureRooms(const Program &P) {
  std::map<StringRef, StackRoom> Rooms;
  for (const Routine &R : P.Routines)
    for (const Site &S : R.Sites) {
      if (!S.Outside || !S.Operand)
        continue;
      StackRoom Own{countBytes(getExposed(S))}, &Largest = Rooms[S.Name];
      if (Own.Bytes <= Largest.Bytes)
        continue;
      for (const Context *Call = S.In; Call; Call = Call->Caller)
        if (Call->Body && !Call->Exposed.empty())
          for (const Outline::Step &Step : Call->Body->Steps)
            Own.Form = llvm::hash_combine(Own.Form, Step.Form);
      Largest = Own;
    }
  return Rooms;
}

void binary::reviewBufferSizes(Program &P, const Program &Other) {
  // Other code may pad its frame in another way, but not by this much.
  constexpr uint64_t MaxPadding = 32;
  std::map<StringRef, StackRoom> Theirs = measureRooms(Other);
  for (auto [Callee, Own] : measureRooms(P))
    if (StackRoom Smaller = Theirs[Callee];
        Smaller.Bytes &&
        Own.Bytes > Smaller.Bytes + (Own.Form == Smaller.Form ? 0 : MaxPadding))
      P.Unsound.insert("ignoring that " + Callee.str() +
                       " gets a larger buffer on the stack in " + P.File.Name);
}
