# The sources of the calling folder as the library nivis_NAME. The other arguments go to
# target_link_libraries. STATIC is spelt out because FindOpenVDB turns shared libraries on.
function(nivis_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.hpp)
  add_library(nivis_${name} STATIC ${sources})
  set_target_properties(nivis_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(nivis_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(nivis_${name} ${ARGN})
endfunction()

# The *_test.cpp files of the calling folder as the program NAME_tests, and each *_benchmark.cpp
# as a program of its own. The other arguments are the libraries that they link.
function(nivis_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock_main rapidcheck)
  # Tests are not timed, and compile in half the time at this level.
  target_compile_options(${name}_tests PRIVATE -O1)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)

  file(GLOB benchmarks CONFIGURE_DEPENDS *_benchmark.cpp)
  foreach(source ${benchmarks})
    get_filename_component(program ${source} NAME_WE)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE ${ARGN})
  endforeach()
endfunction()
