add_ts_library(TSTinyscript
  Lexer.cpp
  Lowering.cpp
  Parser.cpp
  Slips.cpp
  LINK TSIR)
