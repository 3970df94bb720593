//===- Prompt.cpp - The commands of people and of scripts -----------------===//

#include "Interactive/TraceTree.h"
#include "ts/Support/Diagnostics.h"
#include "ts/Support/Lines.h"
#include "ts/Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace ts;
using namespace ts::equiv;

static constexpr StringRef PromptHelp =
    "N          enter item N; entering a choice selects it\n"
    "go A > B   from the top, enter the last item B within an item A\n"
    "up, top    leave this item, or all\n"
    "list       show this item and those in it\n"
    "status     show the status of this item\n"
    "error      go to the first error\n"
    "question   go to the first open question\n"
    "wait       run until the next question; an open one gets choice 0\n"
    "step       likewise, but stop after each visit\n"
    "quit       give every question choice 0, and finish\n";

Error Supervisor::loadScript(SourceFile Source) {
  Script = std::move(Source);
  Lines = getMeaningfulLines(Script->getText());
  if (Error E = takeFormatLine(*Script, Lines, "ts-decisions"))
    return E;
  std::reverse(Lines.begin(), Lines.end());
  return Error::success();
}

Error Supervisor::takeError() {
  if (!Complaint && !Lines.empty())
    Complaint = {Lines.back(), "the run ended before this command"};
  if (!Complaint)
    return Error::success();
  Diagnostics Problems(*Script);
  Problems.error(Complaint->first, Complaint->second);
  return Problems.takeError();
}

void Supervisor::complain(const Twine &Message) {
  if (Current.empty()) {
    OS << "error: " << Message << '\n';
    return;
  }
  Complaint = {Current, Message.str()};
  Lines.clear();
  ReadLine = nullptr;
}

std::optional<std::string> Supervisor::nextCommand() {
  Current = Lines.empty() ? "" : Lines.pop_back_val();
  if (!Current.empty())
    return Current.str();
  OS.flush();
  std::optional<std::string> Typed = ReadLine ? ReadLine() : std::nullopt;
  if (!Typed)
    ReadLine = nullptr;
  return Typed;
}

static std::string getPath(const TraceItem &Item) {
  return !Item.Parent           ? "top"
         : !Item.Parent->Parent ? Item.Label
                                : getPath(*Item.Parent) + " > " + Item.Label;
}

static void printItem(const TraceItem &Item, raw_ostream &OS) {
  OS << Item.Label << (Item.Detail.empty() ? "" : ": ") << Item.Detail;
  if (Item.IsChoice)
    OS << (Item.IsSelected ? " [selected]" : Item.Select ? " [choice]" : "");
  else if (TraceItem::Status State = Item.getStatus(); State != TraceItem::Done)
    OS << " [" << getName(State) << ']';
  OS << '\n';
}

void Supervisor::list() {
  OS << getPath(*Cursor) << (Cursor->Detail.empty() ? "" : ": ")
     << Cursor->Detail << '\n';
  for (auto [Number, Child] : llvm::enumerate(Cursor->Children))
    printItem(Child, OS << "  " << Number << ": ");
}

void Supervisor::announce(const TraceItem &Visit) {
  if (ReadLine && Lines.empty())
    printItem(Visit, OS), OS.flush();
}

void Supervisor::enter(TraceItem &Item) {
  if (!Item.IsChoice) {
    Cursor = &Item;
    return;
  }
  if (!Item.Select)
    return complain("the choice " + quote(Item.Label) + " is no longer open");
  Transcript += "go " + getPath(Item) + '\n';
  Cursor = Item.Parent;
  Item.IsSelected = true;
  std::exchange(Item.Select, nullptr)();
}

/// Whether \p Label holds \p Text, other than as the start of a longer number.
static bool holdsText(StringRef Label, StringRef Text) {
  size_t At = Label.find(Text);
  return At != StringRef::npos &&
         (Text.empty() || !llvm::isDigit(Text.back()) ||
          At + Text.size() == Label.size() ||
          !llvm::isDigit(Label[At + Text.size()]));
}

/// The last item below \p From that \p Path leads to. A whole label goes before
/// a part of one.
static TraceItem *findItem(TraceItem &From, StringRef Path) {
  if (Path.empty())
    return &From;
  auto [First, Rest] = Path.split('>');
  for (bool IsWhole : {true, false})
    for (TraceItem &Child : llvm::reverse(From.Children))
      if (IsWhole ? Child.Label == First.trim()
                  : holdsText(Child.Label, First.trim()))
        if (TraceItem *Found = findItem(Child, Rest))
          return Found;
  return nullptr;
}

void Supervisor::go(StringRef Path) {
  if (TraceItem *Found = findItem(Root, Path))
    return enter(*Found);
  complain("there is no item " + quote(Path.trim()));
}

void Supervisor::goToFirst(TraceItem::Status Wanted, StringRef Noun) {
  for (SmallVector<TraceItem *> Stack{&Root}; !Stack.empty();) {
    TraceItem *Item = Stack.pop_back_val();
    if (Item->Own == Wanted)
      return Cursor = Item, list();
    for (TraceItem &Child : llvm::reverse(Item->Children))
      Stack.push_back(&Child);
  }
  OS << "there is no " << Noun << '\n';
}

bool Supervisor::execute(StringRef Command) {
  Command = Command.trim();
  const TraceItem *Before = Cursor;
  if (Command == "wait" || Command == "step") {
    Transcript += Command.str() + '\n';
    IsWaiting = Command == "wait";
    return true;
  }
  if (size_t Number; !Command.getAsInteger(10, Number)) {
    if (Number < Cursor->Children.size())
      enter(*std::next(Cursor->Children.begin(), Number));
    else
      complain("there is no item " + Twine(Number) + " here");
  } else if (Command.consume_front("go ") || Command.consume_front("go\t")) {
    go(Command);
  } else if (Command == "up" || Command == "top") {
    Cursor = Command == "up" && Cursor->Parent ? Cursor->Parent : &Root;
  } else if (Command == "list" || Command == "ls") {
    list();
  } else if (Command == "status") {
    OS << getPath(*Cursor) << ": " << getName(Cursor->getStatus()) << '\n';
  } else if (Command == "error" || Command == "question") {
    goToFirst(Command == "error" ? TraceItem::Failed : TraceItem::Waiting,
              Command);
    return false;
  } else if (Command == "help") {
    OS << PromptHelp;
  } else if (Command == "quit") {
    Lines.clear();
    ReadLine = nullptr;
  } else if (!Command.empty()) {
    complain(quote(Command) + " is no command; try 'help'");
  }
  if (Cursor != Before && Current.empty())
    list();
  return false;
}

void Supervisor::checkpoint() {
  if (IsWaiting)
    return;
  while (std::optional<std::string> Command = nextCommand())
    if (execute(*Command))
      return;
}

void Supervisor::ask(TraceItem &Question) {
  Question.Own = TraceItem::Waiting;
  Cursor = &Question;
  if (ReadLine && Lines.empty())
    list();
  while (Question.Own == TraceItem::Waiting) {
    if (std::optional<std::string> Command = nextCommand();
        Command && !execute(*Command))
      continue;
    Question.Children.front().IsSelected = true;
    Question.Children.front().Select();
  }
  Question.withdrawChoices();
}
