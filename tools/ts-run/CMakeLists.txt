add_ts_tool(ts-run ts-run.cpp LINK TSCheckFlags TSGate)
