include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ts)
install(EXPORT tsTargets NAMESPACE ts:: FILE tsConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(tsConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/tsConfigVersion.cmake DESTINATION ${package_dir})
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN man EXCLUDE)
install(DIRECTORY utils/vim utils/vscode DESTINATION ${CMAKE_INSTALL_DATADIR}/ts)
install(PROGRAMS utils/update-test-checks DESTINATION ${CMAKE_INSTALL_DATADIR}/ts)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ts-toolchain)
execute_process(COMMAND git log -1 "--format=%an <%ae>" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  OUTPUT_VARIABLE last_author OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT last_author)
  set(last_author "The ts maintainers")
endif()
set(CPACK_PACKAGE_CONTACT ${last_author} CACHE STRING "Who answers for the package")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Proves that a script keeps to its steps and its rights and leaks no secret, or
shows a run that does not. The same engines verify C, and compare a program
with its patch. Sister tools prove BPF's tristate operators, and check logs
against sequence diagrams.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# ts-cc reads Clang's and the system's headers, and Z3 is loaded on first use.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-19-dev, libc6-dev, libz3-4")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cvc5, graphviz, python3, z3")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianFiles.cmake)
include(CPack)
