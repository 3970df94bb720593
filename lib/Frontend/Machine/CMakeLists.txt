add_ts_library(TSMachine
  ARMArithmetic.cpp
  ARMControl.cpp
  ARMFloat.cpp
  ARMLifter.cpp
  ARMMedia.cpp
  ARMMemory.cpp
  Description.cpp
  Disassembler.cpp
  Emitter.cpp
  PPCArithmetic.cpp
  PPCControl.cpp
  PPCFloat.cpp
  PPCLifter.cpp
  PPCMemory.cpp
  LINK TSIR LLVMARMDisassembler LLVMPowerPCDisassembler LLVMPowerPCDesc)
