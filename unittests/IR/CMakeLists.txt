add_ts_unittest(IRTests CFGTest.cpp MemoryTest.cpp OperatorTest.cpp PassesTest.cpp LINK TSStress)
