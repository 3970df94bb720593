add_ts_fuzzer(ts-fuzz-tinyscript TinyscriptFuzzer.cpp LINK TSTinyscript TSTransforms)
add_ts_fuzzer(ts-fuzz-ir IRFuzzer.cpp LINK TSTransforms)
add_ts_fuzzer(ts-fuzz-json JSONFuzzer.cpp LINK TSDriver)
add_ts_fuzzer(ts-fuzz-elf ELFFuzzer.cpp LINK TSBinary)
