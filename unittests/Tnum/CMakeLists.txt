add_ts_unittest(TnumTests
  CalculatorTest.cpp
  KnownBitsTest.cpp
  MarginTest.cpp
  PrecisionTest.cpp
  ProofTest.cpp
  RangeBitsTest.cpp
  TnumTest.cpp
  LINK TSInterpreter TSTnum TSTransforms)
add_ts_fuzzer(ts-fuzz-tnum CalculatorFuzzer.cpp LINK TSTnum)
