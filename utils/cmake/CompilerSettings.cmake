set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# LLVM's headers cost more to compile and to lint than a file of ours, so files go in batches.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

# The layers also go into the shared library, which exports only the API.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(NOT TS_ASSERTIONS)
  add_compile_definitions(NDEBUG)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-exceptions)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12 raises these falsely inside std::optional, std::string and LLVM's ADT.
  add_compile_options(-Wno-maybe-uninitialized -Wno-restrict -Wno-stringop-overread)
else()
  # Clang blames our stable sorts for a deprecated call inside libstdc++ 12.
  add_compile_options(-Wno-deprecated-declarations)
endif()
add_link_options(LINKER:--as-needed LINKER:--gc-sections)
# Assertions name their file. With the checkout's path left out, that is the same everywhere.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(TS_WERROR)
  add_compile_options(-Werror)
endif()

if(TS_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
# The tools that start once for each script are spared loading the C++ library. Z3 brings its own
# copy, but must share operator new, which is where a worker notices its memory limit.
if(NOT TS_SANITIZE)
  foreach(flag -static-libstdc++ -static-libgcc LINKER:--export-dynamic-symbol=_Znwm)
    add_link_options("$<$<IN_LIST:$<TARGET_PROPERTY:NAME>,ts-verify$<SEMICOLON>ts-run>:${flag}>")
  endforeach()
endif()
if(TS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base directory, checkouts in different folders share their objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE_PROGRAM})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/LazyZ3.cmake)
