add_ts_library(TSVCGen
  Acceleration.cpp
  CaseSplitter.cpp
  Cycles.cpp
  ExactLeap.cpp
  HornClauses.cpp
  Paths.cpp
  SymbolicExecutor.cpp
  Trend.cpp
  VerificationCondition.cpp
  WriteIndex.cpp
  LINK TSAnalysis TSInterpreter)
