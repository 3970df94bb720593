# Loading Z3 takes a third of a tool's start-up, and most checks never call it. So TSLazyZ3 is
# a library of forwarders, made from Z3's headers, the first of which to run loads it.
if(TS_Z3_PREFIX)
  set(z3_search PATHS ${TS_Z3_PREFIX} PATH_SUFFIXES include lib NO_DEFAULT_PATH)
  # It may need the newer C++ library that lies beside it.
  add_link_options(LINKER:-rpath,${TS_Z3_PREFIX}/lib)
endif()
find_path(z3_include z3_api.h ${z3_search} NO_CACHE REQUIRED)
find_library(z3_link z3 ${z3_search} NO_CACHE REQUIRED)
file(REAL_PATH ${z3_link} z3_name)
if(NOT TS_Z3_PREFIX)
  cmake_path(GET z3_name FILENAME z3_name)
endif()

file(STRINGS ${z3_include}/z3.h z3_headers REGEX "^#include *[\"<]z3_")
list(TRANSFORM z3_headers REPLACE ".*(z3_[a-z0-9_]+\\.h).*" "\\1")
set(z3_prototype "\n *([A-Za-z0-9_ ]+) Z3_API +(Z3_[A-Za-z0-9_]+) *\\(([^()]*)\\)")
set(z3_forwarders "")
foreach(header IN LISTS z3_headers)
  file(READ ${z3_include}/${header} text)
  string(REGEX MATCHALL "${z3_prototype}" prototypes "${text}")
  foreach(prototype IN LISTS prototypes)
    string(REGEX REPLACE "([(,] *Z3_[a-z_]+)," "\\1 unnamed," prototype "${prototype}")
    string(REGEX MATCH "${z3_prototype}" _ "${prototype}")
    set(head "${CMAKE_MATCH_1} ${CMAKE_MATCH_2}(${CMAKE_MATCH_3})")
    set(name ${CMAKE_MATCH_2})
    # The last word of each parameter is its name.
    string(REGEX REPLACE "[^,]*[ *]([A-Za-z0-9_]+)[][ \n]*," "\\1," arguments "${CMAKE_MATCH_3},")
    string(REGEX REPLACE "^void,$|,$" "" arguments "${arguments}")
    string(APPEND z3_forwarders "${head} {\n"
      "  static auto *Real = reinterpret_cast<decltype(&${name})>(find(\"${name}\"));\n"
      "  return Real(${arguments});\n}\n")
  endforeach()
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/LazyZ3.cpp.in LazyZ3.cpp @ONLY)

add_library(TSLazyZ3 STATIC ${PROJECT_BINARY_DIR}/LazyZ3.cpp)
target_compile_options(TSLazyZ3 PRIVATE -O1 -ffunction-sections -fdata-sections)
# Naming Support puts the forwarders ahead of the real Z3, which Debian's LLVM links.
target_link_libraries(TSLazyZ3 PRIVATE TSSupport ${CMAKE_DL_LIBS})
target_include_directories(TSLazyZ3 SYSTEM PUBLIC ${z3_include})
