add_ts_library(TSVCGen
  Acceleration.cpp
  CaseSplitter.cpp
  Cycles.cpp
  HornClauses.cpp
  Paths.cpp
  SymbolicExecutor.cpp
  VerificationCondition.cpp
  LINK TSAnalysis TSInterpreter)
