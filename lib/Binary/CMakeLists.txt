add_ts_library(TSBinary
  Accesses.cpp
  Binary.cpp
  Flow.cpp
  Footprint.cpp
  Format.cpp
  HiddenChanges.cpp
  Lowering.cpp
  Objects.cpp
  Places.cpp
  Reach.cpp
  Refinement.cpp
  Routine.cpp
  State.cpp
  StubCall.cpp
  Stubs.cpp
  Translation.cpp
  LINK TSELF TSRuntime TSTransforms)
