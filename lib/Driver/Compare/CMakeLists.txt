add_ts_library(TSCompare
  BinaryPair.cpp
  Compare.cpp
  Executables.cpp
  SourcePair.cpp
  LINK TSBinary TSCheck TSEquiv)
