add_ts_library(TSELF
  Coverage.cpp
  Firmware.cpp
  Frames.cpp
  Functions.cpp
  Handlers.cpp
  Hints.cpp
  Image.cpp
  IntelHex.cpp
  Linker.cpp
  Loader.cpp
  Prototypes.cpp
  SourceLines.cpp
  Symbols.cpp
  Tables.cpp
  Variables.cpp
  LINK TSMachine LLVMObject LLVMDebugInfoDWARF)

# The DWARF reader brings in LLVM's own IR, whose flags clash with ts-opt's.
set_source_files_properties(Frames.cpp Handlers.cpp Prototypes.cpp SourceLines.cpp Variables.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
