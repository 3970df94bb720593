add_ts_library(TSGate
  Answers.cpp
  Attempt.cpp
  Database.cpp
  Dispatcher.cpp
  Execute.cpp
  Gate.cpp
  Replay.cpp
  RunCommand.cpp
  RunReport.cpp
  SQLite.cpp
  State.cpp
  StateCommands.cpp
  StateFile.cpp
  StateRules.cpp
  Store.cpp
  LINK TSCheck ${SQLITE_LIBRARY} ${CMAKE_DL_LIBS})
