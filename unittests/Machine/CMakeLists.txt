find_library(UNICORN_LIBRARY unicorn REQUIRED)
add_ts_unittest(MachineTests
  ARMEmulator.cpp
  Emulator.cpp
  EmulatorTest.cpp
  Evaluator.cpp
  LifterTest.cpp
  PowerPCEmulator.cpp
  LINK TSMachine ${UNICORN_LIBRARY})
