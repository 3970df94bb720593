add_ts_tool(ts-lift ts-lift.cpp LINK TSBinary TSCRequest)
