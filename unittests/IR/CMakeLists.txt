add_ts_unittest(IRTests CFGTest.cpp PassesTest.cpp LINK TSStress)
