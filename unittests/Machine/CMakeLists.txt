find_library(UNICORN_LIBRARY unicorn REQUIRED)
add_ts_unittest(MachineTests
  Emulator.cpp
  EmulatorTest.cpp
  Evaluator.cpp
  LifterTest.cpp
  LINK TSMachine ${UNICORN_LIBRARY})
