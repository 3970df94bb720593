//===- Imports.cpp - What is known of the C library's functions -----------===//

#include "Imports.h"
#include "ts/Binary/Binary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace ts;

/// By their number of arguments. None here takes an `off_t` or a `time_t`,
/// whose width varies.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static constexpr StringRef ByArity[] = {
    "__ctype_b_loc __ctype_get_mb_cur_max __ctype_tolower_loc "
    "__ctype_toupper_loc __errno_location __stack_chk_fail abort arc4random "
    "clock fork getchar getegid geteuid getgid getpagesize getpid getppid "
    "getuid localeconv pause pthread_self rand random sched_yield sync tmpfile "
    "tzset __cxa_end_catch __cxa_rethrow",

    "_Exit _exit __cxa_finalize __tls_get_addr abs alarm atof atoi atol atoll "
    "chdir clearerr close closedir dlclose dup exit fclose feof ferror fflush "
    "fgetc fileno free fsync ftell ftello ftello64 getc getenv gmtime isalnum "
    "isalpha isatty iscntrl isdigit isgraph islower isprint ispunct isspace "
    "isupper isxdigit labs localtime malloc mktime nl_langinfo opendir perror "
    "pipe print pthread_getspecific pthread_mutex_destroy pthread_mutex_lock "
    "pthread_mutex_trylock pthread_mutex_unlock pthread_cond_broadcast "
    "pthread_cond_destroy pthread_cond_signal pthread_rwlock_rdlock "
    "pthread_rwlock_unlock pthread_rwlock_wrlock putchar puts raise readdir "
    "readdir64 remove rewind rmdir secure_getenv sleep srand srandom strdup "
    "strerror strlen sysconf system time tolower toupper uname unlink usleep "
    "wcslen _Znwj _Znwm _Znaj _Znam _ZdlPv _ZdaPv _Unwind_Resume "
    "__cxa_allocate_exception __cxa_begin_catch",

    "__aeabi_idiv __aeabi_idivmod __aeabi_uidiv __aeabi_uidivmod "
    "__aeabi_memclr __aeabi_memclr4 __aeabi_memclr8 __longjmp_chk _longjmp "
    "access aligned_alloc arc4random_buf bzero calloc chmod clock_gettime "
    "dlopen dlsym dup2 explicit_bzero fdopen fopen fopen64 fputc fputs fstat "
    "fstat64 getcwd getrlimit gettimeofday gmtime_r kill listen localtime_r "
    "longjmp lstat lstat64 mkdir munmap nanosleep pthread_cond_init "
    "pthread_cond_wait pthread_join pthread_key_create pthread_mutex_init "
    "pthread_once pthread_setspecific putc realloc realpath rename setlocale "
    "siglongjmp signal stat stat64 stpcpy strcasecmp strcat strchr strcmp "
    "strcoll strcpy strcspn strndup strnlen strpbrk strrchr strspn strstr "
    "strtod strtof strtok ungetc vprintf _ZdlPvj _ZdlPvm",

    "__aeabi_memcpy __aeabi_memcpy4 __aeabi_memcpy8 __aeabi_memset "
    "__aeabi_memset4 __aeabi_memset8 __cxa_atexit __cxa_throw __fxstat "
    "__fxstat64 __stpcpy_chk __strcat_chk __strcpy_chk __xstat __xstat64 "
    "accept bcmp bind connect dcgettext fgets fseek getline getrandom memchr "
    "memcmp memcpy memmove mempcpy memrchr memset mprotect poll posix_memalign "
    "read readlink reallocarray setenv sigaction socket strerror_r strncasecmp "
    "strncat strncmp strncpy strtok_r strtol strtoll strtoul strtoull "
    "vfprintf vsprintf waitpid write",

    "__assert_fail __fgets_chk __memcpy_chk __memmove_chk __memset_chk "
    "__read_chk __strncat_chk __strncpy_chk __vfprintf_chk fread fwrite memmem "
    "pthread_create qsort recv send setvbuf strftime vsnprintf",

    "__fread_chk __vsprintf_chk bsearch getsockopt select setsockopt",

    "__vsnprintf_chk recvfrom sendto"};
// NOLINTEND(bugprone-suspicious-missing-comma)

std::optional<unsigned> binary::findArity(StringRef Function) {
  static const llvm::StringMap<unsigned> Arities = [] {
    llvm::StringMap<unsigned> Map;
    for (auto [Arity, Names] : llvm::enumerate(ByArity))
      for (StringRef Name : llvm::split(Names, ' '))
        Map[Name] = Arity;
    return Map;
  }();
  auto Found = Arities.find(Function);
  return Found == Arities.end() ? std::nullopt : std::optional(Found->second);
}

bool binary::neverReturns(StringRef Function) {
  static constexpr StringRef Names =
      "_Exit _Unwind_Resume __assert_fail __chk_fail __cxa_bad_cast "
      "__cxa_end_cleanup __cxa_rethrow __cxa_throw __libc_start_main "
      "__longjmp_chk __stack_chk_fail _exit _longjmp abort err errx exit "
      "longjmp pthread_exit quick_exit siglongjmp verr verrx _ZSt9terminatev";
  return llvm::is_contained(llvm::split(Names, ' '), Function) ||
         (Function.starts_with("_ZSt") && Function.contains("__throw_"));
}

bool binary::mayReturnTwice(StringRef Function) {
  return Function.ends_with("setjmp") || Function.ends_with("vfork") ||
         Function == "getcontext" || Function == "swapcontext";
}

bool binary::isBufferedOutput(StringRef Function) {
  return Function.contains("print") || Function.contains("put") ||
         Function == "fwrite";
}

bool binary::changesStreams(StringRef Function) {
  Function.consume_front("syscall ");
  return llvm::is_contained<StringRef>({"close", "dup", "dup2", "fclose",
                                        "fopen", "lseek", "open", "openat",
                                        "srand", "system"},
                                       Function);
}

bool binary::mayBeInlined(StringRef Function) {
  static constexpr StringRef Names =
      "abs bzero ceil ceilf explicit_bzero fabs floor floorf fmax fmin getenv "
      "labs pow "
      "powf realloc reallocarray round sqrt sqrtf stpcpy trunc _Znwj _Znwm "
      "_Znaj _Znam "
      "_ZdlPv _ZdaPv _ZdlPvj _ZdlPvm";
  if (Function.consume_back("_chk"))
    Function.consume_front("__");
  return llvm::is_contained(llvm::split(Names, ' '), Function) ||
         Function.starts_with("str") ||
         (Function.starts_with("mem") && Function != MemoryEvent) ||
         Function.ends_with("sprintf") || Function.ends_with("snprintf") ||
         Function.starts_with("__aeabi_") ||
         (Function.starts_with("__") && llvm::isDigit(Function.back()));
}
