add_ts_library(TSReport
  JSONReport.cpp
  Result.cpp
  SARIFReport.cpp
  TextReport.cpp
  LINK TSSupport)
