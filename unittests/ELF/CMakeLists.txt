add_ts_unittest(ELFTests ImageTest.cpp LINK TSELF)
