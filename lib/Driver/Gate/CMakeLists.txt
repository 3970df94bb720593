add_ts_library(TSGate
  Answers.cpp
  Attempt.cpp
  Database.cpp
  Dispatcher.cpp
  Gate.cpp
  RunCommand.cpp
  SQLite.cpp
  State.cpp
  StateCommands.cpp
  StateFile.cpp
  StateRules.cpp
  Store.cpp
  LINK TSDriver ${SQLITE_LIBRARY} ${CMAKE_DL_LIBS})
