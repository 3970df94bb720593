add_ts_unittest(TnumTests
  CalculatorTest.cpp
  MarginTest.cpp
  PrecisionTest.cpp
  ProofTest.cpp
  TnumTest.cpp
  LINK TSTnum)
add_ts_fuzzer(tnum-fuzzer CalculatorFuzzer.cpp LINK TSTnum)
