add_ts_library(TSInterpreter
  Bytecode.cpp
  Interpreter.cpp
  Leaper.cpp
  Memory.cpp
  RationalPolynomial.cpp
  Tracer.cpp
  Transition.cpp
  LINK TSIR)
