//===- ExportsText.cpp - What has changed in a library, for people --------===//

#include "Exports.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

std::string LibraryReport::summarise() const {
  SmallVector<std::string> Parts;
  for (equiv::Verdict V :
       {equiv::Verdict::Equivalent, equiv::Verdict::Conditional,
        equiv::Verdict::Different, equiv::Verdict::Unknown})
    if (count(V))
      Parts.push_back(std::to_string(count(V)) + " " + getName(V).str());
  return countOf(Rows.size(), Noun) + (Parts.empty() ? "" : ": ") +
         llvm::join(Parts, ", ");
}

std::string LibraryReport::describe(const Change &What) {
  static constexpr StringRef Kinds[] = {
      "its code has changed",       "only field offsets differ",
      "its code is not understood", "its bytes have changed",
      "it starts with other data",  "another variable is used in its place",
      "its size may have changed"};
  return Kinds[What.What.TheKind].str() +
         (What.Answer ? "; " + getName(*What.Answer).str() : "");
}

/// As many to a line as fit.
static void printNames(const Twine &Label, ArrayRef<std::string> Names,
                       raw_ostream &OS) {
  constexpr size_t Width = 100;
  if (Names.empty())
    return;
  std::string Line = Label.str();
  size_t Indent = StringRef(Line).find_first_not_of(' ') + 2;
  for (auto [Index, Name] : llvm::enumerate(Names)) {
    std::string Word =
        " " + printable(Name) + (Index + 1 < Names.size() ? "," : "");
    if (Index && Line.size() + Word.size() > Width)
      OS << std::exchange(Line, std::string(Indent - 1, ' ')) << '\n';
    Line += Word;
  }
  OS << Line << '\n';
}

static void printGroup(const LibraryReport &Report,
                       std::optional<size_t> Blamed, raw_ostream &OS) {
  for (equiv::Verdict V :
       {equiv::Verdict::Different, equiv::Verdict::Conditional,
        equiv::Verdict::Unknown, equiv::Verdict::Equivalent}) {
    std::vector<std::string> Names;
    for (const LibraryReport::Row &Row : Report.Rows)
      if (Row.Blamed == Blamed && Row.Answer == V &&
          (Blamed || V != equiv::Verdict::Equivalent))
        Names.push_back(Row.Name);
    printNames("    " + getName(V) + ":", Names, OS);
  }
}

/// The notes of each verdict are much the same, so they stand once at the end.
static void printDetails(const LibraryReport &Report, raw_ostream &OS) {
  std::set<StringRef> Notes;
  for (equiv::Verdict V :
       {equiv::Verdict::Different, equiv::Verdict::Conditional,
        equiv::Verdict::Unknown, equiv::Verdict::Equivalent})
    for (const LibraryReport::Row &Row : Report.Rows)
      if (Row.Answer == V && !Row.Details.empty()) {
        if (V == equiv::Verdict::Different || V == equiv::Verdict::Conditional)
          OS << '\n';
        for (StringRef Line : llvm::split(StringRef(Row.Details).rtrim(), '\n'))
          if (Line.consume_front("  note: "))
            Notes.insert(Line);
          else if (V != equiv::Verdict::Equivalent)
            OS << Line << '\n';
      }
  if (!Notes.empty())
    OS << '\n';
  for (StringRef Note : Notes)
    OS << "note: " << Note << '\n';
}

void ts::printText(const LibraryReport &Report, raw_ostream &OS) {
  OS << printable(Report.Files[Original]) << ", "
     << printable(Report.Files[Patched]) << ": ";
  OS.changeColor(Report.Worst == equiv::Verdict::Equivalent ? raw_ostream::GREEN
                 : Report.Worst == equiv::Verdict::Unknown ? raw_ostream::YELLOW
                                                           : raw_ostream::RED,
                 /*Bold=*/true)
      << getName(Report.Worst);
  OS.resetColor() << " (" << Report.summarise() << ")\n";
  if (!Report.Changes.empty())
    OS << "changed:\n";
  for (auto [Position, What] : llvm::enumerate(Report.Changes)) {
    OS << "  " << printable(What.Name) << ": " << LibraryReport::describe(What)
       << '\n';
    printGroup(Report, Position, OS);
  }
  if (Report.HaveConstructorsChanged) {
    OS << "the constructors or destructors have changed\n";
    printGroup(Report, std::nullopt, OS);
  }
  printNames("removed:", Report.Removed, OS);
  printNames("added:", Report.Added, OS);
  printDetails(Report, OS);
}
