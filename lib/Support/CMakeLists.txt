add_ts_library(TSSupport
  Arena.cpp
  BigInt.cpp
  Chunks.cpp
  Diagnostics.cpp
  JSON.cpp
  Jobs.cpp
  Lines.cpp
  Output.cpp
  Ranges.cpp
  SourceFile.cpp
  Text.cpp
  WorkerPool.cpp
  WorkerProcess.cpp
  # Clang brings the shared LLVM, which must not meet a second copy of Support.
  LINK $<IF:$<BOOL:$<TARGET_PROPERTY:TS_LINKS_CLANG>>,LLVM,LLVMSupport>
    ${GMP_LIBRARY})
