//===- SARIFReport.cpp - Results for code-scanning services ---------------===//

#include "ts/Report/Report.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace ts;
using json::Array;
using json::Object;

static std::string toURI(StringRef Path) {
  std::string URI = Path.starts_with("/") ? "file://" : "";
  while (Path.consume_front("./")) {
  }
  for (char C : Path)
    URI += llvm::isAlnum(C) || StringRef("/-_.~").contains(C)
               ? std::string(1, C)
               : "%" + llvm::toHex(StringRef(&C, 1));
  return URI;
}

/// In a message, square brackets make links and braces make placeholders.
static Object toMessage(StringRef Text) {
  std::string Plain;
  for (char C : toUTF8(Text))
    Plain += C == '[' || C == ']'
                 ? std::string{'\\', C}
                 : std::string(C == '{' || C == '}' ? 2 : 1, C);
  return Object{{"text", Plain}};
}

namespace {
/// Our columns count bytes and SARIF's count UTF-16 code units, so this reads
/// the files that a result points into.
class Locator {
public:
  Object locate(StringRef File, SourceLoc Loc);

private:
  const SourceFile *find(StringRef File);
  Object toRegion(StringRef File, SourceLoc Loc);

  llvm::StringMap<std::optional<SourceFile>> Sources;
};
} // namespace

const SourceFile *Locator::find(StringRef File) {
  auto [Entry, IsNew] = Sources.try_emplace(File);
  // A pipe cannot be read twice, and no viewer could open it either.
  if (IsNew && File != "-" && llvm::sys::fs::is_regular_file(File))
    Entry->second = llvm::expectedToOptional(SourceFile::read(File));
  return Entry->second ? &*Entry->second : nullptr;
}

static size_t countColumn(const SourceFile &Source, SourceLoc Loc) {
  StringRef Before = Source.getLine(Loc.Line).take_front(Loc.Column - 1);
  SmallVector<llvm::UTF16> Units;
  llvm::convertUTF8ToUTF16String(toUTF8(Before), Units);
  return Units.size() + 1;
}

Object Locator::toRegion(StringRef File, SourceLoc Loc) {
  // Services want a region even for a result about a whole file.
  Object Region{{"startLine", std::max(Loc.Line, 1U)},
                {"startColumn", std::max(Loc.Column, 1U)}};
  const SourceFile *Source = Loc.Line && Loc.Column ? find(File) : nullptr;
  if (!Source)
    return Region;
  Region["startColumn"] = countColumn(*Source, Loc);
  StringRef Rest = Source->getLine(Loc.Line).substr(Loc.Column - 1);
  if (Loc.Length && !Rest.empty()) {
    size_t Left = Source->getText().end() - Rest.begin();
    SourceLoc End =
        Source->locate(Rest.begin() + std::min<size_t>(Loc.Length, Left));
    Region["endLine"] = End.Line;
    Region["endColumn"] = countColumn(*Source, End);
  }
  return Region;
}

Object Locator::locate(StringRef File, SourceLoc Loc) {
  Object Place{{"artifactLocation", Object{{"uri", toURI(File)}}}};
  if (Loc.isAddress())
    Place["address"] = Object{{"absoluteAddress", Loc.getAddress()}};
  else
    Place["region"] = toRegion(File, Loc);
  return Object{{"physicalLocation", std::move(Place)}};
}

static Array toCodeFlows(const CheckResult &R, Locator &Places) {
  Array Steps;
  for (const Diagnostic &D :
       llvm::concat<const Diagnostic>(R.Notes, ArrayRef(R.Failure))) {
    Object Location =
        Places.locate(D.File, D.Loc.isValid() ? D.Loc : R.Failure.Loc);
    Location["message"] = toMessage(D.Message);
    Steps.push_back(Object{{"location", std::move(Location)}});
  }
  return Array{
      Object{{"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
}

void ts::printSARIFHeader(StringRef ToolVersion, ArrayRef<SARIFRule> Rules,
                          raw_ostream &OS) {
  Array Described;
  for (const SARIFRule &Rule : Rules) {
    std::string Demand = ("Checks that " + Rule.Description + ".").str();
    Described.push_back(Object{
        {"id", Rule.Id},
        {"shortDescription", toMessage(Demand)},
        {"fullDescription",
         toMessage(Demand +
                   " An error is a run that was replayed and broke this, or a "
                   "file that could not be checked. A warning means that there "
                   "is neither such a run nor a proof for every input.")},
        {"help", toMessage(Rule.Remedy)}});
  }
  json::Value Tool =
      Object{{"driver", Object{{"name", "ts-verify"},
                               {"version", ToolVersion},
                               {"rules", std::move(Described)}}}};
  OS << R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"tool":)"
     << Tool << R"(,"columnKind":"utf16CodeUnits","results":[)" << '\n';
}

void ts::printSARIFResult(const CheckResult &R, raw_ostream &OS) {
  if (R.getExitStatus() == ExitStatus::Holds)
    return;
  Diagnostic Undecided{.File = R.Open ? R.Open->Where.File : R.File,
                       .Loc = R.Open ? R.Open->Where.Loc : SourceLoc(),
                       .Message = (R.IsBounded ? "proved only up to a bound: "
                                               : "not decided: ") +
                                  R.Reason};
  const Diagnostic &Main = R.Answer == Verdict::Violates ? R.Failure
                           : R.Answer == Verdict::Error  ? R.Problems.front()
                                                         : Undecided;
  Locator Places;
  Object Result{{"ruleId", R.Property},
                {"level", &Main == &Undecided ? "warning" : "error"},
                {"locations", Array{Places.locate(Main.File, Main.Loc)}},
                {"properties", Object{{"verdict", getName(R.Answer)},
                                      {"bounded", R.IsBounded}}}};
  std::string Text =
      (R.Answer == Verdict::Error ? "not checked: " : "") + Main.Message;
  for (StringRef Separator = "; inputs: ";
       const auto &[Name, Value] : R.Run.Inputs)
    Text += std::exchange(Separator, ", ").str() + Name + " = " +
            formatValue(Value);
  Result["message"] = toMessage(Text);
  if (R.Answer == Verdict::Violates)
    Result["codeFlows"] = toCodeFlows(R, Places);
  OS << json::Value(std::move(Result)) << '\n';
}

void ts::printSARIFTrailer(raw_ostream &OS) { OS << "]}]}\n"; }
