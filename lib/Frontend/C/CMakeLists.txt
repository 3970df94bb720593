add_ts_library(TSCRequest Request.cpp LINK TSCFamily)

find_library(CLANG_LIBRARY clang-cpp REQUIRED HINTS ${LLVM_LIBRARY_DIR})
add_ts_library(TSCCompiler
  Atomics.cpp
  BitFields.cpp
  BuildDatabase.cpp
  Builtins.cpp
  Calls.cpp
  Compiler.cpp
  Constants.cpp
  Contracts.cpp
  Environment.cpp
  Escapes.cpp
  Expressions.cpp
  Externals.cpp
  Floats.cpp
  Footprint.cpp
  Formats.cpp
  Forwarders.cpp
  GlobalTypes.cpp
  Globals.cpp
  Initialization.cpp
  Liberties.cpp
  Linker.cpp
  Memory.cpp
  Objects.cpp
  Observer.cpp
  Order.cpp
  OutsideReach.cpp
  Overlap.cpp
  Padding.cpp
  PointerUses.cpp
  Pointers.cpp
  Promises.cpp
  Prototypes.cpp
  Punning.cpp
  Restrict.cpp
  Scopes.cpp
  Statements.cpp
  SystemLibrary.cpp
  Termination.cpp
  Types.cpp
  Unit.cpp
  VariableArguments.cpp
  LINK TSCRequest ${CLANG_LIBRARY})
target_compile_definitions(TSCCompiler PRIVATE
  TS_CLANG_RESOURCES="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}"
  TS_HEADER_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
# Clang's headers are slow to optimise, and the time goes to Clang itself.
target_compile_options(TSCCompiler PRIVATE -O0)
set_target_properties(TSCCompiler PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# ts-cc carries the header within it; the installed copy is for other compilers.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ts-contracts.h)
file(READ ts-contracts.h macros)
file(CONFIGURE OUTPUT ContractMacros.inc CONTENT "R\"ts(@macros@)ts\"" @ONLY)
# So it does the models of the C library.
set(library ${PROJECT_SOURCE_DIR}/lib/Runtime/libc.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library})
file(READ ${library} models)
file(CONFIGURE OUTPUT LibraryModels.inc CONTENT "R\"ts(@models@)ts\"" @ONLY)
target_include_directories(TSCCompiler PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ts-contracts.h DESTINATION ${CMAKE_INSTALL_DATADIR}/ts/include)
