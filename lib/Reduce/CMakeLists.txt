add_ts_library(TSReduce
  FailingCommand.cpp
  Module.cpp
  Script.cpp
  Search.cpp
  LINK TSTinyscript TSTransforms)
