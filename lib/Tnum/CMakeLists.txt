add_ts_library(TSTnum
  Calculator.cpp
  Expression.cpp
  Induction.cpp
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
  LINK TSDomains Threads::Threads)
