# Debian packages by CPack: nivis, nivis-catalyst (apart, since ParaView is large) and nivis-dev.
# dpkg-shlibdeps finds the libraries that each needs, and the lists here add what is not linked.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The nivis maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulator of snow, wind and lake ice on terrain and 3D scenes")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME nivis)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, with its example scenarios, pipelines and manual.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "nivis-catalyst, openmpi-bin")

set(CPACK_DEBIAN_CATALYST_DESCRIPTION "Runs ParaView Catalyst pipelines during a simulation.")
set(CPACK_DEBIAN_CATALYST_PACKAGE_DEPENDS
    "nivis (= ${PROJECT_VERSION}), python3-paraview, xvfb, libgl1-mesa-dri")

set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers, static libraries and the CMake package of the solver.")
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
string(JOIN ", " CPACK_DEBIAN_DEV_PACKAGE_DEPENDS
       libtbb-dev libeigen3-dev libembree-dev libosd-dev libfmt-dev libgdal-dev libassimp-dev
       libcsv-dev libudunits2-dev libtomlplusplus-dev libhowardhinnant-date-dev)

include(CPack)
