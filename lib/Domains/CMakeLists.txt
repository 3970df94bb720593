add_ts_library(TSDomains
  Congruence.cpp
  Interval.cpp
  LinearSpace.cpp
  Range.cpp
  Tnum.cpp
  LINK TSSMT)
