//===- Tracker.cpp - Where addresses go within a function -----------------===//

#include "Tracker.h"

using namespace ts;
using namespace ts::binary;
using llvm::hash_combine;

Holdings Tracker::getStart(uint64_t Entry) const {
  Holdings Start;
  Start.set(Machine.StackPointer, {Tracked::Frame});
  Start.set(Machine.LinkRegister, {Tracked::ReturnAddress});
  if (std::optional<uint64_t> Table = Machine.TablePointer
                                          ? Map.File.findTablePointer(Entry)
                                          : std::nullopt)
    Start.set(
        *Machine.TablePointer,
        {.Is = Tracked::Address, .IsBase = true, .Value = int64_t(*Table)});
  return Start;
}

void Tracker::note(uint64_t Hash) {
  if (Record)
    Record->Steps[Step].Hash = hash_combine(Record->Steps[Step].Hash, Hash);
}

void Tracker::escape(const Temporary &V, uint8_t Use) {
  if (!Record)
    return;
  Record->Steps[Step].HidesAddress |= V.HasOwnAddress;
  if (V.Is == Tracked::Near && V.Origin && V.Value)
    Record->Origins[V.Origin].Displacements.insert(V.Value);
  if (V.Is == Tracked::Frame)
    Record->ReachesCaller = true;
  for (auto [Index, Input] : llvm::enumerate(Inputs))
    if (V.Sources >> Index & 1)
      Record->mark(Input.second,
                   V.IsDifference ? uint8_t(Ledger::Compared) : Use);
}

void Tracker::consume(const Temporary &V) {
  if (!Record)
    return;
  bool IsInTable = Map.isInLinkersTable(V.Value);
  for (auto [Index, Input] : llvm::enumerate(Inputs)) {
    if (!(V.Sources >> Index & 1))
      continue;
    bool IsPart = V.Parts >> Index & 1;
    if (IsPart || Input.second.Is == Tracked::Address)
      Record->mark(Input.second, Ledger::Consumed | IsPart * Ledger::Part |
                                     IsInTable * Ledger::LedToTable);
    else
      Record->mark(Input.second, Ledger::Used);
    if (Input.second.Origin &&
        !llvm::is_contained(Record->Steps[Step].Consumes, Input))
      Record->Steps[Step].Consumes.push_back(Input);
  }
}

Tracker::Temporary Tracker::read(Register R) {
  const Tracked *Viewed =
      View ? Now->find(Holdings::getView(R, *View)) : nullptr;
  Temporary Result{Viewed ? *Viewed : Now->get(R), hash_combine('r', R)};
  if (Record) {
    Record->Reads[R] = Record->Reads[R] || !Now->Written[R];
    Record->ReadLeftovers[R] = Record->ReadLeftovers[R] || Now->Spoilt[R];
  }
  if (Result.Origin) {
    assert(Inputs.size() < 64 && "too many registers for one instruction");
    Result.Sources = uint64_t(1) << Inputs.size();
    Inputs.emplace_back(R, Result);
  }
  return Result;
}

static bool isMultiple(int64_t Number, uint64_t Granule) {
  return Granule && Number && Number % int64_t(Granule) == 0;
}

/// \p Base is an address or in the frame, and \p Offset is exact.
void Tracker::addNumber(Temporary &Result, const Temporary &Base,
                        const Temporary &Offset, int64_t Sign) const {
  int64_t Added = Sign * llvm::SignExtend64(Offset.Value, Machine.WordBits);
  if (Base.Is == Tracked::Frame) {
    if (!Offset.IsDoubtful && Offset.Is == Tracked::Number) {
      Result.Is = Tracked::Frame;
      Result.Value = Base.Value + Added;
    }
    return;
  }
  bool IsCertain = Base.IsBase || (!Base.IsDoubtful && !Offset.IsDoubtful);
  if (Base.Is == Tracked::Near || !IsCertain) {
    Result.Is = Tracked::Near;
    Result.Origin = Base.Origin;
    Result.Value = (Base.Is == Tracked::Near ? Base.Value : 0) +
                   (Offset.IsDoubtful ? 0 : Added);
    return;
  }
  Result.Is = Tracked::Address;
  Result.Value = Machine.wrap(Base.Value + Added);
  Result.IsGuess = Base.IsGuess;
  Result.IsUpper = Base.IsBase && !Offset.Sources &&
                   isMultiple(Added, Machine.Files.AddressGranule);
  Result.IsBase = Result.IsUpper;
  // So is the entry of a jump table, which leads from there to the code.
  if (Base.IsBase ||
      (Offset.IsNotable && Map.isCode(Result.Value) && !Map.isCode(Base.Value)))
    Result.Parts |= Offset.Sources;
}

void Tracker::applyToNumbers(Temporary &Result, const Action &A) const {
  const Temporary &X = Values[A.Operands.front()],
                  &Y = Values[A.Operands.back()];
  Result.Is = Tracked::Number;
  Result.Value = evaluate(A.Operation, A.Ty, X.Ty, X.Value, Y.Value).getSmall();
  Result.IsDoubtful = X.IsDoubtful || Y.IsDoubtful;
  Result.IsNotable = X.IsNotable || Y.IsNotable;
  // An upper part gets the rest added, or replaces that of a lower part.
  Result.IsAssembled = A.Operation == Op::Add   ? X.IsUpper && X.Sources
                       : A.Operation == Op::And ? Y.Value == 0xffff
                       : A.Operation == Op::Or  ? X.IsAssembled
                                                : false;
  if (A.Operation == Op::Add && X.IsUpper)
    Result.IsDoubtful = false;
}

Tracker::Temporary Tracker::apply(const Action &A) {
  Temporary Result{
      .Hash = hash_combine(A.TheKind, A.Operation, A.Detail, A.Ty.getKey())};
  for (uint16_t Index : A.Operands) {
    const Temporary &Operand = Values[Index];
    Result.Hash = hash_combine(Result.Hash, Operand.Hash);
    Result.Sources |= Operand.Sources;
    Result.Parts |= Operand.Parts;
    Result.HasOwnAddress |= Operand.HasOwnAddress;
  }
  if (A.TheKind != Action::Apply || A.Ty.getWidth() > 64)
    return Result;
  const Temporary *X = &Values[A.Operands.front()],
                  *Y = &Values[A.Operands.back()];
  if (A.Operation == Op::Ite)
    return IsConcrete && X->Is == Tracked::Number
               ? (X->Value ? Values[A.Operands[1]] : *Y)
               : Result;
  if (X->Is == Tracked::Number && Y->Is == Tracked::Number) {
    applyToNumbers(Result, A);
    return Result;
  }

  if (X->Is == Tracked::Entry && isConversion(A.Operation))
    Result.Is = Tracked::Entry;

  bool IsSum = A.Operation == Op::Add;
  if (A.Operation == Op::Or || A.Operation == Op::And) {
    // These only choose the mode of a jump, or align its target.
    int64_t Changed = A.Operation == Op::Or ? Y->Value : ~Y->Value;
    if (Y->Is != Tracked::Number || Y->Sources || uint64_t(Changed) > 3)
      return Result;
    if (X->Is == Tracked::Address && !X->IsDoubtful && !X->IsGuess) {
      Result.Is = Tracked::Address;
      Result.Value =
          A.Operation == Op::Or ? X->Value | Changed : X->Value & ~Changed;
    } else if (X->Is == Tracked::Near) {
      static_cast<Tracked &>(Result) = *X;
    }
    return Result;
  }
  if (!IsSum && A.Operation != Op::Sub)
    return Result;

  auto Rank = [](const Temporary *V) {
    return V->Is == Tracked::Frame ? 2 : V->isPointer() ? 2 - V->IsGuess : 0;
  };
  if (IsSum && Rank(Y) > Rank(X))
    std::swap(X, Y);
  if (Record && IsSum && X->Is == Tracked::Address && Y->Is == Tracked::Entry)
    Record->DistanceTables.insert(X->Value);
  bool IsDistance = Y->Is == Tracked::Address && Y->IsGuess && X->IsBase;
  if (Rank(X) && (Y->Is == Tracked::Number || IsDistance)) {
    addNumber(Result, *X, *Y, IsSum ? 1 : -1);
  } else if (X->isPointer() && !Y->isPointer()) {
    Result.Is = Tracked::Near;
    Result.Origin = X->Origin;
    Result.Value = X->Is == Tracked::Near ? X->Value : 0;
  } else if (X->isPointer() && !IsSum) {
    Result.IsDifference = true;
    if (X->isExact() && Y->isExact())
      Result.Hash = hash_combine(Result.Hash, X->Value - Y->Value);
  } else if (X->Is == Tracked::Frame && Record) {
    Record->ReachesCaller = true;
  } else if (IsSum && Record && (X->IsUpper || Y->IsUpper)) {
    // An index may be added between the two parts of an address.
    Record->Steps[Step].HidesAddress |=
        Map.mayBeAddress(Machine.wrap((X->IsUpper ? X : Y)->Value));
  }
  return Result;
}

void Tracker::promote(Temporary &V, bool IsAccessed) const {
  if (V.Is != Tracked::Number || Map.File.IsPositionIndependent ||
      (V.IsDoubtful && !V.IsUpper))
    return;
  uint64_t Address = Machine.wrap(V.Value);
  bool IsMapped = Map.File.ReadOnly.contains(Address) ||
                  Map.File.Writable.contains(Address);
  if (IsAccessed ? !IsMapped
                 : !(V.IsAssembled || (V.IsUpper && V.Sources)) ||
                       !Map.mayBeAddress(Address))
    return;
  V.Is = Tracked::Address;
  V.Value = Address;
  V.IsGuess = !IsAccessed;
  V.IsDoubtful = false;
  V.Parts = V.Sources;
}

uint64_t Tracker::noteAccess(const Temporary &Where, unsigned Bytes,
                             bool IsFolded) {
  if (!Record)
    return 0;
  Ledger::Step &Here = Record->Steps[Step];
  std::optional<Ledger::Access> &Noted = Here.Accesses.emplace_back();
  if (Where.Is == Tracked::Address) {
    Noted = {uint64_t(Where.Value), Bytes, IsFolded};
    consume(Where);
    return hash_combine('a', Bytes);
  }
  if (Where.Is == Tracked::Near && Where.Origin) {
    Ledger::Origin &Base = Record->Origins[Where.Origin];
    Base.Displacements.insert(Where.Value);
    Base.IsIndexed = true;
  }
  // Only a caller could say where such a register points.
  for (Register R : Machine.CalleeSaved)
    if (Machine.isGeneral(R) && !Now->Touched[R] && R != Machine.ThreadPointer)
      Here.HidesAddress |= Where.BaseRegister == R;
  Temporary Rest = Where;
  Rest.Is = Tracked::Unknown;
  escape(Rest, Ledger::Used);
  return hash_combine(Where.Hash, Bytes);
}

Tracker::Temporary Tracker::loadFromFile(uint64_t Address, unsigned Bytes) {
  FileReads.push_back(rangeAt(Address, Bytes));
  std::optional<FileMap::Pointer> Pointer =
      Bytes == Machine.getWordBytes() ? Map.readPointer(Address) : std::nullopt;
  int64_t Number =
      llvm::SignExtend64(Map.File.readNumber(Address, Bytes), 8 * Bytes);
  if (Pointer && !Pointer->IsGuess)
    return {{.Is = Tracked::Address, .Value = int64_t(Pointer->Address)},
            'p',
            0,
            0,
            /*HasOwnAddress=*/true};
  Temporary Result{{.Is = Tracked::Number, .IsNotable = true, .Value = Number},
                   hash_combine('n', Number)};
  Result.IsAssembled = Pointer.has_value();
  return Result;
}

/// Whether the file has the bytes, and they are no piece of a pointer.
static bool canFold(const elf::Image &File, AddressRange Bytes) {
  if (!File.ReadOnly.contains(Bytes) || overlaps(File.Unresolved, Bytes))
    return false;
  unsigned WordBytes = File.getTarget().getWordBytes();
  auto After = File.Relocations.lower_bound(Bytes.end());
  if (After == File.Relocations.begin())
    return true;
  AddressRange Word = rangeAt(std::prev(After)->first, WordBytes);
  return Word == Bytes || !Word.intersects(Bytes);
}

Tracker::Temporary Tracker::load(const Action &A) {
  Temporary Where = Values[A.Operands[0]], Result;
  unsigned Bytes = A.Ty.getWidth() / 8;
  if (Where.Is == Tracked::Address && Where.IsDoubtful && !Where.IsBase)
    addNumber(Where, Temporary(Where), {}, 1);
  promote(Where, /*IsAccessed=*/true);
  uint64_t Address = Where.Value;
  bool IsFolded = Where.Is == Tracked::Address && Address + Bytes > Address &&
                  canFold(Map.File, rangeAt(Address, Bytes));
  uint64_t Hash = noteAccess(Where, Bytes, IsFolded);
  if (IsFolded)
    return loadFromFile(Address, Bytes);
  // A load whose value is dropped may still fault.
  note(Hash);
  Result.Hash = hash_combine('l', Hash, Values.size());
  if (Where.Is == Tracked::Address)
    Result.Hash =
        hash_combine('l', Record ? Record->Steps[Step].Accesses.size() : 0);
  if (Where.Is == Tracked::Near && Bytes == 4 && Machine.WordBits == 64)
    Result.Is = Tracked::Entry;
  if (Where.Is != Tracked::Frame)
    return Result;
  if (Record) {
    Record->Loaded.insert(Where.Value);
    Record->ReachesCaller |= Where.Value >= Machine.StackArgumentOffset;
  }
  if (std::optional<Holdings::Location> Slot = Holdings::getSlot(Where.Value);
      Slot && Bytes == Machine.getWordBytes()) {
    static_cast<Tracked &>(Result) = Now->get(*Slot);
    Result.IsDoubtful = Result.isExact() && !IsConcrete;
    Result.IsReload = true;
  }
  return Result;
}

void Tracker::store(const Action &A) {
  Temporary Where = Values[A.Operands[0]];
  const Temporary &Stored = Values[A.Operands[1]];
  unsigned Bytes = A.Ty.getWidth() / 8, WordBytes = Machine.getWordBytes();
  if (Where.Is == Tracked::Address && Where.IsDoubtful && !Where.IsBase)
    addNumber(Where, Temporary(Where), {}, 1);
  promote(Where, /*IsAccessed=*/true);
  note(hash_combine('s', noteAccess(Where, Bytes, false), Stored.Hash));
  std::optional<Holdings::Location> Slot = Where.Is == Tracked::Frame
                                               ? Holdings::getSlot(Where.Value)
                                               : std::nullopt;
  if (!Slot)
    return escape(Stored, Ledger::Used);
  if (Record)
    Record->Stored.insert(Where.Value);
  if (Stored.Is != Tracked::Frame || Stored.Value)
    escape(Stored, Bytes == WordBytes ? Ledger::Passed : Ledger::Used);

  Tracked New;
  if (Bytes == WordBytes && (Stored.Is != Tracked::Number || Stored.IsNotable))
    New = Stored;
  if (IsMerging) {
    Tracked Old = Now->get(*Slot);
    Tracked Either = New.join(Old, Ledger::merge(Step, *Slot));
    for (const Tracked &Each : {Old, New})
      if (Record)
        Record->noteMeeting(Each, Either);
    New = Either;
  }
  Now->erase(*Slot - (WordBytes - 1), *Slot + Bytes);
  Now->set(*Slot, New);
}

void Tracker::assign(Register R, const Tracked &New) {
  Now->Touched.set(R);
  Now->Spoilt.reset(R);
  if (Record)
    Record->Writes.set(R);
  // The code that follows a call loads the table pointer again.
  if (R == Machine.TablePointer && Now->find(R) && New.Is != Tracked::Address)
    return;
  if (!IsMerging) {
    Now->Written.set(R);
    for (bool Holds : {false, true})
      if (Holdings::Location Where = Holdings::getView(R, Holds); Now->Guard)
        Now->erase(Where, Where + 1);
    return Now->set(R, New);
  }
  const Tracked *Viewed =
      View ? Now->find(Holdings::getView(R, !*View)) : nullptr;
  Tracked Otherwise = Viewed ? *Viewed : Now->get(R);
  Tracked Either = New.join(Otherwise, Ledger::merge(Step, R));
  for (const Tracked &Each : {Otherwise, New})
    if (Record)
      Record->noteMeeting(Each, Either);
  Now->set(R, Either);
  if (View) {
    Now->set(Holdings::getView(R, *View), New);
    Now->set(Holdings::getView(R, !*View), Otherwise);
  }
}

void Tracker::write(const Action &A) {
  Register R = A.Detail;
  Temporary V = Values[A.Operands[0]];
  if (A.Ty.isBool()) {
    WritesFlags = true;
    note(hash_combine('w', R, V.Hash));
    escape(V, Ledger::Compared);
    if (IsConcrete || !IsMerging)
      Now->Written.set(R);
    if (Record)
      Record->Writes.set(R);
    if (IsConcrete)
      Now->set(R, {.Is = V.Is == Tracked::Number ? V.Is : Tracked::Unknown,
                   .Value = V.Value});
    return;
  }

  bool IsCopy = Does->Actions[A.Operands[0]].TheKind == Action::Read;
  bool IsHandedOn = V.IsReload || (IsCopy && V.IsDoubtful && !V.IsBase);
  if (!IsHandedOn && Machine.isGeneral(R))
    promote(V, /*IsAccessed=*/false);
  if (!V.isExact() || IsHandedOn) {
    note(hash_combine('w', R, V.Hash));
    if (V.Is != Tracked::Frame) {
      Temporary Sources = V;
      Sources.Is = Tracked::Unknown;
      escape(Sources, IsCopy ? Ledger::Passed : Ledger::Used);
    }
    return assign(R, V);
  }

  // This has added a lower part that happens to be zero.
  if (IsCopy && Register(Does->Actions[A.Operands[0]].Detail) == R &&
      V.Is == Tracked::Address && V.IsUpper)
    V.IsUpper = V.IsBase = false;
  if (V.Is == Tracked::Address)
    V.IsBase |= Map.isInLinkersTable(V.Value);
  else
    V.IsNotable |= V.Value >= 256 || V.Value <= -256;
  if (V.Is == Tracked::Address && IsCopy && V.IsDoubtful)
    V.IsDoubtful = false;
  V.Origin = Ledger::define(Step, R);
  note(hash_combine('d', R));
  if (Record) {
    Ledger::Origin &Made = Record->Origins[V.Origin];
    Made.Value = V;
    Made.IsCopy = IsCopy;
    Made.Hash = V.Hash;
    for (auto [Index, Input] : llvm::enumerate(Inputs))
      if (V.Sources >> Index & 1)
        Made.Inputs.emplace_back(Input.second.Origin, 0);
    if (V.Is == Tracked::Address)
      consume(V);
  }
  assign(R, V);
}

void Tracker::enterGuard(const Action &A, Outcome &Result) {
  unsigned Index = A.Operands[0];
  const Temporary &Condition = Values[Index];
  note(hash_combine('g', Condition.Hash));
  escape(Condition, Ledger::Compared);
  if (IsConcrete && Condition.Is == Tracked::Number) {
    Result.Guard = Condition.Value != 0;
    return;
  }
  bool IsOnFlags =
      llvm::all_of(ArrayRef(Does->Actions).take_front(Index + 1),
                   [](const Action &Earlier) { return Earlier.Ty.isBool(); });
  if (IsOnFlags) {
    const Action &Top = Does->Actions[Index];
    View = Top.TheKind != Action::Apply || Top.Operation != Op::Not;
    uint64_t Hash = Values[*View ? Index : Top.Operands[0]].Hash;
    if (Now->Guard != Hash)
      Now->settleViews(std::nullopt);
    Now->Guard = Hash;
  }
  IsMerging = Does->Exit == machine::Effect::Next || Does->Mentioned;
  if (IsMerging)
    return;
  Result.Skipped = *Now;
  if (View) {
    Result.Skipped->settleViews(!*View);
    Now->settleViews(*View);
  }
  View.reset();
}

/// No address can hide in such an instruction if all that it names are whole.
void Tracker::passUnlifted(const Behaviour &Does) {
  note(Does.Encoding);
  WritesFlags = true;
  for (Register R : Does.Mentioned->Read) {
    Temporary V = read(R);
    if (Record && V.isPointer() && V.Origin)
      Record->Origins[V.Origin].IsIndexed = true;
    escape(V, Ledger::Used);
  }
  for (Register R : Does.Mentioned->Written)
    assign(R, {});
}

void Tracker::finishTransfer(const Behaviour &Does, Outcome &Result) {
  Temporary Target = Values[Does.Target];
  promote(Target, /*IsAccessed=*/true);
  if (Target.IsDoubtful)
    Target.Is = Tracked::Unknown;
  Result.Target = Target;
  if (Target.Is == Tracked::Address)
    return consume(Target);
  note(Target.Hash);
  escape(Target, Ledger::Used);
}

Tracker::Outcome Tracker::execute(unsigned StepIndex, const Decoded &I,
                                  Holdings Before) {
  Outcome Result{std::move(Before)};
  Step = StepIndex;
  Does = I.Does.get();
  Now = &Result.After;
  Values.clear();
  Inputs.clear();
  View.reset();
  IsMerging = WritesFlags = false;
  note(Does->Exit);

  for (const Action &A : Does->Actions) {
    Temporary V;
    switch (A.TheKind) {
    case Action::Number:
      V = {{.Is = Tracked::Number,
            .IsUpper = isMultiple(A.Detail, Machine.Files.AddressGranule),
            .Value = A.Detail},
           hash_combine('n', A.Detail)};
      break;
    case Action::OwnAddress:
      V = makeOwnAddress(I, Machine.wrap(A.Detail));
      break;
    case Action::Read:
      V = read(A.Detail);
      V.BaseRegister = A.Detail;
      break;
    case Action::Apply:
    case Action::Unknown:
      V = apply(A);
      if (A.Operation == Op::Add)
        V.BaseRegister = Values[A.Operands[0]].BaseRegister;
      break;
    case Action::Load:
      V = load(A);
      break;
    case Action::Write:
      write(A);
      break;
    case Action::Store:
      store(A);
      break;
    case Action::Signal:
      V = apply(A);
      note(V.Hash);
      escape(V, Ledger::Used);
      break;
    case Action::Guard:
      enterGuard(A, Result);
      if (Result.Guard == false)
        return Result;
      break;
    }
    V.Ty = A.Ty;
    Values.push_back(V);
  }
  if (Does->Mentioned)
    passUnlifted(*Does);
  if (Does->Exit == machine::Effect::Jump ||
      Does->Exit == machine::Effect::Call)
    finishTransfer(*Does, Result);
  if (WritesFlags)
    Now->settleViews(std::nullopt);
  return Result;
}

Tracker::Temporary Tracker::makeOwnAddress(const Decoded &I,
                                           uint64_t Address) const {
  // Either it is added to a distance, or it is the next instruction's address,
  // or a page. Anything else is a whole address.
  bool IsAdded = llvm::any_of(I.Does->Actions, [&](const Action &A) {
    return A.TheKind == Action::Apply &&
           llvm::is_contained(A.Operands, Values.size());
  });
  uint64_t Granule = Machine.Files.AddressGranule;
  bool IsPage = Granule && Address % Granule == 0 && !IsAdded &&
                I.Does->Exit == machine::Effect::Next &&
                !I.Does->has(Action::Load);
  return {{.Is = Tracked::Address,
           .IsUpper = IsPage,
           .IsBase = IsAdded || IsPage || Address == I.Next.Address,
           .Value = int64_t(Address)},
          hash_combine('o', IsAdded ? Address - I.At.Address : 0),
          0,
          0,
          /*HasOwnAddress=*/true};
}

void Tracker::passCall(Holdings &Now, bool IsLocal) const {
  Now.settleViews(std::nullopt);
  for (Register R = 0; R < Machine.Registers.size(); ++R) {
    if (isKept(R))
      continue;
    Tracked Held = Now.get(R);
    Held.IsDoubtful = Held.isExact();
    bool MayStay = IsLocal && R != Machine.LinkRegister &&
                   !llvm::is_contained(Machine.Results, R);
    Now.set(R, MayStay ? Held : Tracked());
    Now.Touched.set(R);
    Now.Spoilt[R] = R != Machine.Results[0] && R != Machine.LinkRegister;
    if (!MayStay)
      Now.Written.set(R);
  }
}
