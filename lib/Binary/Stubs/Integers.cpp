//===- Integers.cpp - An int of the C library, in a wider register --------===//

// Stubs work on words. Where those have 64 bits, the upper half of an `int` is
// either its sign or, by some ABIs, noise.

#include "Stubs.h"
#include "llvm/ADT/StringExtras.h"

using namespace ts;
using namespace ts::binary;
using namespace ts::notation;

static bool isListed(StringRef Names, StringRef Function) {
  return llvm::is_contained(llvm::split(Names, ' '), Function);
}

/// These take an `int` first, and return one.
static constexpr StringRef CharacterFunctions =
    "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct "
    "isspace isupper isxdigit tolower toupper putc fputc putchar ungetc abs";

/// By position, the functions that have an `int` or an `unsigned` there.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static constexpr StringRef WithIntegerArgument[] = {
    ("_Exit _exit __read_chk accept alarm bind clock_gettime close connect "
     "dup dup2 err errx exit fdopen fstat fstat64 fsync getrlimit getsockopt "
     "isatty kill listen raise read recv recvfrom select send sendto "
     "setsockopt sigaction signal sleep socket srand srandom strerror sysconf "
     "usleep waitpid write"),

    ("__fprintf_chk __memset_chk access chmod dlopen dup2 fgets getsockopt "
     "kill listen memchr memrchr memset mkdir open setsockopt socket strchr "
     "strrchr"),

    ("__assert_fail bind connect fseek getsockopt mprotect poll setenv "
     "setsockopt setvbuf socket strtol strtoll strtoul strtoull waitpid"),

    "recv recvfrom send sendto",

    "setsockopt"};
// NOLINTEND(bugprone-suspicious-missing-comma)

static constexpr StringRef WithIntegerResult =
    "__fprintf_chk __printf_chk accept access atoi bcmp bind chdir chmod "
    "clock_gettime close closedir connect dup dup2 fclose feof ferror fflush "
    "fgetc fileno fork fprintf fputs fseek fstat fstat64 fsync getc getchar "
    "getpagesize getpid getppid getsockopt gettimeofday isatty kill listen "
    "lstat "
    "memcmp mkdir mprotect munmap open pipe poll printf puts remove rename "
    "rmdir select setenv setsockopt sigaction snprintf socket sprintf stat "
    "strcasecmp strcmp strcoll strncasecmp strncmp system unlink usleep "
    "vfprintf "
    "vprintf vsnprintf vsprintf waitpid";

void binary::narrowArguments(const StubCall &C) {
  const machine::Description &Machine = C.W.P.Machine;
  if (Machine.WordBits == 32 || Machine.ExtendsIntegers)
    return;
  for (auto [Index, Names] : llvm::enumerate(WithIntegerArgument))
    if (isListed(Names, C.Name) ||
        (Index == 0 && isListed(CharacterFunctions, C.Name)))
      C.W.write(
          Machine.Arguments[Index],
          extend(resize(C.get(Index), 32), Machine.WordBits, /*IsSigned=*/true)
              .V);
}

void binary::narrowResult(const StubCall &C) {
  Writer &W = C.W;
  const machine::Description &Machine = W.P.Machine;
  if (Machine.WordBits == 32 || !W.isOpen() ||
      !(isListed(WithIntegerResult, C.Name) ||
        isListed(CharacterFunctions, C.Name)))
    return;
  Expr Low = resize(W.wrap(W.read(Machine.Results[0])), 32);
  if (Machine.ExtendsIntegers)
    return C.give(extend(Low, Machine.WordBits, /*IsSigned=*/true));
  Expr Noise = W.add({Site::Answer, "upper half after a call"}, Low.V,
                     Type::getBits(32));
  C.give(concatenate({Low, Noise}));
}
