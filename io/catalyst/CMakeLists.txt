file(MAKE_DIRECTORY ${built_scripts})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/pipelines ${built_scripts}/pipelines SYMBOLIC)

nivis_library(catalyst PUBLIC nivis_scenario PRIVATE nivis_writers)
target_compile_definitions(nivis_catalyst PRIVATE NIVIS_PLUGIN_FROM_PROGRAM="${to_plugin}/nivis-catalyst"
                                                  NIVIS_PIPELINES_FROM_PROGRAM="${to_scripts}/pipelines")

# find_package(ParaView) fails on Debian for packages that it does not depend on, so the libraries
# are found by name. Every build looks again, and picks up a ParaView installed since the last.
set(NIVIS_PARAVIEW_PREFIX /usr CACHE PATH "Where ParaView is installed, with its headers")
file(GLOB headers CONFIGURE_DEPENDS
     ${NIVIS_PARAVIEW_PREFIX}/include/paraview-*/vtkCPPythonScriptV2Helper.h)
if(NOT headers)
  message(STATUS "No ParaView headers in ${NIVIS_PARAVIEW_PREFIX}: building without Catalyst")
  return()
endif()
list(GET headers -1 header)
cmake_path(GET header PARENT_PATH paraview_headers)
string(REGEX MATCH "[0-9.]+$" paraview_version ${paraview_headers})

add_executable(nivis-catalyst plugin/main.cpp plugin/datasets.cpp plugin/display.cpp
                              plugin/pipeline.cpp child.cpp)
set_target_properties(nivis-catalyst PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${built_plugin}
                                                INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(nivis-catalyst PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(nivis-catalyst SYSTEM PRIVATE ${paraview_headers})
target_compile_options(nivis-catalyst PRIVATE -O1)
foreach(name PVCatalyst PVPythonCatalyst PythonInterpreter RemotingServerManager CommonCore
             CommonDataModel sys)
  find_library(PARAVIEW_${name} vtk${name}-pv${paraview_version}
               HINTS ${NIVIS_PARAVIEW_PREFIX}/lib REQUIRED)
  target_link_libraries(nivis-catalyst PRIVATE ${PARAVIEW_${name}})
endforeach()
# ParaView's libraries leave it to the program to bring Python.
set(Python3_ROOT_DIR ${NIVIS_PARAVIEW_PREFIX})
find_package(Python3 REQUIRED COMPONENTS Development.Embed)
target_link_libraries(nivis-catalyst PRIVATE -Wl,--no-as-needed Python3::Python)
add_dependencies(nivis_catalyst nivis-catalyst)
install(TARGETS nivis-catalyst DESTINATION lib/nivis COMPONENT catalyst)
