add_ts_unittest(VerifyTests APITest.cpp EvidenceTest.cpp NoninterferenceTest.cpp
  ScheduleTest.cpp TriageTest.cpp LINK TSStress ts::ts)
