add_ts_library(TSCompare
  Compare.cpp
  Precondition.cpp
  SourcePair.cpp
  LINK TSDriver TSEquiv)
