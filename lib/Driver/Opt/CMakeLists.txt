add_ts_library(TSOpt OptCommand.cpp LINK TSCheck TSEmit TSReduce)
