add_ts_library(TSVerify
  Engines/Abstract.cpp
  Engines/Acceleration.cpp
  Engines/BMC.cpp
  Engines/Cells.cpp
  Engines/Concrete.cpp
  Engines/CycleSearch.cpp
  Engines/Exhaustive.cpp
  Engines/Guesses.cpp
  Engines/Induction.cpp
  Engines/Inlining.cpp
  Engines/Joins.cpp
  Engines/Shortening.cpp
  Engines/Spacer.cpp
  Engines/Subproblem.cpp
  Engines/Summaries.cpp
  Evidence/Certificate.cpp
  Evidence/Evidence.cpp
  Evidence/Explanation.cpp
  Evidence/ProductHints.cpp
  Evidence/StandIns.cpp
  Evidence/Shell.cpp
  Export.cpp
  Schedule.cpp
  Triage.cpp
  Vacuity.cpp
  LINK TSInfer)
target_include_directories(TSVerify PRIVATE .)
