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
set(CPACK_PACKAGE_CONTACT "The ts maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Proves that a script keeps to its steps, reads only defined variables and
leaks no secret, or shows a run that does not.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# ts-cc reads Clang's and the system's headers, and Z3 is loaded on first use.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-19-dev, libc6-dev, libz3-4")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cvc5, graphviz, z3")
include(CPack)
