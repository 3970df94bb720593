add_ts_unittest(SupportTests
  BigIntTest.cpp
  DiagnosticsTest.cpp
  WorkerPoolTest.cpp
  LINK TSSupport)
