find_package(GTest REQUIRED)

add_subdirectory(Support)
add_subdirectory(SMT)
add_subdirectory(Trace)
add_subdirectory(Tnum)
