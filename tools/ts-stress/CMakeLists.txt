add_ts_tool(ts-stress ts-stress.cpp LINK TSStress)
