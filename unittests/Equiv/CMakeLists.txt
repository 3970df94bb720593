add_ts_unittest(EquivTests MutantTest.cpp WorklistTest.cpp LINK TSEquiv TSStress)
target_include_directories(EquivTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Equiv)
