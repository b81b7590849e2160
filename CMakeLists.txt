cmake_minimum_required(VERSION 3.22)
project(nivis VERSION 0.1.0 LANGUAGES C CXX) # FindHDF5 needs C

option(NIVIS_TESTS "Build the tests and benchmarks" ON)
option(NIVIS_VECTOR_CLONES "Compile kernels for SSE2, AVX2 and AVX-512, and choose at run time" ON)
option(NIVIS_MPI "Let sweeps spread over MPI ranks, if MPI is found" ON)
option(NIVIS_SANITIZE "Check memory accesses and undefined behaviour at run time" OFF)
option(NIVIS_WARNINGS_AS_ERRORS "Stop at a compiler warning" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/layout.cmake)
include(cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(weather)
set(solver_folders grid scene column wind drift radiation heat lake cover flakes simulation)
foreach(folder ${solver_folders})
  add_subdirectory(solver/${folder})
endforeach()
foreach(folder readers scenario render writers report catalyst sweep)
  add_subdirectory(io/${folder})
endforeach()
add_subdirectory(app)

include(cmake/install.cmake)
include(cmake/debian.cmake)

if(NIVIS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
