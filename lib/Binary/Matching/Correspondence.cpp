//===- Correspondence.cpp - What two files have in common -----------------===//

#include "ts/Binary/Correspondence.h"
#include "MatchGraph.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/DenseSet.h"

using namespace ts;
using namespace ts::binary;

bool binary::haveSameImage(const elf::Image &A, const elf::Image &B) {
  // The header tells where the table of sections is, which nothing loads.
  constexpr uint64_t HeaderBytes = 52;
  if (A.Arch != B.Arch || A.Entry != B.Entry || A.ReadOnly != B.ReadOnly ||
      A.Writable != B.Writable || A.Segments.size() != B.Segments.size())
    return false;
  for (auto [X, Y] : llvm::zip_equal(A.Segments, B.Segments)) {
    if (X.Range != Y.Range || X.Bytes.size() != Y.Bytes.size() ||
        X.IsExecutable != Y.IsExecutable)
      return false;
    AddressRanges Compared;
    Compared.insert(rangeAt(X.Range.start(), X.Bytes.size()));
    if (elf::hasMagic(X.Bytes) && elf::hasMagic(Y.Bytes))
      Compared = subtract(Compared, rangeAt(X.Range.start(), HeaderBytes));
    const elf::Section *Id = A.findSection(".note.gnu.build-id"),
                       *OtherId = B.findSection(".note.gnu.build-id");
    if (Id && OtherId && Id->Range == OtherId->Range)
      Compared = subtract(Compared, Id->Range);
    for (AddressRange Part : Compared)
      if (uint64_t Offset = Part.start() - X.Range.start();
          X.Bytes.substr(Offset, Part.size()) !=
          Y.Bytes.substr(Offset, Part.size()))
        return false;
  }
  return true;
}

Correspondence::Correspondence(Both<const elf::Image *> Files,
                               ArrayRef<Places> Roots, Deadline Limit,
                               std::function<bool(StringRef)> HasStub) {
  std::vector<Places> All = Roots;
  llvm::append_range(All,
                     pairConstructors(Files).value_or(std::vector<Places>()));
  Graph = std::make_unique<MatchGraph>(Files, All, Limit, std::move(HasStub));
}

Correspondence::~Correspondence() = default;

std::optional<std::vector<Places>>
binary::pairConstructors(Both<const elf::Image *> Files) {
  std::vector<Places> Pairs;
  for (auto List : {&elf::Image::Constructors, &elf::Image::Destructors}) {
    if ((Files[Old]->*List).size() != (Files[New]->*List).size())
      return std::nullopt;
    for (auto [A, B] : llvm::zip_equal(Files[Old]->*List, Files[New]->*List))
      Pairs.push_back({A, B});
  }
  return Pairs;
}

bool Correspondence::isSame(Places Functions) {
  return Graph->matchFunctions(Functions).IsSame;
}

bool Correspondence::restsOnProofs(Places Functions) {
  return Graph->matchFunctions(Functions).RestsOnProofs;
}

void Correspondence::setProved(Places Functions, bool IsProved) {
  Graph->setProved(Graph->matchFunctions(Functions), IsProved);
}

std::set<Register>
Correspondence::findWantedResults(Places Functions,
                                  function_ref<bool(Places)> HasWideResult) {
  const machine::Description &Machine = Graph->Files[Old].Map.Machine;
  RegisterSet Used =
      Graph->findWantedResults(Graph->matchFunctions(Functions), HasWideResult);
  std::set<Register> Wanted;
  for (Register R : llvm::concat<const Register>(
           Machine.Results, Machine.FloatResults, Machine.OtherResults))
    if (Used[R])
      Wanted.insert(R);
  return Wanted;
}

bool Correspondence::haveSameThreadLocals() const {
  return Graph->ThreadLocals->IsSame;
}

/// Visits what \p Root uses, through those that \p Enters accepts, in
/// postorder.
static void walkUses(const Match &Root,
                     function_ref<bool(const Match &)> Enters,
                     function_ref<void(const Match &)> Leave) {
  llvm::DenseSet<const Match *> Seen{&Root};
  for (SmallVector<std::pair<const Match *, size_t>> Stack{{&Root, 0}};
       !Stack.empty();) {
    auto &[M, Next] = Stack.back();
    if (Next == M->Uses.size()) {
      Leave(*Stack.pop_back_val().first);
    } else if (const Match *Used = M->Uses[Next++];
               Enters(*Used) && Seen.insert(Used).second) {
      Stack.emplace_back(Used, 0);
    }
  }
}

bool Correspondence::usesVariables(Places Functions) {
  bool Uses = false;
  walkUses(
      Graph->matchFunctions(Functions), [&](const Match &) { return !Uses; },
      [&](const Match &M) {
        // What a changed function uses is not all in the graph.
        Uses |= M.Is == Referent::Variable || M.Own;
      });
  return Uses;
}

StringRef Correspondence::findDoubt(Places Functions) {
  StringRef Doubt;
  walkUses(
      Graph->matchFunctions(Functions),
      [](const Match &M) { return !M.IsSame; },
      [&](const Match &M) {
        if (!M.IsSame && !M.Doubt.empty())
          Doubt = M.Doubt;
      });
  return Doubt;
}

static std::vector<Change> listChanges(const Match &Root) {
  std::vector<Change> Found;
  if (!Root.IsSame)
    walkUses(
        Root, [](const Match &M) { return !M.IsSame; },
        [&](const Match &M) {
          if (M.Own)
            Found.push_back({*M.Own, M.At});
        });
  return Found;
}

std::vector<Change> Correspondence::findChanges(Places Functions) {
  return listChanges(Graph->matchFunctions(Functions));
}

std::vector<Change> Correspondence::findDataChanges(Places Objects) {
  return listChanges(Graph->matchData(Objects));
}

bool Correspondence::differInBytes(Places Objects) {
  const Match *M = &Graph->matchData(Objects);
  // A pointer into a named object stands for all of that.
  if (!M->Own && M->Uses.size() == 1 &&
      Graph->Files[Old].Map.findVariable(Objects[Old]) &&
      M->Uses[0]->At[Old] ==
          Graph->Files[Old].Map.findVariable(Objects[Old])->Address)
    M = M->Uses[0];
  return M->Own && M->Own != Change::OtherVariable;
}

std::string Correspondence::describe(const Change &What) {
  constexpr size_t ShortestText = 2;
  const Catalogue &File = Graph->Files[Old];
  uint64_t Address = What.At[Old];
  if (What.isOfFunction()) {
    Address = Position::fromPointer(File.Map.File.Arch, Address).Address;
    StringRef Name = File.Map.getFunctionName(Address);
    return Name.empty() ? "the function at " + elf::formatAddress(Address)
                        : Name.str();
  }
  if (What.At == Graph->ThreadLocals->At && Graph->ThreadLocals->Own)
    return "the thread-local data";
  if (const elf::Symbol *S = File.Map.findVariable(Address))
    return S->Name;
  if (size_t Length = File.measureText(Address); Length >= ShortestText)
    return "the text " +
           quote(File.Map.File.getBytes(Address).take_front(Length));
  return (What.TheKind == Change::Constant ? "the constant at "
                                           : "the variable at ") +
         elf::formatAddress(Address);
}
