add_ts_library(TSAnalysis
  AffineAnalysis.cpp
  CallGraph.cpp
  Dependence.cpp
  KnownBits.cpp
  Liveness.cpp
  Loops.cpp
  RangeAnalysis.cpp
  SlotIntervals.cpp
  LINK TSDomains TSIR)
