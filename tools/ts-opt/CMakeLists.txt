add_ts_tool(ts-opt ts-opt.cpp LINK TSBinary TSCheckFlags TSOpt)
