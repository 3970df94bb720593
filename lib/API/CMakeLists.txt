# The one library that is installed. LLVM is linked in and hidden, so a client
# needs none of its own, and may have another.
add_library(ts SHARED Verifier.cpp)
add_library(ts::ts ALIAS ts)
target_link_libraries(ts PRIVATE TSCheck)
target_link_options(ts PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(ts INTERFACE cxx_std_17)
target_include_directories(ts INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Options and Result may grow, which keeps source but not binaries compatible.
set_target_properties(ts PROPERTIES
  VERSION ${PROJECT_VERSION}
  # Programs that were linked against the first release look for this name.
  SOVERSION 0.1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

install(TARGETS ts EXPORT tsTargets)
install(FILES ${PROJECT_SOURCE_DIR}/include/ts/API/Verifier.h
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ts/API)
