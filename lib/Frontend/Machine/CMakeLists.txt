add_ts_library(TSMachine
  Disassembler.cpp
  Emitter.cpp
  Targets.cpp
  ARM/Arithmetic.cpp
  ARM/Control.cpp
  ARM/Description.cpp
  ARM/Float.cpp
  ARM/Lifter.cpp
  ARM/Media.cpp
  ARM/Memory.cpp
  PowerPC/Arithmetic.cpp
  PowerPC/Control.cpp
  PowerPC/Description.cpp
  PowerPC/Float.cpp
  PowerPC/Lifter.cpp
  PowerPC/Memory.cpp
  LINK TSIR LLVMARMDisassembler LLVMPowerPCDisassembler LLVMPowerPCDesc)
