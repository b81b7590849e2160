find_library(WEBP_LIBRARY webp REQUIRED)
find_library(WEBPMUX_LIBRARY webpmux REQUIRED)
nivis_library(render PUBLIC nivis_cover
              PRIVATE GDAL::GDAL Eigen3::Eigen embree ${WEBPMUX_LIBRARY} ${WEBP_LIBRARY})
