# The page, its script and the plotting library are built in, so a report needs no network.
find_file(NIVIS_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
file(READ ${NIVIS_CHART_JS} chart_js)
file(READ page.js page_js)
file(READ sweep.js sweep_js)
file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"nivis(@page@)nivis\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html page.js sweep.js)

nivis_library(report PUBLIC nivis_writers PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(nivis_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(nivis_report PRIVATE -O1)
