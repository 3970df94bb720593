add_ts_library(TSTinyscript
  Conjuncts.cpp
  Lexer.cpp
  Lowering.cpp
  Parser.cpp
  Slips.cpp
  LINK TSIR)
