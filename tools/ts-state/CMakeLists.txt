add_ts_tool(ts-state ts-state.cpp LINK TSGate)
