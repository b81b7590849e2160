# Where things are installed. The program finds its own files from where it is itself, so an
# installation can move. The build tree has them in the same places.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

file(RELATIVE_PATH to_plugin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/lib/nivis)
file(RELATIVE_PATH to_scripts ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/nivis/scripts)
cmake_path(SET built_plugin NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${to_plugin})
cmake_path(SET built_scripts NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${to_scripts})
