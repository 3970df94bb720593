add_ts_unittest(EquivTests EvidenceTest.cpp MutantTest.cpp StepTest.cpp
  WorklistTest.cpp LINK TSEquiv TSStress)
target_include_directories(EquivTests PRIVATE ${PROJECT_SOURCE_DIR}/lib/Equiv)
