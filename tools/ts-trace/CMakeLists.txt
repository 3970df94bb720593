add_ts_tool(ts-trace ts-trace.cpp LINK TSTrace)
