find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(Threads REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(CADICAL_LIBRARY cadical REQUIRED)
# Static if possible, since a check with no state should not wait for it to load.
find_library(SQLITE_LIBRARY NAMES libsqlite3.a sqlite3 REQUIRED)
find_library(RE2_LIBRARY NAMES libre2.a re2 REQUIRED)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
