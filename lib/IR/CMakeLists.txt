add_ts_library(TSIR
  CFG.cpp
  Clone.cpp
  Contracts.cpp
  Effects.cpp
  IRBuilder.cpp
  Lexer.cpp
  Module.cpp
  Parser.cpp
  Printer.cpp
  Verifier.cpp
  LINK TSSMT)
