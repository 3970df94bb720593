add_ts_unittest(IRTests CFGTest.cpp OperatorTest.cpp PassesTest.cpp LINK TSStress)
