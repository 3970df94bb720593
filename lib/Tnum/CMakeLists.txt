add_ts_library(TSTnum
  Calculator.cpp
  Expression.cpp
  Implementation.cpp
  Induction.cpp
  KernelFunction.cpp
  Lemma.cpp
  Margin.cpp
  Operators.cpp
  Plot.cpp
  Precision.cpp
  PrintJSON.cpp
  PrintText.cpp
  Prover.cpp
  Scoreboard.cpp
  Theorems.cpp
  LINK TSCRequest TSTransforms TSVCGen Threads::Threads)
