//===- Library.cpp - The stubs of the C library ---------------------------===//

#include "ts/Runtime/Stubs.h"

using namespace ts;

static std::vector<LibraryStub> createLibrary() {
  std::vector<LibraryStub> Library;
  auto AddEvent = [&](const char *Name, const char *Letters,
                      StringRef Meaning = "") {
    LibraryStub &S = Library.emplace_back(
        LibraryStub{{Name, /*IsEvent=*/true, /*IsStateful=*/true, Letters}});
    S.Overrides = !Meaning.empty();
    S.Meaning = Meaning;
  };
  // Test programs define these as dummies, which must not hide their arguments.
  AddEvent(
      "write", "ibi",
      "is an event with its destination and bytes, and an arbitrary result");
  for (const char *Name : {"puts", "print"})
    AddEvent(Name, "s", "is an event with its text, and an arbitrary result");
  AddEvent(
      "printf", "f",
      "is an event with its format and arguments, and an arbitrary result");
  // The letter e is no argument: the function prints errno.
  for (auto [Name, Letters] :
       std::initializer_list<std::pair<const char *, const char *>>{
           {"__fprintf_chk", "i_f"},
           {"__printf_chk", "_f"},
           {"close", "i"},
           {"fclose", "i"},
           {"fflush", "i"},
           {"fopen", "ss"},
           {"fprintf", "if"},
           {"fputc", "ii"},
           {"fputs", "si"},
           {"perror", "se"},
           {"putc", "ii"},
           {"putchar", "i"},
           {"recv", "ioii"},
           {"send", "ibii"},
           {"sleep", "i"},
           {"srand", "i"},
           {"system", "s"},
           {"unlink", "s"},
           {"usleep", "i"}})
    AddEvent(Name, Letters);

  auto AddInput = [&](const char *Name) -> LibraryStub & {
    LibraryStub &S = Library.emplace_back(
        LibraryStub{{Name, /*IsEvent=*/false, /*IsStateful=*/true, ""}});
    S.Meaning = "is silent, with an arbitrary result";
    return S;
  };
  LibraryStub &Clock = AddInput("clock");
  Clock.IsForSource = Clock.Overrides = true;
  AddInput("rand").IsForSource = true;
  for (const char *Name : {"random", "getchar", "getpid"})
    AddInput(Name);
  LibraryStub &Nondeterministic = AddInput("__VERIFIER_nondet_*");
  Nondeterministic.IsForSource = true;
  Nondeterministic.Arguments.reset();

  for (StringRef Name : {"atoi", "atol"}) {
    LibraryStub &S = Library.emplace_back(
        LibraryStub{{.Name = Name.str(), .Arguments = "s"}});
    S.Overrides = Name == "atoi";
    S.Meaning = "is an arbitrary function of its text";
  }
  return Library;
}

const LibraryStub *ts::findLibraryStub(StringRef Function) {
  static const std::vector<LibraryStub> Library = createLibrary();
  auto Found = llvm::find_if(
      Library, [&](const Stub &S) { return S.matches(Function); });
  return Found == Library.end() ? nullptr : &*Found;
}
