add_ts_unittest(IRTests CFGTest.cpp MemoryTest.cpp NarrowIntegersTest.cpp OperatorTest.cpp PassesTest.cpp LINK TSStress)
