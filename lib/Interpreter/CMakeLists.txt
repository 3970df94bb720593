add_ts_library(TSInterpreter
  Bytecode.cpp
  Interpreter.cpp
  Leaper.cpp
  RationalPolynomial.cpp
  Tracer.cpp
  Transition.cpp
  LINK TSIR)
