add_ts_tool(ts-cc ts-cc.cpp LINK TSCCompiler)
set_target_properties(ts-cc PROPERTIES TS_LINKS_CLANG ON)
# Debian also puts Clang's library where the loader looks.
if(NOT EXISTS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libclang-cpp.so.19.1)
  set_target_properties(ts-cc PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
endif()
