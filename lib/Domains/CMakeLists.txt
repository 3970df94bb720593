add_ts_library(TSDomains
  Congruence.cpp
  Interval.cpp
  LinearSpace.cpp
  Range.cpp
  LINK TSSMT)
