//===- Restrict.cpp - Parameters that are restrict ------------------------===//

// A compiler takes it that what is used through such a parameter is used in no
// other way, if either use writes. So each call keeps the span of the bytes
// that it has used through the parameter, and the gap around that which it has
// left alone through the other parameters and the globals. All this folds away
// unless two of them have one object.

#include "FunctionLowering.h"
#include "PointerUses.h"
#include "ts/IR/Expr.h"
#include "ts/Support/Text.h"

using namespace ts::c;
using Emitted = ts::notation::Expr;

namespace {
class RestrictedSpan {
public:
  /// \p B is at the start of the function.
  RestrictedSpan(ts::IRBuilder &B, ts::Value *Restricted, ts::Value *IsShared,
                 std::string Message);
  void addUse(const PointerUse &Use, bool IsOwn);

private:
  ts::Value *Restricted, *IsShared;
  std::string Message;
  ts::Slot *SpanStart, *SpanEnd, *GapStart, *GapEnd;
};
} // namespace

RestrictedSpan::RestrictedSpan(ts::IRBuilder &B, ts::Value *Restricted,
                               ts::Value *IsShared, std::string Message)
    : Restricted(Restricted), IsShared(IsShared), Message(std::move(Message)) {
  auto Create = [&](llvm::StringRef Name, int64_t First) {
    ts::Slot *New = B.getFunction().createLocal(B.getOffsetType(), Name);
    B.createStore(New, B.getOffset(First));
    return New;
  };
  int64_t Most = llvm::maxIntN(B.getOffsetType().getWidth());
  SpanStart = Create("span.start", Most);
  SpanEnd = Create("span.end", 0);
  GapStart = Create("gap.start", 0);
  GapEnd = Create("gap.end", Most);
}

void RestrictedSpan::addUse(const PointerUse &Use, bool IsOwn) {
  // The use itself comes first, so that one which is invalid fails as such.
  ts::IRBuilder B = ts::IRBuilder::after(*Use.User);
  auto Load = [&](ts::Slot *S) { return Emitted{&B, B.createLoad(S)}; };
  auto Inspect = [&](ts::Inspection What, ts::Value *Pointer) {
    return Emitted{&B, B.createInspect(What, Pointer)};
  };
  Emitted Counts{&B, B.createSameObject(Use.Pointer, Restricted)},
      Start = Use.Length ? Inspect(ts::Inspection::Offset, Use.Pointer)
                         : Emitted{&B, B.getOffset(0)},
      End = Use.Length ? Start + Emitted{&B, Use.Length}
                       : Inspect(ts::Inspection::Size, Use.Pointer),
      MovesDown = Counts, MovesUp = Counts;
  if (!IsOwn) {
    Emitted IsBelow = lt(Start, Inspect(ts::Inspection::Offset, Restricted));
    MovesUp = Counts & IsBelow;
    MovesDown = Counts & ~IsBelow;
  }
  ts::Slot *Falling = IsOwn ? SpanStart : GapEnd,
           *Rising = IsOwn ? SpanEnd : GapStart;
  Emitted Low = Load(Falling), High = Load(Rising);
  B.createStore(Falling, choose(MovesDown & lt(Start, Low), Start, Low).V);
  B.createStore(Rising, choose(MovesUp & lt(High, End), End, High).V);

  Emitted First = Load(SpanStart), Last = Load(SpanEnd),
          Fits = le(Load(GapStart), First);
  Fits = Fits & le(Last, Load(GapEnd));
  B.createAssert((~Emitted{&B, IsShared} | Fits).V, Message,
                 ts::AssertKind::Unsupported);
}

void FunctionLowering::doubtRestricted() {
  if (!checksPromises() || llvm::none_of(Received, [](const auto &Entry) {
        return Entry.first->getType().isRestrictQualified();
      }))
    return;
  std::vector<std::vector<PointerUse>> Uses;
  std::vector<Value *> Sources;
  for (auto [Parameter, Given] : Received) {
    Sources.push_back(Given);
    Uses.push_back(findUses(
        F, Given, !Parameter->getType()->getPointeeType().isConstQualified()));
  }
  std::vector<Value *> Addresses;
  llvm::SetVector<Object *> Globals;
  for (Instruction *Address : F.collect(Opcode::Address))
    if (Object *O = Address->getObject(); !O->IsConstant && !O->Code) {
      Addresses.push_back(Address);
      Globals.insert(O);
    }
  Uses.push_back(findUses(F, Addresses, /*IsWritable=*/true));

  for (auto [Own, Entry] : llvm::enumerate(Received)) {
    auto [Parameter, Given] = Entry;
    if (!Parameter->getType().isRestrictQualified())
      continue;
    IRBuilder Start = IRBuilder::atStart(F.getEntryBlock());
    Emitted IsShared{&Start, Start.getBool(false)};
    std::vector<Value *> Others = Sources;
    std::erase(Others, Given);
    for (Object *O : Globals)
      Others.push_back(Start.createAddress(O));
    for (Value *Other : Others)
      IsShared =
          IsShared | Emitted{&Start, Start.createSameObject(Given, Other)};
    RestrictedSpan Span(Start, Given, IsShared.V,
                        quote(Parameter->getName()) +
                            " is restrict, and its bytes may also be used "
                            "by another name");
    bool IsWritten = llvm::any_of(Uses[Own], std::mem_fn(&PointerUse::Writes));
    for (auto [Source, OfSource] : llvm::enumerate(Uses))
      for (const PointerUse &Use : OfSource)
        if (Source == Own || IsWritten || Use.Writes)
          Span.addUse(Use, Source == Own);
  }
}
