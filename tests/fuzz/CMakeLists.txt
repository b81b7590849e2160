# Always compiled, so that it keeps up with the readers. Only tests/fuzz/run links it.
add_library(input_harness OBJECT input_fuzzer.cpp made_files.cpp)
target_link_libraries(input_harness PUBLIC nivis_scenario GDAL::GDAL)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(input_fuzzer)
  target_link_libraries(input_fuzzer PRIVATE input_harness -fsanitize=fuzzer)
endif()
