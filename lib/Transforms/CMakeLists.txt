add_ts_library(TSTransforms
  Instrumentation/CompleteTraces.cpp
  Instrumentation/DefUse.cpp
  Instrumentation/Policy.cpp
  Instrumentation/Runtime.cpp
  Instrumentation/StateTests.cpp
  Instrumentation/Taint.cpp
  Loops/BoundLoops.cpp
  Loops/Unroll.cpp
  Passes.cpp
  Scalar/ConstantPropagation.cpp
  Scalar/DeadCode.cpp
  Scalar/Inline.cpp
  Scalar/Mem2Reg.cpp
  Scalar/Reg2Mem.cpp
  Scalar/SimplifyCFG.cpp
  Scalar/Slice.cpp
  LINK TSAnalysis TSInterpreter)
