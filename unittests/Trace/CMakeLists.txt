add_ts_unittest(TraceTests
  AnalysisTest.cpp
  DifferentialTest.cpp
  Inputs.cpp
  NaiveSemantics.cpp
  ParserTest.cpp
  LINK TSTrace)
target_include_directories(TraceTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Trace)

add_ts_fuzzer(ts-fuzz-hxsf ModelFuzzer.cpp LINK TSTrace)
add_ts_fuzzer(ts-fuzz-hxtf MultiTraceFuzzer.cpp LINK TSTrace)
