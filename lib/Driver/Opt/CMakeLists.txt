add_ts_library(TSOpt Pipeline.cpp LINK TSCheck)
