add_ts_library(TSIR
  CFG.cpp
  Clone.cpp
  Contracts.cpp
  Effects.cpp
  Expr.cpp
  IRBuilder.cpp
  Lexer.cpp
  Migration.cpp
  Module.cpp
  Parser.cpp
  Printer.cpp
  Resolver.cpp
  Spelling.cpp
  Verifier.cpp
  LINK TSSMT)
