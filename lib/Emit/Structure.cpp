//===- Structure.cpp - From a graph to nested statements ------------------===//

// Structural analysis (Sharir, 1980): a few shapes of subgraph are each
// replaced by one region, from the inside out, until one region is left.

#include "Structure.h"
#include "ts/Support/Limits.h"
#include "llvm/ADT/DenseMap.h"

using namespace ts;
using namespace ts::emit;

/// The test under which \p R takes its successor \p Side. It leaves \p R with
/// none.
static Test takeTest(Region &R, unsigned Side) {
  Test Taken = *std::exchange(R.Condition, std::nullopt);
  return Side == 0 ? std::move(Taken) : std::move(Taken).negate();
}

static Sequence takeBody(Region &R) {
  R.NumEntries = 0;
  return std::move(R.Body);
}

/// Joins \p First to a test that only it leads to, and with which it shares a
/// successor.
static bool joinNextTest(Region &First,
                         function_ref<std::string()> CreateFlag) {
  for (unsigned Side : {0, 1}) {
    Region &Second = *First.Next[Side], *Shared = First.Next[1 - Side];
    if (&Second == &First || Second.NumEntries != 1 || !Second.Condition ||
        llvm::count(Second.Next, Shared) != 1)
      continue;
    // With the shared successor on the same side, this is `&&` or `||`.
    bool IsCrossed = Second.Next[Side] == Shared;
    Test Right = takeTest(Second, IsCrossed);
    Sequence Between = takeBody(Second);
    if (Between.empty()) {
      First.Condition = takeTest(First, 0).join(Side == 0 ? "&&" : "||", Right);
    } else {
      // A policy's checks of the second test must run only if that test does.
      std::string Flag = CreateFlag();
      Between.appendFlag(Flag, Right);
      First.Body.appendIf(takeTest(First, Side), std::move(Between),
                          Sequence(Flag + " := " + std::to_string(Side)));
      First.Condition = isSet(Flag);
    }
    First.Next[Side] = Second.Next[IsCrossed ? 1 - Side : Side];
    --Shared->NumEntries;
    return true;
  }
  return false;
}

void emit::joinTests(ArrayRef<Region *> Regions,
                     function_ref<std::string()> CreateFlag) {
  // Of a region with one entry, this is the region that it comes from.
  llvm::DenseMap<Region *, Region *> Before;
  for (Region *R : Regions)
    for (bool HasJoined = false; R && R->NumEntries && R->Condition;) {
      for (Region *Next : R->Next)
        Before[Next] = R;
      if (joinNextTest(*R, CreateFlag)) {
        HasJoined = true;
        continue;
      }
      // A longer test may now be the right side of an earlier one.
      R = std::exchange(HasJoined, false) && R->NumEntries == 1
              ? Before.lookup(R)
              : nullptr;
    }
}

/// Whether \p Arm is plain statements that only \p Owner leads to.
static bool isArmOf(const Region &Owner, const Region &Arm) {
  return &Arm != &Owner && Arm.NumEntries == 1 && !Arm.Condition && !Arm.IsEnd;
}

static bool nestSequence(Region &R) {
  Region *Next = R.Next[0];
  if (Next == &R) {
    Sequence Body = std::exchange(R.Body, {});
    R.Body.appendWhile(Test::of(true), std::move(Body));
    R.Next = {};
    --R.NumEntries;
    return true;
  }
  if (!Next || Next->NumEntries != 1)
    return false;
  R.Body.append(takeBody(*Next));
  R.Condition = std::move(Next->Condition);
  R.Next = Next->Next;
  R.IsEnd = Next->IsEnd;
  return true;
}

static bool nestLoop(Region &Header) {
  for (unsigned Side : {0, 1}) {
    Region &Arm = *Header.Next[Side];
    if (&Arm != &Header && !(isArmOf(Header, Arm) && Arm.Next[0] == &Header))
      continue;
    // What comes before the test runs again before each repetition of it.
    Sequence Body = &Arm == &Header ? Sequence() : takeBody(Arm);
    Body.append(Header.Body);
    Header.Body.appendWhile(takeTest(Header, Side), std::move(Body));
    Header.Next = {Header.Next[1 - Side]};
    --Header.NumEntries;
    return true;
  }
  return false;
}

static bool nestChoice(Region &R) {
  Region &Then = *R.Next[0], &Else = *R.Next[1];
  if (&Then == &Else || (isArmOf(R, Then) && isArmOf(R, Else) && Then.Next[0] &&
                         Then.Next[0] == Else.Next[0])) {
    Region *Join = &Then == &Else ? &Then : Then.Next[0];
    if (Join == &Then)
      R.Body.appendIf(takeTest(R, 0), {}, {});
    else
      R.Body.appendIf(takeTest(R, 0), takeBody(Then), takeBody(Else));
    R.Next = {Join};
    --Join->NumEntries;
    return true;
  }
  // An arm that aborts needs no `else`, which would have to hold all the rest.
  unsigned Shallower = Else.Body.getDepth() < Then.Body.getDepth();
  for (unsigned Side : {Shallower, 1 - Shallower}) {
    Region &Arm = *R.Next[Side], *Other = R.Next[1 - Side];
    if (!isArmOf(R, Arm) || (Arm.Next[0] && Arm.Next[0] != Other))
      continue;
    if (Arm.Next[0])
      --Other->NumEntries;
    R.Body.appendIf(takeTest(R, Side), takeBody(Arm), {});
    R.Next = {Other};
    return true;
  }
  return false;
}

bool emit::nestRegions(ArrayRef<Region *> Regions) {
  for (bool HasChanged = true; std::exchange(HasChanged, false);)
    for (Region *R : llvm::reverse(Regions))
      while (R->NumEntries && (R->Condition ? nestLoop(*R) || nestChoice(*R)
                                            : nestSequence(*R))) {
        if (R->Body.getDepth() > limits::Nesting)
          return false;
        HasChanged = true;
      }
  return !Regions.front()->Next[0];
}
