//===- SharedMemory.cpp - Two programs in one caller's memory -------------===//

// What the two sides must agree on: which globals lie in the shared memory and
// where, which constants are the same, and whose the heap is.
//
// If no program can see an address as a number, one layout of the globals is as
// good as any, and they get fixed addresses. Otherwise those are inputs.

#include "Boundary.h"
#include "ObjectTable.h"
#include "ts/Support/Text.h"
#include "ts/Transforms/Scalar.h"
#include <set>

using namespace ts;
using namespace ts::notation;

namespace {
class MemorySharer {
public:
  MemorySharer(std::array<Module *, 2> Modules, const SharingOptions &Options)
      : Options(Options),
        Sides{Boundary(*Modules[0], Options, /*IsOriginal=*/true),
              Boundary(*Modules[1], Options, /*IsOriginal=*/false)} {}
  Expected<SharedLayout> run();
  /// After a run on clones of \p Originals, has both of those show the address
  /// of each constant that either shows. The caller may have a pointer to it,
  /// which must mean the same to both.
  void exposeAlike(std::array<Module *, 2> Originals) const;

private:
  using Place = SharedLayout::Place;

  Place &addPlace(Place New);
  Error placeGlobals(bool AreFixed);
  void numberConstants();
  Slot *createAddress(unsigned Side, const AllocationSite &Site, Type Ty);
  void assumeGlobalsPlaced(Module &M);
  void separateUnlikeInputs(size_t FirstNew);

  const SharingOptions &Options;
  std::array<Boundary, 2> Sides;
  SharedLayout Layout;
  /// A copy of each constant that has an address, by its number.
  std::map<unsigned, Object> Exposed;
  /// By that number, its position among the objects of each side that has it.
  std::array<std::map<unsigned, unsigned>, 2> IndexOfNumber;
  /// It leaves the low addresses to the caller.
  uint64_t NextAddress = 1 << 20;
};
} // namespace

static bool hasAny(const Module &M,
                   function_ref<bool(const Instruction &)> Wanted) {
  return llvm::any_of(M.functions(), [&](const Function *F) {
    return !F->collect(Wanted).empty();
  });
}

static bool isNamed(const Module &M, const Object &O) {
  return hasAny(M, [&](const Instruction &I) { return I.getObject() == &O; }) ||
         llvm::any_of(M.objects(), [&](const Object *Holder) {
           return std::ranges::count(Holder->References, &O,
                                     &Object::Reference::To) > 0;
         });
}

static bool makesPointerFromBytes(const Instruction &I) {
  return I.is(Opcode::ToPointer) ||
         (I.is(Opcode::LoadFrom) && I.getType().isPointer());
}

bool ts::mayTakePointers(const Module &M) {
  return hasAny(M, makesPointerFromBytes) ||
         llvm::any_of(M.getEntry().arguments(), [](const Argument *A) {
           return A->getType().isPointer();
         });
}

static bool maySeeAddresses(const Module &M) {
  return llvm::any_of(M.objects(),
                      [](const Object *O) { return !O->References.empty(); }) ||
         hasAny(M, [](const Instruction &I) {
           return makesPointerFromBytes(I) || I.is(Opcode::ToInteger) ||
                  (I.is(Opcode::StoreTo) &&
                   I.getOperand(1)->getType().isPointer());
         });
}

auto MemorySharer::addPlace(Place New) -> Place & {
  constexpr uint64_t Page = 4096;
  New.Address = llvm::alignTo(NextAddress, std::max(Page, New.Alignment));
  NextAddress = New.Address + New.Size + 1;
  return Layout.Places.emplace_back(std::move(New));
}

/// Those that both sides may write, and those that neither defines.
Error MemorySharer::placeGlobals(bool AreFixed) {
  for (unsigned Side : {0, 1})
    for (Object *O : Sides[Side].M.objects()) {
      if (O->Code || (O->IsConstant && O->Bytes) ||
          llvm::is_contained(Sides[Side].Shared.Objects, O) ||
          Options.KeptApart.contains(O->getName()))
        continue;
      if (!O->Bytes && !isNamed(Sides[Side].M, *O))
        continue;
      Module &Other = Sides[1 - Side].M;
      if (const Slot *Namesake = Other.findGlobal(O->getName());
          Namesake && !Namesake->isShadow())
        return makeError(Other.getSourceName(), {},
                         "the global " + quote(O->getName()) +
                             " is an object only on the other side");
      Object *Twin = Other.findObject(O->getName());
      if (Twin && (Twin->Code || (Twin->IsConstant && Twin->Bytes)))
        Twin = nullptr;
      if (!Twin && O->Bytes) {
        Layout.Unmatched[Side].push_back(O->getName().str());
        continue;
      }
      std::string Name = O->getName().str();
      const Place &New =
          addPlace({Place::Global, Name, AreFixed ? "" : "&" + Name,
                    std::max(O->Size, Twin ? Twin->Size : 0),
                    std::max(O->Alignment, Twin ? Twin->Alignment : 1)});
      for (auto [Home, Own] :
           {std::pair(&Sides[Side], O), {&Sides[1 - Side], Twin}}) {
        Type Word = Home->M.Memory->getOffsetType();
        Slot *Address =
            AreFixed
                ? Home->M.createShadow(Word, "&" + Name,
                                       normalize(Word, int64_t(New.Address)))
                : Home->M.createGlobal(Word, New.Input);
        if (Own)
          Home->share(*Own, *Address);
      }
    }
  return Error::success();
}

/// As a string literal, and with its size unless that follows.
static std::string spellContents(const Object &O) {
  StringRef Text = O.Bytes->rtrim('\0');
  std::string Spelt;
  llvm::raw_string_ostream OS(Spelt);
  (OS << '"').write_escaped(Text) << '"';
  if (O.Size != Text.size() + 1)
    OS << " in " << countOf(O.Size, "byte");
  return Spelt;
}

/// A constant is known by its contents, and if a side has two of those, also by
/// its name.
void MemorySharer::numberConstants() {
  std::array<llvm::MapVector<Object *, std::string>, 2> Contents;
  std::set<std::string> Ambiguous;
  for (auto [Side, Spelt] : llvm::zip_equal(Sides, Contents)) {
    std::set<std::string> Seen;
    for (Object *O : Side.M.objects())
      if (O->IsConstant && O->Bytes && O->References.empty() &&
          !Seen.insert(Spelt[O] = spellContents(*O)).second)
        Ambiguous.insert(Spelt[O]);
  }
  std::map<std::string, unsigned> Numbers;
  for (auto [Side, Spelt, Indices] :
       llvm::zip_equal(Sides, Contents, IndexOfNumber))
    for (auto &[O, Text] : Spelt) {
      if (Ambiguous.contains(Text))
        Text += " of " + O->getName().str();
      auto [Known, IsNew] = Numbers.try_emplace(Text, Numbers.size() + 1);
      if (IsNew)
        Layout.Constants.push_back(Text);
      Side.Numbers[O] = Known->second;
      Indices[Known->second] = O->getIndex();
    }
}

Slot *MemorySharer::createAddress(unsigned Side, const AllocationSite &Site,
                                  Type Ty) {
  Module &M = Sides[Side].M;
  uint64_t Size = Site.getConstantSize().value_or(0);
  unsigned Number =
      Site.Global
          ? Sides[Side].Numbers.lookup(M.objects()[Site.Global->getIndex()])
          : 0;
  if (Number == 0) {
    Slot *Input = M.createGlobal(Ty, "&" + nameSite(Site) + (Side ? "'" : ""));
    addPlace({Place::Private, quote(StringRef(nameSite(Site)).ltrim('*')),
              Input->getName().str(), Size});
    return Input;
  }
  const std::string &Name = Layout.Constants[Number - 1];
  if (Exposed.try_emplace(Number, *Site.Global).second)
    addPlace({Place::Constant, Name, "&" + Name, Size});
  return M.createGlobal(Ty, "&" + Name);
}

/// Each is aligned, not null, and apart from the others. Of the constants, the
/// lowering has said that among themselves.
void MemorySharer::assumeGlobalsPlaced(Module &M) {
  IRBuilder B = IRBuilder::atStart(M.getEntry().getEntryBlock());
  std::vector<std::pair<Expr, int64_t>> Globals;
  for (const Place &P : Layout.Places) {
    Slot *Input = P.TheKind == Place::Private ? nullptr : M.findGlobal(P.Input);
    if (!Input)
      continue;
    Expr Address{&B, B.createLoad(Input)}, Size = Address.like(int64_t(P.Size));
    Expr Holds = ne(Address, 0);
    Holds = Holds & eq(Address & int64_t(P.Alignment - 1), 0);
    Holds = Holds & ult(Size, ~Address);
    for (auto [There, Length] : Globals) {
      Expr IsBefore = ule(Address + Size, There);
      Holds = Holds & (IsBefore | ule(There + Length, Address));
    }
    B.createAssume(Holds.V);
    if (P.TheKind == Place::Global)
      Globals.emplace_back(Address, P.Size);
  }
}

/// Bytes that nothing has written are inputs, which the sides share by name.
/// Two of one name that were lowered to different forms have nothing in common.
void MemorySharer::separateUnlikeInputs(size_t FirstNew) {
  Module &M = Sides[1].M;
  for (Slot *Old : M.globals().drop_front(FirstNew).vec()) {
    const Slot *Namesake = Sides[0].M.findGlobal(Old->getName());
    if (!Old->isInput() || !Namesake || Namesake->getType() == Old->getType())
      continue;
    Slot *New = M.createGlobal(Old->getType(), Old->getName() + "'");
    for (Function *F : M.functions())
      for (Instruction *Read :
           F->collect([&](const Instruction &I) { return I.getSlot() == Old; }))
        Read->setSlot(New);
    Old->makeShadow();
    Old->Initializer = 0;
  }
}

Expected<SharedLayout> MemorySharer::run() {
  auto Either = [&](auto Holds) {
    return Holds(Sides[0].M) || Holds(Sides[1].M);
  };
  if (Error E = placeGlobals(/*AreFixed=*/!Either(maySeeAddresses)))
    return E;
  numberConstants();
  for (const Argument *A : Sides[0].M.getEntry().arguments())
    if (A->getType().isPointer())
      Layout.PointerArguments.push_back(A->getIndex());
  Layout.IsUsed = Either(mayTakePointers) || !Layout.Places.empty();

  for (Boundary &Side : Sides) {
    Side.addCaller();
    Side.readOwnershipMarks();
    Layout.IsUsed |= Side.shareLentLocals();
  }
  Layout.HoldsHeap = llvm::any_of(Sides, std::mem_fn(&Boundary::leaksHeap));
  Layout.IsUsed |= Layout.HoldsHeap;
  // What `main` leaves is freed with its process.
  Layout.CountsBlocks = !Layout.HoldsHeap &&
                        Sides[0].M.getEntry().getLabel() != "main" &&
                        llvm::any_of(Sides, std::mem_fn(&Boundary::allocates));
  size_t FirstNew = Sides[1].M.globals().size();
  for (auto [Number, Side] : llvm::enumerate(Sides)) {
    if (Layout.HoldsHeap)
      Side.shareHeap();
    if (Layout.CountsBlocks)
      Side.countBlocks();
    Side.close(Layout.IsUsed);
    Side.Shared.CreateAddress =
        [this, Number = Number](const AllocationSite &Site, Type Ty) {
          return createAddress(Number, Site, Ty);
        };
    LoweredMemory::lower(Side.M, Side.Shared);
  }
  for (Boundary &Side : Sides)
    assumeGlobalsPlaced(Side.M);
  separateUnlikeInputs(FirstNew);
  return std::move(Layout);
}

void MemorySharer::exposeAlike(std::array<Module *, 2> Originals) const {
  for (auto [M, Indices] : llvm::zip_equal(Originals, IndexOfNumber))
    for (const auto &[Number, Like] : Exposed) {
      Object *O = Indices.contains(Number) ? M->objects()[Indices.at(Number)]
                                           : M->createObject(Like.getName());
      O->Size = Like.Size;
      O->IsConstant = true;
      O->Bytes = M->save(*Like.Bytes);
      IRBuilder B = IRBuilder::atStart(M->getEntry().getEntryBlock());
      B.createToInteger(B.createAddress(O));
    }
}

Expected<SharedLayout> ts::lowerSharedMemory(std::array<Module *, 2> Sides,
                                             const SharingOptions &Options) {
  for (auto [M, Other] :
       {std::pair(Sides[0], Sides[1]), {Sides[1], Sides[0]}}) {
    if (!M->Memory)
      M->Memory = Other->Memory;
    if (Other->Memory && *M->Memory != *Other->Memory)
      return makeError(Other->getSourceName(), {},
                       "the two sides have different targets");
    for (const Slot *Global : M->globals())
      if (Global->getType().isPointer() && !Global->isShadow())
        return makeError(M->getSourceName(), {},
                         "to be compared, a pointer such as " +
                             quote(Global->getName()) + " must be an object");
  }
  for (Module *M : Sides)
    for (Function *F : M->functions())
      removeUnused(*F, std::mem_fn(&Instruction::isPure));
  // Only a lowering tells which addresses show.
  if (llvm::any_of(Sides, [](const Module *M) {
        return llvm::any_of(M->objects(), std::mem_fn(&Object::IsConstant));
      })) {
    std::array Clones{Sides[0]->clone(), Sides[1]->clone()};
    MemorySharer Trial({Clones[0].get(), Clones[1].get()}, Options);
    if (Expected<SharedLayout> Layout = Trial.run(); !Layout)
      return Layout;
    Trial.exposeAlike(Sides);
  }
  return MemorySharer(Sides, Options).run();
}
