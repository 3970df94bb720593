add_ts_unittest(VerifyTests APITest.cpp EvidenceTest.cpp LINK TSStress ts::ts)
