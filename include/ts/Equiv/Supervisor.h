//===- Supervisor.h - The trace tree and its prompt -------------*- C++ -*-===//
#ifndef TS_EQUIV_SUPERVISOR_H
#define TS_EQUIV_SUPERVISOR_H

#include "ts/Support/SourceFile.h"
#include <functional>
#include <list>

namespace ts::equiv {
/// A piece of the verifier's work, a question, or a choice.
struct TraceItem {
  /// The most pressing last.
  enum Status : uint8_t { Done, Running, Warned, Failed, Waiting };

  TraceItem &add(const Twine &Label, const Twine &Detail = "",
                 Status State = Done);
  /// Visiting the new item calls \p Select.
  TraceItem &addChoice(const Twine &Label, std::function<void()> Select);
  /// The most pressing status of this and all that is below it.
  Status getStatus() const;
  /// Makes every choice in and below this inert.
  void withdrawChoices();

  /// A script finds an item by its label, so that holds no formula.
  std::string Label, Detail;
  Status Own = Done;
  TraceItem *Parent = nullptr;
  std::list<TraceItem> Children;
  std::function<void()> Select;
  bool IsChoice = false, IsSelected = false;
};

/// Takes commands from a script and then from a person. With neither left, it
/// never waits, and each question gets its first choice.
class Supervisor {
public:
  /// Gives nothing at the end of the input.
  using LineReader = std::function<std::optional<std::string>()>;

  /// \p ReadLine may be null.
  Supervisor(raw_ostream &OS, LineReader ReadLine)
      : OS(OS), ReadLine(std::move(ReadLine)) {}
  Supervisor(const Supervisor &) = delete;
  Error loadScript(SourceFile Source);

  /// Called between visits. It takes commands, unless told to wait.
  void checkpoint();
  /// Takes commands until a choice below \p Question has made it Done.
  void ask(TraceItem &Question);
  /// Shows progress to a person who waits.
  void announce(const TraceItem &Visit);

  /// The first line of the script that could not be followed.
  Error takeError();
  /// A script that repeats the decisions made so far.
  const std::string &getTranscript() const { return Transcript; }
  void writeTree(raw_ostream &Out) const;

  TraceItem Root;
  /// The pair graph in DOT, once the run is over.
  std::string Graph;

private:
  std::optional<std::string> nextCommand();
  /// \returns whether the verifier is to go on.
  bool execute(StringRef Command);
  void complain(const Twine &Message);
  void enter(TraceItem &Item);
  void go(StringRef Path);
  void goToFirst(TraceItem::Status Wanted, StringRef Noun);
  void list();

  raw_ostream &OS;
  LineReader ReadLine;
  std::optional<SourceFile> Script;
  /// The lines that are left, and the one being followed, if any.
  SmallVector<StringRef, 0> Lines;
  StringRef Current;
  std::optional<std::pair<StringRef, std::string>> Complaint;
  std::string Transcript = "ts-decisions 1\n";
  TraceItem *Cursor = &Root;
  bool IsWaiting = false;
};
} // namespace ts::equiv

#endif // TS_EQUIV_SUPERVISOR_H
