add_ts_library(TSEmit
  Structure.cpp
  Syntax.cpp
  Tinyscript.cpp
  LINK TSTinyscript TSTransforms)
