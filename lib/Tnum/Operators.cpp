//===- Operators.cpp - The operators by name, and their meaning -----------===//

#include "ts/Tnum/Operators.h"
#include "KernelOperators.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/KnownBits.h"

using namespace ts;
using namespace ts::tnum;

static constexpr StringRef OperatorNames[] = {
#define TS_TNUM_OPERATOR(Id, Name, Form) Name,
#include "ts/Tnum/Operators.def"
};
static constexpr StringRef VariantNames[] = {
    "long", "linux17", "cgo22", "linux25", "both", "split", "max"};

template <typename Enum> static std::vector<Enum> enumerateUpTo(Enum Last) {
  std::vector<Enum> All;
  for (int I = 0; I <= static_cast<int>(Last); ++I)
    All.push_back(static_cast<Enum>(I));
  return All;
}

template <typename Enum>
static Expected<Enum> parseName(StringRef Name, ArrayRef<StringRef> Names,
                                StringRef Kind) {
  if (const StringRef *Found = llvm::find(Names, Name); Found != Names.end())
    return static_cast<Enum>(Found - Names.begin());
  return llvm::createStringError("unknown " + Kind + " " + quote(Name) +
                                 "; choose from " + llvm::join(Names, ", "));
}

StringRef tnum::getName(Operator O) {
  return OperatorNames[static_cast<int>(O)];
}

Shape tnum::getShape(Operator O) {
  static constexpr Shape Shapes[] = {
#define TS_TNUM_OPERATOR(Id, Name, Form) Shape::Form,
#include "ts/Tnum/Operators.def"
  };
  return Shapes[static_cast<int>(O)];
}

std::vector<Operator> tnum::getSoundOperators() {
  return enumerateUpTo(Operator::Mul);
}

Expected<Operator> tnum::parseOperator(StringRef Name) {
  if (const KernelOperator *Kernel = findKernelOperator(Name)) {
    Name = Kernel->Alias.empty() ? Kernel->Name : Kernel->Alias;
    if (!llvm::is_contained(OperatorNames, Name))
      return llvm::createStringError(
          quote(Name) + " is not built in; prove your own with -impl");
  }
  return parseName<Operator>(Name, OperatorNames, "operator");
}

StringRef tnum::getName(MulVariant Variant) {
  return VariantNames[static_cast<int>(Variant)];
}

std::vector<MulVariant> tnum::getMulVariants() {
  return enumerateUpTo(MulVariant::Max);
}

Expected<MulVariant> tnum::parseMulVariant(StringRef Name) {
  return parseName<MulVariant>(Name, VariantNames, "variant");
}

Tnum tnum::multiplyAsLLVM(Tnum A, Tnum B) {
  auto Convert = [](Tnum X) {
    llvm::KnownBits Known(X.getWidth());
    Known.One = X.Value.getUnsigned();
    Known.Zero = (~X.getHigh()).getUnsigned();
    return Known;
  };
  llvm::KnownBits Product = llvm::KnownBits::mul(Convert(A), Convert(B));
  return {A.Value.constant(Product.One.getZExtValue()),
          ~A.Value.constant((Product.One | Product.Zero).getZExtValue())};
}

Image Image::of(unsigned Width, std::vector<uint64_t> Values) {
  llvm::sort(Values);
  Values.erase(llvm::unique(Values), Values.end());
  Tnum Best = Tnum::of({Width, 0}).getEmpty();
  for (uint64_t Value : Values)
    Best = Best.join(Tnum::of({Width, Value}));
  return {std::move(Values), Best};
}

Image Image::of(Operator O, Tnum A, Tnum B) {
  std::vector<uint64_t> Values;
  std::vector<MachineWord> Right =
      listMembers(B, getShape(O) == Shape::Binary ? SIZE_MAX : 1);
  for (MachineWord X : listMembers(A))
    for (MachineWord Y : Right)
      forEachResult(O, X, Y,
                    [&](MachineWord Z) { Values.push_back(Z.getUnsigned()); });
  return of(B.getWidth(), std::move(Values));
}

bool Image::isExact() const {
  return Values.empty() ||
         llvm::Log2_64(Values.size()) == countUnknownBits(Best);
}
