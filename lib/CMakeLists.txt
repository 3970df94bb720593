# Each layer uses only those before it.
add_subdirectory(Support)
add_subdirectory(SMT)
