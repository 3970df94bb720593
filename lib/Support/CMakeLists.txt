add_ts_library(TSSupport
  Arena.cpp
  BigInt.cpp
  Diagnostics.cpp
  JSON.cpp
  SourceFile.cpp
  Text.cpp
  WorkerPool.cpp
  WorkerProcess.cpp
  LINK LLVMSupport ${GMP_LIBRARY})
