configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(Unit/lit.site.cfg.py.in Unit/lit.site.cfg.py @ONLY)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/lit
  CONTENT "#!/bin/sh\nexec '${Python3_EXECUTABLE}' '${LLVM_INSTALL_PREFIX}/build/utils/lit/lit.py' \"$@\"\n"
  FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
