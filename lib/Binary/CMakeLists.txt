add_ts_library(TSBinary
  Binary.cpp
  Flow.cpp
  Format.cpp
  HiddenChanges.cpp
  Lowering.cpp
  Memory.cpp
  Places.cpp
  Reach.cpp
  Refinement.cpp
  Routine.cpp
  State.cpp
  StubCall.cpp
  Stubs.cpp
  Translation.cpp
  LINK TSELF TSTransforms)
