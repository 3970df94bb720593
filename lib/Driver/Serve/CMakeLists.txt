add_ts_library(TSServe Request.cpp Server.cpp LINK TSGate)
