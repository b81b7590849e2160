nivis_library(sweep PUBLIC nivis_scenario nivis_report
              PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)
target_compile_options(nivis_sweep PRIVATE -O1) # nothing here is hot, and it compiles sooner
