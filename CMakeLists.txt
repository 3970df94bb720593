cmake_minimum_required(VERSION 3.25)
# LLVM's package probes the system with the C compiler.
project(ts VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Verification toolchain for untrusted scripts")

option(TS_BUILD_TESTS "Build the unit tests and configure lit" ON)
option(TS_WERROR "Treat warnings as errors" OFF)
option(TS_ASSERTIONS "Keep assertions, so that a broken invariant gives no verdict" ON)
option(TS_SANITIZE "Build with ASan and UBSan" OFF)
option(TS_FUZZ "Build the libFuzzer targets (needs Clang and TS_SANITIZE)" OFF)
set(TS_Z3_PREFIX "" CACHE PATH "Where another Z3 than the system's is installed")
set(TS_SEPARATE "" CACHE STRING "Libraries to compile file by file, for quick edits")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(utils/cmake/Dependencies.cmake)
include(utils/cmake/CompilerSettings.cmake)
include(utils/cmake/Targets.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
if(TS_BUILD_TESTS)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
include(utils/cmake/Packaging.cmake)
