add_ts_library(TSToolSupport Tool.cpp LINK TSSupport)
target_include_directories(TSToolSupport PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_compile_definitions(TSToolSupport PRIVATE TS_VERSION="${PROJECT_VERSION}")

add_ts_library(TSCheckFlags CheckFlags.cpp LINK TSCheck TSToolSupport)
