add_ts_tool(ts-cc ts-cc.cpp LINK TSCCompiler)
set_target_properties(ts-cc PROPERTIES
  TS_LINKS_CLANG ON INSTALL_RPATH ${LLVM_LIBRARY_DIR})
