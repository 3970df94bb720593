//===- StateCommands.cpp - The operator's view of a state -----------------===//

#include "ts/Driver/Gate/StateCommands.h"
#include "ts/Driver/Gate/Store.h"
#include "ts/Support/Text.h"
#include "llvm/Support/FileSystem.h"

using namespace ts;
namespace fs = llvm::sys::fs;

namespace {
enum class IfMissing { Fail, Create };
} // namespace

static Error withStore(const CheckConfig &Config, StringRef Path,
                       IfMissing Action, function_ref<Error(Store &)> Use) {
  if (Path == "-" || (Action == IfMissing::Fail && !fs::exists(Path)))
    return makeError(Path, {}, "there is no such state file");
  StoreCache Stores;
  Expected<Store &> Opened =
      Stores.open(Path, Config.Policies.SourcePrefixes,
                  Deadline::after(Config.getOptions().Timeout));
  return Opened ? Use(*Opened) : Opened.takeError();
}

/// Commits what \p Edit makes of the variables \p Names.
static Error change(Store &S, StringRef Path, LogEntry Entry,
                    ArrayRef<std::string> Names,
                    function_ref<Error(Transaction &)> Edit) {
  Entry.IsCommitted = true;
  Entry.Assigns.clear();
  llvm::raw_string_ostream(Entry.Assigns) << json::Value(json::Array(Names));
  do {
    Transaction T{.Names = Names, .Entry = Entry};
    if (Error E = S.read(Names).moveInto(T.Seen))
      return E;
    if (Error E = Edit(T))
      return E;
    Expected<CommitResult> Result = S.commit(T, [](StringRef) {});
    if (!Result)
      return Result.takeError();
    if (Result->What == CommitResult::Committed)
      return syncTransactions(Result->Proof.Unsynced);
    if (Result->What == CommitResult::TooLarge)
      return makeError(Path, {},
                       "a JSON state is limited to " +
                           Twine(limits::FileBytes >> 20) +
                           " MiB; use a database");
  } while (!S.Patience.hasPassed());
  return makeError(Path, {}, "the state stayed busy, and is unchanged");
}

Error StateCommands::import(StringRef From, StringRef To) const {
  Expected<SourceFile> Source = SourceFile::read(From, limits::ImportBytes);
  if (!Source)
    return Source.takeError();
  Expected<State> Whole =
      State::parse(*Source, Source->getText(), Config.Policies.SourcePrefixes);
  if (!Whole)
    return Whole.takeError();
  return withStore(Config, To, IfMissing::Create, [&](Store &S) {
    auto Fill = [&](Transaction &T) -> Error {
      bool IsEmpty = true;
      if (Error E = S.forEachVariable([&](auto, auto &) { IsEmpty = false; }))
        return E;
      if (!IsEmpty)
        return makeError(To, {},
                         "the state already has variables; import into a new "
                         "file, or use 'ts-state set'");
      T.NeedsEmptyState = true;
      T.Written = *Whole;
      return Error::success();
    };
    return change(S, To, {.User = User, .Status = "Imported"}, {}, Fill);
  });
}

Error StateCommands::exportTo(StringRef From, StringRef To,
                              raw_ostream &Out) const {
  State Whole;
  if (Error E = withStore(Config, From, IfMissing::Fail, [&](Store &S) {
        return S.forEachVariable([&](StringRef Name, const State::Variable &V) {
          Whole.Variables.emplace_hint(Whole.Variables.end(), Name, V);
        });
      }))
    return E;
  if (To == "-") {
    Out << Whole.toJSON(/*OneLine=*/false);
    return Error::success();
  }
  if (To.ends_with_insensitive(".db") || fs::equivalent(From, To))
    return makeError(To, {}, "this would put JSON in the place of a state");
  int File = -1;
  std::error_code EC =
      fs::openFileForWrite(To, File, fs::CD_CreateAlways, fs::OF_None, 0600);
  if (!EC) {
    llvm::raw_fd_ostream OS(File, /*shouldClose=*/true);
    OS << Whole.toJSON(/*OneLine=*/false);
    OS.close();
    EC = OS.error();
    OS.clear_error();
  }
  return EC ? makeError(To, {}, "cannot write the file: " + EC.message())
            : Error::success();
}

Error StateCommands::show(StringRef Path, ArrayRef<std::string> Globs,
                          bool ShowsSecrets, bool AsJSON,
                          raw_ostream &OS) const {
  NameSet Wanted;
  if (Error E = compileGlobs("the names", Globs, Wanted))
    return E;
  auto Print = [&](StringRef Name, const State::Variable &V) {
    if (!Globs.empty() && !Wanted.contains(Name))
      return;
    bool IsSecret = V.IsTainted || Config.Policies.hasSecretName(Name);
    bool IsShown = !IsSecret || ShowsSecrets;
    if (AsJSON) {
      json::OStream J(OS);
      J.object([&] {
        J.attribute("name", Name);
        if (IsShown)
          J.attribute("value", V.Value.toString());
        J.attribute("tainted", IsSecret);
      });
    } else if (IsShown) {
      OS << Name << " = " << V.Value << (IsSecret ? " (secret)" : "");
    } else {
      OS << Name << " is secret";
    }
    OS << '\n';
  };
  return withStore(Config, Path, IfMissing::Fail,
                   [&](Store &S) { return S.forEachVariable(Print); });
}

Error StateCommands::set(StringRef Path, const NamedValues &Values,
                         std::optional<bool> IsTainted) const {
  std::vector<std::string> Names;
  for (const std::string &Name : llvm::make_first_range(Values)) {
    if (Name.starts_with("%"))
      return llvm::createStringError(quote(Name) + " is not a name");
    Names.push_back(Name);
  }
  auto Edit = [&](Transaction &T) {
    for (const auto &[Name, Value] : Values) {
      const State::Variable *Old = T.Seen.find(Name);
      T.Written.Variables[Name] = {
          Value, Config.Policies.hasSecretName(Name) ||
                     IsTainted.value_or(Old && Old->IsTainted)};
    }
    return Error::success();
  };
  return withStore(Config, Path, IfMissing::Create, [&](Store &S) {
    return change(S, Path, {.User = User, .Status = "Set"}, Names, Edit);
  });
}

Error StateCommands::unset(StringRef Path, ArrayRef<std::string> Given) const {
  std::vector<std::string> Names;
  llvm::append_range(Names, llvm::map_range(Given, toUTF8));
  auto Edit = [&](Transaction &T) -> Error {
    for (const std::string &Name : Names)
      if (!T.Seen.find(Name))
        return makeError(Path, {}, "there is no variable " + quote(Name));
    T.Removed = Names;
    return Error::success();
  };
  return withStore(Config, Path, IfMissing::Fail, [&](Store &S) {
    return change(S, Path, {.User = User, .Status = "Unset"}, Names, Edit);
  });
}

Error StateCommands::printLog(StringRef Path, uint64_t Since,
                              raw_ostream &OS) const {
  return withStore(Config, Path, IfMissing::Fail, [&](Store &S) {
    if (!S.isDatabase())
      return makeError(Path, {}, "only a database has a log");
    return S.forEachLogEntry(Since,
                             [&](StringRef Entry) { OS << Entry << '\n'; });
  });
}
