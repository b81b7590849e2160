# The program with its examples and manual, and the CMake package. The Catalyst and MPI programs
# install themselves, where they are built.
set(data_dir ${CMAKE_INSTALL_DATADIR}/nivis)
install(TARGETS nivis)
install(DIRECTORY configs examples DESTINATION ${data_dir})
install(DIRECTORY scripts/ DESTINATION ${data_dir}/scripts USE_SOURCE_PERMISSIONS
        FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE TYPE DOC)

# The libraries of these folders as nivis::NAME, with their headers.
function(nivis_export export)
  foreach(folder ${ARGN})
    cmake_path(GET folder FILENAME name)
    cmake_path(GET folder PARENT_PATH parent)
    set_target_properties(nivis_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS nivis_${name} EXPORT ${export} ARCHIVE COMPONENT dev
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/nivis)
    install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/nivis/${parent} COMPONENT dev
            FILES_MATCHING PATTERN *.hpp)
  endforeach()
  install(EXPORT ${export} NAMESPACE nivis:: DESTINATION ${package_dir} COMPONENT dev)
endfunction()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/nivis)
list(TRANSFORM solver_folders PREPEND solver/ OUTPUT_VARIABLE solver_paths)
nivis_export(nivis-solver core weather ${solver_paths})
nivis_export(nivis-scenario io/readers io/scenario)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(nivis-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/nivis-config.cmake ${PROJECT_BINARY_DIR}/nivis-config-version.cmake
        DESTINATION ${package_dir} COMPONENT dev)
