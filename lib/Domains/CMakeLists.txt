add_ts_library(TSDomains
  Congruence.cpp
  Interval.cpp
  LinearSpace.cpp
  Range.cpp
  RangeBits.cpp
  Tnum.cpp
  TnumTransfer.cpp
  LINK TSSMT)
