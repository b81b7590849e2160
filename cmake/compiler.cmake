if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# psabi only notes that aligned arguments were passed differently before GCC 4.6.
add_compile_options(-Wall -Wextra -Wshadow -Wfloat-conversion -Wno-psabi)
if(NIVIS_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# The first three let loops with sqrt and selects vectorise. Without the last, fused
# multiply-adds would make results depend on the processor.
add_compile_options(-fopenmp-simd -fno-math-errno -fno-trapping-math -ffp-contract=off)
if(NIVIS_SANITIZE)
  set(sanitizers -fsanitize=address,undefined)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS) # an index past a span may still hit live memory
  add_link_options(${sanitizers})
elseif(NIVIS_VECTOR_CLONES)
  add_compile_definitions(NIVIS_VECTOR_CLONES)
endif()
