add_subdirectory(Tinyscript)
add_subdirectory(CFamily)
add_subdirectory(C)
add_subdirectory(SimpleC)
