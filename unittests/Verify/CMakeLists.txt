add_ts_unittest(VerifyTests APITest.cpp DerivationTest.cpp EvidenceTest.cpp
  InferTest.cpp NoninterferenceTest.cpp ScheduleTest.cpp TriageTest.cpp
  WriteIndexTest.cpp
  LINK TSStress ts::ts)
