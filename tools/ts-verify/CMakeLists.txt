add_ts_tool(ts-verify ts-verify.cpp LINK TSCheckFlags TSServe)
