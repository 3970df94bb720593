add_ts_library(TSDriver
  Batch.cpp
  Checker.cpp
  Execute.cpp
  FileQueue.cpp
  Languages.cpp
  Lockstep.cpp
  Modular.cpp
  Options.cpp
  Pipeline.cpp
  Program.cpp
  Replay.cpp
  Request.cpp
  Run.cpp
  RunCommand.cpp
  RunNotes.cpp
  RunReport.cpp
  Server.cpp
  State.cpp
  StateFile.cpp
  LINK TSCRequest TSEquiv TSSimpleC TSReport TSTinyscript TSVerify)

add_subdirectory(Compare)
