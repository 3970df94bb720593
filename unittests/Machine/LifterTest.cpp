//===- LifterTest.cpp - What an emulator cannot check ---------------------===//

#include "Execution.h"
