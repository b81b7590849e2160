cmake_minimum_required(VERSION 3.22)
project(nivis_examples LANGUAGES C CXX)

find_package(nivis 0.1 REQUIRED COMPONENTS scenario)

add_executable(snow_on_a_slope snow_on_a_slope.cpp)
target_link_libraries(snow_on_a_slope PRIVATE nivis::simulation)

add_executable(step_scenario step_scenario.cpp)
target_link_libraries(step_scenario PRIVATE nivis::scenario)
