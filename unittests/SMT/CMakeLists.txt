add_ts_unittest(SMTTests ArithmeticTest.cpp ArrayValueTest.cpp
  BitBlasterTest.cpp
  FloatTest.cpp TermTest.cpp LINK TSSMT)
