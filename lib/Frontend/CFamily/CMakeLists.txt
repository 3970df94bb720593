add_ts_library(TSCFamily
  Arithmetic.cpp
  Dialect.cpp
  LINK TSIR)
