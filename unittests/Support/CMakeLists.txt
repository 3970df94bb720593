add_ts_unittest(SupportTests
  BigIntTest.cpp
  DiagnosticsTest.cpp
  JobsTest.cpp
  WorkerPoolTest.cpp
  LINK TSSupport)
