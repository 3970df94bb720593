add_ts_library(TSCompare
  BinaryPair.cpp
  Compare.cpp
  Executables.cpp
  MemoryExample.cpp
  OutsideCalls.cpp
  SharedPointers.cpp
  SourcePair.cpp
  LINK TSBinary TSCheck TSEquiv)
