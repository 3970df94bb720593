add_ts_library(TSAnalysis
  AffineAnalysis.cpp
  CallGraph.cpp
  KnownBits.cpp
  Liveness.cpp
  Loops.cpp
  RangeAnalysis.cpp
  LINK TSDomains TSIR)
