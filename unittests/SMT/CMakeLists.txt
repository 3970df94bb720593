add_ts_unittest(SMTTests ArithmeticTest.cpp ArrayValueTest.cpp
  TermTest.cpp LINK TSSMT)
