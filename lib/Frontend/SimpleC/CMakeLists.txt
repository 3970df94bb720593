add_ts_library(TSSimpleC
  Expressions.cpp
  Lexer.cpp
  Parser.cpp
  LINK TSCFamily)
