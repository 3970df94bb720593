add_ts_unittest(SMTTests ArithmeticTest.cpp TermTest.cpp LINK TSSMT)
