add_ts_unittest(DomainsTests RangeTest.cpp LINK TSDomains)
