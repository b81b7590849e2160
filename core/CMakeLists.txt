nivis_library(core PUBLIC fmt::fmt)

# A program that links the installed libraries may supply their inline functions, so it must compile
# them alike.
target_compile_features(nivis_core INTERFACE cxx_std_20)
target_compile_options(nivis_core INTERFACE $<INSTALL_INTERFACE:-ffp-contract=off>)
target_link_options(nivis_core INTERFACE ${sanitizers})
