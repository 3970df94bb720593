add_ts_library(TSRuntime
  ApplyStubs.cpp
  Library.cpp
  Stubs.cpp
  LINK TSIR)
