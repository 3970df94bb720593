add_ts_library(TSVerify
  Certificate.cpp
  Engines/Abstract.cpp
  Engines/Acceleration.cpp
  Engines/BMC.cpp
  Engines/Concrete.cpp
  Engines/Induction.cpp
  Engines/Spacer.cpp
  Evidence.cpp
  Explanation.cpp
  Export.cpp
  InputGenerator.cpp
  Invariants/Candidates.cpp
  Invariants/Equalities.cpp
  Invariants/Facts.cpp
  Invariants/Houdini.cpp
  Invariants/LoopView.cpp
  Invariants/Samples.cpp
  Problem.cpp
  Schedule.cpp
  Vacuity.cpp
  LINK TSTransforms TSVCGen)
target_include_directories(TSVerify PRIVATE .)
