add_ts_tool(ts-tnum ts-tnum.cpp LINK TSTnum)
