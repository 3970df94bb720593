//===- SARIFReport.cpp - Results for code-scanning services ---------------===//

#include "ts/Report/Report.h"
#include "ts/SMT/ArrayValue.h"
#include "ts/Support/JSON.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"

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

static Object toLocation(StringRef File, SourceLoc Loc) {
  Object Artifact{{"uri", toURI(File)}};
  if (Loc.isAddress())
    return Object{
        {"physicalLocation",
         Object{{"artifactLocation", std::move(Artifact)},
                {"address", Object{{"absoluteAddress", Loc.getAddress()}}}}}};
  // Services want a region even for a result about a whole file.
  Object Region{{"startLine", std::max(Loc.Line, 1U)},
                {"startColumn", std::max(Loc.Column, 1U)}};
  if (Loc.Length)
    Region["endColumn"] = Loc.Column + Loc.Length;
  return Object{
      {"physicalLocation", Object{{"artifactLocation", std::move(Artifact)},
                                  {"region", std::move(Region)}}}};
}

static Array toCodeFlows(const CheckResult &R) {
  Array Steps;
  for (const Diagnostic &D :
       llvm::concat<const Diagnostic>(R.Notes, ArrayRef(R.Failure))) {
    Object Location =
        toLocation(D.File, D.Loc.isValid() ? D.Loc : R.Failure.Loc);
    Location["message"] = toMessage(D.Message);
    Steps.push_back(Object{{"location", std::move(Location)}});
  }
  return Array{
      Object{{"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
}

void ts::printSARIFHeader(StringRef ToolVersion, ArrayRef<SARIFRule> Rules,
                          raw_ostream &OS) {
  Array Described;
  for (const SARIFRule &Rule : Rules)
    Described.push_back(
        Object{{"id", Rule.Id},
               {"shortDescription",
                toMessage(("Checks that " + Rule.Description).str())}});
  json::Value Tool =
      Object{{"driver", Object{{"name", "ts-verify"},
                               {"version", ToolVersion},
                               {"rules", std::move(Described)}}}};
  OS << R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"tool":)"
     << Tool << ",\"results\":[\n";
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
  Object Result{{"ruleId", R.Property},
                {"level", &Main == &Undecided ? "warning" : "error"},
                {"locations", Array{toLocation(Main.File, Main.Loc)}},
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
    Result["codeFlows"] = toCodeFlows(R);
  OS << json::Value(std::move(Result)) << '\n';
}

void ts::printSARIFTrailer(raw_ostream &OS) { OS << "]}]}\n"; }
