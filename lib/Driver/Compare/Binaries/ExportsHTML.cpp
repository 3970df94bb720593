//===- ExportsHTML.cpp - What has changed in a library, as one page -------===//

#include "Exports.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

static constexpr StringRef Head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff;
       max-width: 76rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; }
h2 { font-size: 1.15rem; margin-top: 2rem; border-bottom: 1px solid #d0d7de; }
h3 { font-size: 1rem; margin: 1.5rem 0 .4rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .15rem .6rem; }
th { border-bottom: 1px solid #d0d7de; }
pre, .listing { font: 13px/1.35 ui-monospace, monospace; }
pre { background: #f6f8fa; padding: .6rem; overflow-x: auto; }
summary { cursor: pointer; margin: .4rem 0; }
.listing { table-layout: fixed; border: 1px solid #d0d7de; }
.listing td { padding: 0 .6rem; white-space: pre-wrap; }
.address { width: 6rem; color: #59636e; }
.old { background: #ffebe9; } .new { background: #dafbe1; }
.skipped { color: #59636e; background: #f6f8fa; text-align: center; }
.verdict { font-weight: 600; white-space: nowrap; }
.equivalent { color: #1a7f37; } .unknown { color: #9a6700; }
.different, .conditional { color: #cf222e; }
</style>
)";

namespace {
class PageWriter {
public:
  PageWriter(const LibraryReport &Report, binary::Correspondence *Matched,
             raw_ostream &OS)
      : Report(Report), Matched(Matched), OS(OS) {}
  void write();

private:
  /// All that comes from the files goes through this.
  static std::string escape(StringRef Text) {
    std::string Escaped;
    llvm::raw_string_ostream Stream(Escaped);
    llvm::printHTMLEscaped(printable(Text), Stream);
    return Escaped;
  }
  static std::string spell(equiv::Verdict V) {
    return ("<span class=\"verdict " + getName(V) + "\">" + getName(V) +
            "</span>")
        .str();
  }
  void writeNames(StringRef Title, ArrayRef<std::string> Names);
  void writeTable(ArrayRef<equiv::Verdict> Verdicts);
  void writeDetails(StringRef Details);
  void writeListing(binary::Places Functions);
  void writeChange(size_t Position);

  const LibraryReport &Report;
  binary::Correspondence *Matched;
  raw_ostream &OS;
};
} // namespace

void PageWriter::writeNames(StringRef Title, ArrayRef<std::string> Names) {
  if (!Names.empty())
    OS << "<p><b>" << Title << ":</b> "
       << llvm::join(llvm::map_range(Names, escape), ", ") << "</p>\n";
}

void PageWriter::writeTable(ArrayRef<equiv::Verdict> Verdicts) {
  OS << "<table><tr><th>Name<th>Verdict<th>Because of\n";
  for (equiv::Verdict V : Verdicts)
    for (const LibraryReport::Row &Row : Report.Rows) {
      if (Row.Answer != V)
        continue;
      OS << "<tr><td>" << escape(Row.Name) << "<td>" << spell(V) << "<td>";
      if (Row.Blamed)
        OS << "<a href=\"#change-" << *Row.Blamed << "\">"
           << escape(Report.Changes[*Row.Blamed].Name) << "</a>";
      if (Row.Uses.size() > 1)
        OS << " and " << countOf(Row.Uses.size() - 1, "other change");
      OS << '\n';
    }
  OS << "</table>\n";
}

void PageWriter::writeDetails(StringRef Details) {
  std::string Summary, Notes;
  for (StringRef Line : llvm::split(Details.rtrim(), '\n'))
    if (Line.consume_front("  note: "))
      Notes += "<li>" + escape(Line) + "\n";
    else
      Summary += escape(Line) + "\n";
  if (!Details.empty())
    OS << "<pre>" << Summary << "</pre>\n";
  if (!Notes.empty())
    OS << "<details><summary>What this rests on</summary><ul>" << Notes
       << "</ul></details>\n";
}

void PageWriter::writeListing(binary::Places Functions) {
  constexpr size_t Context = 6;
  std::vector<binary::ListingRow> Rows = Matched->list(Functions);
  auto IsNearChange = [&](size_t Index) {
    size_t First = Index - std::min(Index, Context);
    return llvm::any_of(ArrayRef(Rows).drop_front(First).take_front(
                            Index - First + Context + 1),
                        std::mem_fn(&binary::ListingRow::Differs));
  };
  bool ShowsAll =
      llvm::none_of(Rows, std::mem_fn(&binary::ListingRow::Differs));
  OS << "<table class=\"listing\"><tr><th class=\"address\"><th>"
     << escape(Report.Files[Original]) << "<th class=\"address\"><th>"
     << escape(Report.Files[Patched]) << '\n';
  size_t NumSkipped = 0;
  auto EndSkipping = [&] {
    if (NumSkipped)
      OS << "<tr><td colspan=\"4\" class=\"skipped\">"
         << countOf(std::exchange(NumSkipped, 0), "equal instruction") << '\n';
  };
  for (auto [Index, Row] : llvm::enumerate(Rows)) {
    if (!ShowsAll && !IsNearChange(Index)) {
      ++NumSkipped;
      continue;
    }
    EndSkipping();
    OS << "<tr>";
    for (Side S : BothSides) {
      bool IsThere = !Row.Text[S].empty();
      StringRef Colour = !Row.Differs || !IsThere ? ""
                         : S == Original          ? "old"
                                                  : "new";
      OS << "<td class=\"address " << Colour << "\">"
         << (IsThere ? elf::formatAddress(Row.At[S]) : "") << "<td class=\""
         << Colour << "\">" << escape(Row.Text[S]);
    }
    OS << '\n';
  }
  EndSkipping();
  OS << "</table>\n";
}

void PageWriter::writeChange(size_t Position) {
  const LibraryReport::Change &What = Report.Changes[Position];
  OS << "<h3 id=\"change-" << Position << "\">" << escape(What.Name) << ": "
     << LibraryReport::describe(What) << "</h3>\n";
  writeDetails(What.Details);
  if (What.What.isOfFunction())
    writeListing(What.What.At);
  for (const LibraryReport::Row &Row : Report.Rows)
    if (Row.Blamed == Position && Row.Details != What.Details) {
      OS << "<details><summary>" << escape(Row.Name) << ": "
         << spell(Row.Answer) << "</summary>\n";
      writeDetails(Row.Details);
      OS << "</details>\n";
    }
}

void PageWriter::write() {
  std::string Title =
      escape(Report.Files[Original]) + " and " + escape(Report.Files[Patched]);
  OS << Head << "<title>" << Title << "</title>\n<h1>" << Title << ": "
     << spell(Report.Worst) << "</h1>\n<p>" << Report.summarise() << "</p>\n";
  if (Report.HaveConstructorsChanged)
    OS << "<p>The constructors or destructors have changed.</p>\n";
  writeNames("Removed", Report.Removed);
  writeNames("Added", Report.Added);
  size_t NumEquivalent = Report.count(equiv::Verdict::Equivalent);
  if (NumEquivalent < Report.Rows.size())
    writeTable({equiv::Verdict::Different, equiv::Verdict::Conditional,
                equiv::Verdict::Unknown});
  if (NumEquivalent) {
    OS << "<details><summary>" << NumEquivalent << " equivalent</summary>\n";
    writeTable(equiv::Verdict::Equivalent);
    OS << "</details>\n";
  }
  if (!Report.Changes.empty())
    OS << "<h2>Changes</h2>\n";
  for (size_t Position = 0; Position < Report.Changes.size(); ++Position)
    writeChange(Position);
  OS << "</html>\n";
}

void ts::printHTML(const LibraryReport &Report, binary::Correspondence *Matched,
                   raw_ostream &OS) {
  PageWriter(Report, Matched, OS).write();
}
