add_ts_library(TSDriver
  Advice/Advice.cpp
  Advice/Precondition.cpp
  Advice/Region.cpp
  Advice/Steps.cpp
  Advice/Unbounded.cpp
  Batch.cpp
  Checker.cpp
  Execute.cpp
  FileQueue.cpp
  IdleOptions.cpp
  Languages.cpp
  Lockstep.cpp
  LowerRules.cpp
  Modular.cpp
  OptionLayers.cpp
  Options.cpp
  OptionsJSON.cpp
  Pipeline.cpp
  Program.cpp
  Replay.cpp
  RunNotes.cpp
  RunReport.cpp
  LINK TSCRequest TSEquiv TSSimpleC TSReport TSTinyscript TSVerify)

add_subdirectory(Compare)
add_subdirectory(Gate)
add_subdirectory(Serve)
