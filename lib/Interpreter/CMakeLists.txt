add_ts_library(TSInterpreter
  Bytecode.cpp
  Interpreter.cpp
  LINK TSIR)
