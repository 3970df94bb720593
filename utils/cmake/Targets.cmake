# add_ts_library(NAME SOURCE... LINK LAYER...)
function(add_ts_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  add_custom_command(TARGET ${name} POST_BUILD COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
    -P ${PROJECT_SOURCE_DIR}/utils/cmake/CheckLayers.cmake)
  if(name IN_LIST TS_SEPARATE)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  endif()
endfunction()

# add_ts_tool(NAME SOURCE... LINK LAYER...), installed with docs/man/NAME.1.
function(add_ts_tool name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE TSToolSupport ${ARG_LINK})
  install(TARGETS ${name})
  install(FILES ${PROJECT_SOURCE_DIR}/docs/man/${name}.1
    DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

# add_ts_unittest(NAME SOURCE... LINK LAYER...). lit runs every *Tests binary.
function(add_ts_unittest name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${ARG_LINK})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/unittests)
  # Test bodies are long and run once, so optimising them costs more than it saves.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests/bin)
endfunction()

# add_ts_fuzzer(NAME SOURCE... LINK LAYER...). Without TS_FUZZ it is compiled
# but not linked, so that it cannot rot.
function(add_ts_fuzzer name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  if(TS_FUZZ)
    add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${ARG_UNPARSED_ARGUMENTS})
  endif()
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
endfunction()
