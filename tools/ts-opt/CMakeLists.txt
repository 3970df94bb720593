add_ts_tool(ts-opt ts-opt.cpp LINK TSCheckFlags TSOpt)
