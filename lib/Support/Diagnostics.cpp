//===- Diagnostics.cpp - Messages that point at source --------------------===//

#include "ts/Support/Diagnostics.h"
#include "ts/Support/Text.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;

char DiagnosticError::ID;

static std::string displayed(StringRef Text) {
  if (!Text.contains('\t'))
    return printable(Text);
  std::string Expanded;
  for (char C : Text)
    Expanded.append(C == '\t' ? 4 : 1, C == '\t' ? ' ' : C);
  return printable(Expanded);
}

static size_t widthOf(StringRef Displayed) {
  return std::max(llvm::sys::unicode::columnWidthUTF8(Displayed), 0);
}

Diagnostic Diagnostic::at(Severity Level, const SourceFile &Source,
                          SourceLoc Loc, const Twine &Message, size_t Length) {
  Diagnostic D{Level, Source.getName().str(), Loc, Message.str()};
  StringRef Line = Loc.isAddress() ? "" : Source.getLine(Loc.Line);
  Length = std::max<size_t>(Length, Loc.Length);
  if (Line.empty())
    return D;

  // A generated script may be one enormous line, so show a window of it.
  constexpr size_t Margin = 80;
  StringRef Before = Line.take_front(Loc.Column - 1);
  StringRef After = Line.drop_front(Before.size());
  D.Excerpt = (Before.size() > Margin ? "..." : "") +
              displayed(Before.take_back(Margin));
  D.Caret.assign(widthOf(D.Excerpt), ' ');
  D.Excerpt += displayed(After.take_front(Margin)) +
               (After.size() > Margin ? "..." : "");
  size_t Width = widthOf(displayed(After.take_front(std::min(Length, Margin))));
  D.Caret += '^';
  D.Caret.append(Width ? Width - 1 : 0, '~');
  return D;
}

static std::string placeOf(const Diagnostic &D) {
  if (!D.Loc.isValid())
    return D.File + ": ";
  return D.File + ":" + D.Loc.toString() + ": ";
}

std::string Diagnostic::getSummary() const { return placeOf(*this) + Message; }

void Diagnostic::print(raw_ostream &OS) const {
  OS.changeColor(raw_ostream::SAVEDCOLOR, true) << printable(placeOf(*this));
  switch (Level) {
  case Severity::Error:
    OS.changeColor(raw_ostream::RED, true) << "error: ";
    break;
  case Severity::Warning:
    OS.changeColor(raw_ostream::MAGENTA, true) << "warning: ";
    break;
  case Severity::Note:
    OS.changeColor(raw_ostream::CYAN, true) << "note: ";
    break;
  }
  OS.resetColor() << printable(Message) << '\n';
  if (Excerpt.empty())
    return;
  OS << Excerpt << '\n';
  OS.changeColor(raw_ostream::GREEN, true) << Caret;
  OS.resetColor() << '\n';
}

void DiagnosticError::log(raw_ostream &OS) const {
  OS << Messages.front().getSummary();
}

Error ts::makeError(StringRef File, SourceLoc Loc, const Twine &Message) {
  return llvm::make_error<DiagnosticError>(
      std::vector{Diagnostic{Severity::Error, File.str(), Loc, Message.str()}});
}

std::vector<Diagnostic> ts::takeDiagnostics(Error E, StringRef File) {
  std::vector<Diagnostic> Result;
  llvm::handleAllErrors(
      std::move(E),
      [&](const DiagnosticError &D) { llvm::append_range(Result, D.Messages); },
      [&](const llvm::ErrorInfoBase &Other) {
        Result.push_back({Severity::Error, File.str(), {}, Other.message()});
      });
  return Result;
}

void Diagnostics::report(Severity Level, StringRef Range,
                         const Twine &Message) {
  Messages.push_back(Diagnostic::at(Level, Source, Source.locate(Range.begin()),
                                    Message, Range.size()));
}

void Diagnostics::error(StringRef Range, const Twine &Message) {
  ++NumErrors;
  report(Severity::Error, Range, Message);
}

void Diagnostics::note(StringRef Range, const Twine &Message) {
  report(Severity::Note, Range, Message);
}

Error Diagnostics::takeError() {
  if (std::exchange(NumErrors, 0) == 0)
    return Error::success();
  return llvm::make_error<DiagnosticError>(std::exchange(Messages, {}));
}
