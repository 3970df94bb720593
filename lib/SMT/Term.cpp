//===- Term.cpp - Creating and walking terms ------------------------------===//

#include "ts/SMT/Term.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/xxhash.h"

using namespace ts;

static unsigned mix(unsigned Hash, uint64_t Word) {
  return ((Word ^ (Word >> 32) ^ (uint64_t(Hash) << 20)) *
          0x9e3779b97f4a7c15) >>
         32;
}

bool TermBuilder::NodeInfo::isEqual(Term A, Term B) {
  if (A == B)
    return true;
  for (Term Special : {getEmptyKey(), getTombstoneKey()})
    if (A == Special || B == Special)
      return false;
  if (A->Hash != B->Hash || A->TheKind != B->TheKind ||
      A->TheSort != B->TheSort)
    return false;
  if (A->isConstant())
    return A->getValue() == B->getValue();
  return A->Operation == B->Operation && A->operands() == B->operands() &&
         (!A->isCall() || &A->getCallee() == &B->getCallee());
}

/// Mixes the operands into the hash, and finds the node's place in the order.
void TermBuilder::summarise(TermNode &Node) {
  for (Term Operand : Node.operands()) {
    Node.Hash = mix(Node.Hash, uint64_t(Operand->Height) << 32 | Operand->Hash);
    Node.Height = std::max<unsigned>(Node.Height, Operand->Height + 1);
    Node.NewestVariable =
        std::max(Node.NewestVariable, Operand->NewestVariable);
  }
}

TermBuilder::TermBuilder(Folding Mode)
    : Folds(Mode == Folding::On), KeepsComparisons(Mode == Folding::AsWritten),
      False(getConstant(Sort::getBool(), 0)),
      True(getConstant(Sort::getBool(), 1)) {}

Term TermBuilder::create(TermNode Node) {
  Node.Id = NumTerms++;
  Term Created = new (Arena) TermNode(Node);
  if (!Created->isVariable())
    Interned.insert(Created);
  return Created;
}

Term TermBuilder::getConstant(Sort S, const BigInt &Value) {
  BigInt Normal = normalize(S, Value);
  TermNode Node;
  Node.TheSort = S;
  Node.Hash = mix(S.getKey(), Normal.hash());
  Node.Data = &Normal;
  if (auto Found = Interned.find(&Node); Found != Interned.end())
    return *Found;
  Node.Data = &Values.emplace_back(std::move(Normal));
  return create(Node);
}

Term TermBuilder::createVariable(Sort S, const Twine &Name) {
  llvm::SmallString<32> Buffer;
  StringRef Saved = Name.toStringRef(Buffer).copy(Arena);
  TermNode Node;
  Node.TheKind = TermNode::Variable;
  Node.TheSort = S;
  Node.Data = Saved.data();
  Node.Size = Saved.size();
  Node.NewestVariable = ++NumVariables;
  Node.Hash = mix(S.getKey(), ~uint64_t(NumVariables) << 8);
  return create(Node);
}

Term TermBuilder::intern(Op O, Sort S, ArrayRef<Term> Operands) {
  TermNode Node;
  Node.TheKind = TermNode::Application;
  Node.Operation = O;
  Node.TheSort = S;
  Node.Data = Operands.data();
  Node.Size = Operands.size();
  Node.Hash = mix(static_cast<unsigned>(O) + 1, S.getKey());
  summarise(Node);
  Term Result = nullptr;
  if (auto Found = Interned.find(&Node); Found != Interned.end()) {
    Result = *Found;
  } else {
    Node.Data = Operands.copy(Arena).data();
    Result = create(Node);
  }
  return Rewrite ? Rewrite(Result) : Result;
}

const Symbol &TermBuilder::getSymbol(Symbol Wanted, ArrayRef<Sort> Parameters) {
  std::string Key =
      (Wanted.IsOpaque ? "opaque " : "") + Wanted.Result.getName();
  for (Sort S : Parameters)
    Key += "," + S.getName();
  return Symbols.try_emplace({Wanted.Owner, Key + ":" + Wanted.Name}, Wanted)
      .first->second;
}

Term TermBuilder::call(const Symbol &Callee, ArrayRef<Term> Arguments) {
  ++NumOperations;
  if (Term Value = Callee.Fold ? Callee.Fold(*this, Arguments) : nullptr)
    return Value;
  TermNode::CallData Data{&Callee, Arguments.data()};
  TermNode Node;
  Node.TheKind = TermNode::Call;
  Node.TheSort = Callee.Result;
  Node.Data = &Data;
  Node.Size = Arguments.size();
  Node.Hash = mix(Callee.Result.getKey(), llvm::xxh3_64bits(Callee.Name));
  summarise(Node);
  if (auto Found = Interned.find(&Node); Found != Interned.end())
    return *Found;
  Node.Data =
      new (Arena) TermNode::CallData{&Callee, Arguments.copy(Arena).data()};
  return create(Node);
}

Term TermBuilder::apply(Op O, ArrayRef<Term> Operands, Sort Target) {
  ++NumOperations;
  if (KeepsComparisons && isComparison(O))
    return intern(O, Sort::getBool(), Operands);
  switch (O) {
  case Op::Ne:
    return negate(eq(Operands[0], Operands[1]));
  case Op::Lt:
    return negate(le(Operands[1], Operands[0]));
  case Op::Gt:
    return negate(le(Operands[0], Operands[1]));
  case Op::Ge:
    return le(Operands[1], Operands[0]);
  case Op::ULt:
    return negate(apply(Op::ULe, {Operands[1], Operands[0]}));
  case Op::And:
  case Op::Or:
    if (Operands[0]->getSort().isBool())
      return connect(O, Operands);
    break;
  default:
    break;
  }
  Sort S = inferSort(O, getSorts(Operands), Target);
  assert(!S.isVoid() && "the operation does not apply to these sorts");
  if (Term Simpler = Folds ? fold(O, S, Operands) : nullptr)
    return Simpler;
  return intern(O, S, Operands);
}

void ts::visitBottomUp(Term Root, function_ref<bool(Term)> IsDone,
                       function_ref<void(Term)> Visit) {
  if (IsDone(Root))
    return;
  SmallVector<std::pair<Term, unsigned>, 32> Stack{{Root, 0}};
  while (!Stack.empty()) {
    auto &[T, Next] = Stack.back();
    if (Next == T->operands().size())
      Visit(Stack.pop_back_val().first);
    else if (Term Operand = T->getOperand(Next++); !IsDone(Operand))
      Stack.push_back({Operand, 0});
  }
}

std::vector<Term> ts::collectSubterms(ArrayRef<Term> Roots) {
  std::vector<Term> Order;
  llvm::DenseSet<Term> Seen;
  for (Term Root : Roots)
    visitBottomUp(
        Root, [&](Term T) { return !Seen.insert(T).second; },
        [&](Term T) { Order.push_back(T); });
  return Order;
}

std::vector<Term> ts::collectVariables(ArrayRef<Term> Roots) {
  std::vector<Term> Terms = collectSubterms(Roots);
  std::erase_if(Terms, [](Term T) { return !T->isVariable(); });
  return Terms;
}

SmallVector<Sort> ts::getSorts(ArrayRef<Term> Terms) {
  SmallVector<Sort> Sorts;
  for (Term T : Terms)
    Sorts.push_back(T->getSort());
  return Sorts;
}

bool ts::mentions(Term Root, Term Part) {
  return llvm::is_contained(collectSubterms(Root), Part);
}

bool ts::isNonlinear(Term Root) {
  return llvm::any_of(collectSubterms(Root), [](Term T) {
    if (T->isApplication() && isOnFloats(T->getOp()))
      return true;
    if (T->is(Op::Mul))
      return !T->getOperand(0)->isConstant() && !T->getOperand(1)->isConstant();
    return (T->is(Op::Div) || T->is(Op::Rem) || T->is(Op::EDiv) ||
            T->is(Op::EMod)) &&
           !T->getOperand(1)->isConstant();
  });
}

Substitution::Substitution(TermBuilder &Target, ArrayRef<Term> From,
                           ArrayRef<Term> To)
    : Target(Target) {
  for (auto [Old, New] : llvm::zip_equal(From, To))
    set(Old, New);
}

Term Substitution::operator()(Term Root) {
  auto Rebuild = [&](Term T) {
    if (T->isConstant())
      return Target.getConstant(T->getSort(), T->getValue());
    if (T->isVariable())
      return Lookup ? Lookup(T) : T;
    SmallVector<Term, 4> Operands;
    for (Term Operand : T->operands())
      Operands.push_back(Replaced.lookup(Operand));
    return Target.rebuild(T, Operands);
  };
  visitBottomUp(
      Root, [&](Term T) { return Replaced.contains(T); },
      [&](Term T) { set(T, Rebuild(T)); });
  return Replaced.lookup(Root);
}
