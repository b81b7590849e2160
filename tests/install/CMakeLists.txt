add_test(NAME install COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
                              ${CMAKE_CURRENT_SOURCE_DIR}/test_install.py)
set_tests_properties(install PROPERTIES TIMEOUT 600 ENVIRONMENT
                     "NIVIS_BUILD=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};CXX=${CMAKE_CXX_COMPILER}")

# Compiled here as well, so that warnings and the style check reach them.
file(GLOB examples ${PROJECT_SOURCE_DIR}/examples/library/*.cpp)
add_library(library_examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(library_examples PRIVATE nivis_scenario)
