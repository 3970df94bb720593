add_subdirectory(common)
add_subdirectory(ts-opt)
add_subdirectory(ts-run)
add_subdirectory(ts-verify)
