add_ts_library(TSStress
  Campaign.cpp
  CrossCheck.cpp
  Generator.cpp
  Script.cpp
  Shapes.cpp
  LINK TSCheck)
