// Files by themselves, outside any scenario. What they do not say is given as overrides.
#pragma once
#include "io/readers/mesh_reader.hpp"
#include "io/readers/raster.hpp"
#include "io/readers/weather_record.hpp"

namespace nivis::io {

// These throw InputError.
WeatherRecord load_weather(const std::vector<std::filesystem::path>& files,
                           const std::vector<std::string>& overrides);
Raster load_raster(const std::filesystem::path& file, const std::vector<std::string>& overrides);
MeshFile load_mesh(const std::filesystem::path& file, const std::vector<std::string>& overrides);

// Longitude and latitude of the raster's centre, from its coordinate system or else from [site].
std::array<std::optional<double>, 2> place_of(const Raster& raster,
                                              const std::vector<std::string>& overrides);

}  // namespace nivis::io
