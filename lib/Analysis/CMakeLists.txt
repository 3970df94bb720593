add_ts_library(TSAnalysis
  AffineAnalysis.cpp
  CallGraph.cpp
  Dependence.cpp
  Extent.cpp
  Liveness.cpp
  Loops.cpp
  PointsTo.cpp
  Printers.cpp
  RangeAnalysis.cpp
  SlotIntervals.cpp
  LINK TSDomains TSIR)
