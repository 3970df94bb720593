add_ts_library(TSSMT
  ArrayRemover.cpp
  ArrayValue.cpp
  CallRemover.cpp
  CircuitSolver.cpp
  Equations.cpp
  Fold.cpp
  HornSolver.cpp
  Implicant.cpp
  Infix.cpp
  IntegerEncoding.cpp
  IntegerSolver.cpp
  LinearProgram.cpp
  Operation.cpp
  Polyhedron.cpp
  Polynomial.cpp
  Printer.cpp
  ProductExpander.cpp
  ProductSolver.cpp
  Simplify.cpp
  Solver.cpp
  Term.cpp
  Valuation.cpp
  Z3Context.cpp
  Z3Solver.cpp
  Z3Translator.cpp
  LINK TSSupport)
target_link_libraries(TSSMT PRIVATE ${Z3_LIBRARY} Threads::Threads)
