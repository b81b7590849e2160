file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(nivis ${sources})
target_compile_definitions(nivis PRIVATE NIVIS_VERSION="${PROJECT_VERSION}")
target_compile_options(nivis PRIVATE -O1) # no physics here, and CLI11 is slow to optimise
target_link_libraries(nivis PRIVATE nivis_scenario nivis_writers nivis_report nivis_render nivis_catalyst
                                    nivis_sweep CLI11::CLI11 nlohmann_json::nlohmann_json
                                    tomlplusplus::tomlplusplus)

set_source_files_properties(sweep_tickets.cpp PROPERTIES
                            COMPILE_DEFINITIONS NIVIS_MPI_FROM_PROGRAM="${to_plugin}/nivis-mpi")
if(NIVIS_MPI)
  add_subdirectory(mpi)
endif()
