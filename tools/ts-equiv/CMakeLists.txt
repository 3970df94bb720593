add_ts_tool(ts-equiv ts-equiv.cpp LINK TSCompare LLVMLineEditor)
