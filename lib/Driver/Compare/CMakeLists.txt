add_ts_library(TSCompare
  Compare.cpp
  Initialisers.cpp
  MemoryExample.cpp
  OutsideCalls.cpp
  ResultTypes.cpp
  SharedPointers.cpp
  SourcePair.cpp
  SourceQuestions.cpp
  Binaries/Comparison.cpp
  Binaries/Doubts.cpp
  Binaries/Executables.cpp
  Binaries/ExportPairs.cpp
  Binaries/Exports.cpp
  Binaries/ExportsHTML.cpp
  Binaries/ExportsText.cpp
  Binaries/Witness.cpp
  LINK TSBinary TSCheck TSEquiv)
