add_ts_library(TSDriver
  Batch.cpp
  Checker.cpp
  Execute.cpp
  FileQueue.cpp
  Languages.cpp
  Options.cpp
  Pipeline.cpp
  Program.cpp
  Replay.cpp
  Request.cpp
  Run.cpp
  RunCommand.cpp
  RunReport.cpp
  Server.cpp
  State.cpp
  StateFile.cpp
  LINK TSReport TSTinyscript TSVerify)
