add_ts_library(TSELF
  Hints.cpp
  Image.cpp
  Loader.cpp
  SourceLines.cpp
  LINK TSMachine LLVMObject LLVMDebugInfoDWARF)

# The DWARF reader brings in LLVM's own IR, whose flags clash with ts-opt's.
set_source_files_properties(SourceLines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
