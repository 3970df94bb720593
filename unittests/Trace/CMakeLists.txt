add_ts_unittest(TraceTests
  AnalysisTest.cpp
  CoverageTest.cpp
  DifferentialTest.cpp
  Inputs.cpp
  NaiveSemantics.cpp
  ParserTest.cpp
  LINK TSTrace)
target_include_directories(TraceTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Trace)

add_ts_fuzzer(ts-fuzz-model ModelFuzzer.cpp LINK TSTrace)
add_ts_fuzzer(ts-fuzz-hxtf MultiTraceFuzzer.cpp LINK TSTrace)
add_ts_fuzzer(ts-fuzz-logs LogFuzzer.cpp LINK TSTrace)
target_include_directories(ts-fuzz-logs PRIVATE ${PROJECT_SOURCE_DIR}/lib/Trace)
