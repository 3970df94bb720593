add_ts_unittest(SMTTests TermTest.cpp LINK TSSMT)
