#include "io/readers/weather_netcdf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <ranges>

#include "core/constants.hpp"
#include "core/error.hpp"
#include "core/humidity.hpp"

#include "io/readers/gdal.hpp"
#include "io/readers/text.hpp"
#include "io/readers/units.hpp"

namespace nivis::io {
namespace {

using enum weather::Quantity;
using Array = std::shared_ptr<GDALMDArray>;
using Names = std::vector<std::string>;

constexpr std::size_t most_values = 20'000'000;

// CF standard names, and the short names of ERA5 and CMIP.
const std::map<weather::Quantity, Names> variable_names{
    {air_temperature, {"t2m", "tas", "air_temperature"}},
    {lowest_temperature, {"tasmin"}},
    {highest_temperature, {"tasmax"}},
    {relative_humidity, {"hurs", "relative_humidity"}},
    {dew_point, {"d2m", "dew_point_temperature"}},
    {wind_speed, {"si10", "sfcWind", "wind_speed"}},
    {wind_direction, {"wind_from_direction"}},
    {precipitation,
     {"tp", "mtpr", "avg_tprate", "pr", "precipitation_flux", "precipitation_amount",
      "lwe_precipitation_rate", "lwe_thickness_of_precipitation_amount"}},
    {rainfall, {"rainfall_flux", "rainfall_amount"}},
    {snowfall, {"sf", "prsn", "snowfall_flux", "snowfall_amount"}},
    {cloud_cover, {"tcc", "clt", "cloud_area_fraction"}},
    {shortwave,
     {"ssrd", "msdwswrf", "avg_sdswrf", "rsds", "surface_downwelling_shortwave_flux_in_air"}},
    {longwave,
     {"strd", "msdwlwrf", "avg_sdlwrf", "rlds", "surface_downwelling_longwave_flux_in_air"}},
    {pressure, {"sp", "ps", "surface_air_pressure", "air_pressure"}}};

std::string attribute(const Array& array, const std::string& name) {
  const auto found = array->GetAttribute(name);
  const char* text = found ? found->ReadAsString() : nullptr;
  return text == nullptr ? "" : text;
}

// One place's values over time. Coordinates are found by their units, since providers rename them.
class PointReader {
 public:
  explicit PointReader(std::string file) : file_(std::move(file)), dataset_(open_netcdf(file_)) {
    const auto root = dataset_->GetRootGroup();
    const std::array<const char*, 2> with_scalars{"SHOW_ZERO_DIM=YES", nullptr};
    for (const std::string& name : root->GetMDArrayNames(with_scalars.data())) {
      if (Array array = root->OpenMDArray(name)) arrays_.push_back(std::move(array));
    }
  }

  [[nodiscard]] Array find(const Names& names) const {
    for (const std::string& name : names) {
      for (const Array& array : arrays_) {
        if (array->GetName() == name || attribute(array, "standard_name") == name) return array;
      }
    }
    return nullptr;
  }

  void read_times(const WeatherOptions& options, WeatherRecord& record);
  void choose_cell(const WeatherOptions& options, WeatherRecord& record);
  [[nodiscard]] std::vector<double> at_cell(const Array& array) const;

 private:
  [[nodiscard]] Array coordinate(std::string_view unit_part,
                                 const std::string& standard_name) const;
  [[nodiscard]] std::vector<double> read(const Array& array, const std::vector<GUInt64>& start,
                                         const std::vector<std::size_t>& count) const;
  [[nodiscard]] std::vector<double> whole(const Array& array) const;
  std::vector<double> stamps_of(const Array& axis, WeatherRecord& record) const;
  void fix_indices(const Array& array, std::size_t flat_index);
  [[noreturn]] void fail(const std::string& problem) const {
    throw InputError(file_ + ": " + problem);
  }

  std::string file_;
  Dataset dataset_;
  std::vector<Array> arrays_;
  std::string time_dimension_;
  std::map<std::string, GUInt64> cell_;  // the index along each dimension of space
};

Array PointReader::coordinate(std::string_view unit_part, const std::string& standard_name) const {
  Array best;
  for (const Array& array : arrays_) {
    const bool fits = array->GetUnit().find(unit_part) != std::string::npos ||
                      attribute(array, "standard_name") == standard_name;
    const bool is_bounds =
        array->GetName().ends_with("bnds") || array->GetName().ends_with("bounds");
    if (fits && !is_bounds &&
        (!best || array->GetTotalElementsCount() > best->GetTotalElementsCount()))
      best = array;
  }
  return best;
}

std::vector<double> PointReader::read(const Array& array, const std::vector<GUInt64>& start,
                                      const std::vector<std::size_t>& count) const {
  const double size = std::accumulate(count.begin(), count.end(), 1.0, std::multiplies());
  if (size > most_values)
    fail(fmt::format("{} is over the limit of {} values. Cut out a part.", array->GetName(),
                     most_values));
  std::vector<double> values(static_cast<std::size_t>(size));
  if (!array->Read(start.data(), count.data(), nullptr, nullptr,
                   GDALExtendedDataType::Create(GDT_Float64), values.data())) {
    fail(fmt::format("{} cannot be read. Fetch the file again.", array->GetName()));
  }
  bool has_fill = false;
  const double fill = array->GetNoDataValueAsDouble(&has_fill);
  const double scale = array->GetScale();
  const double offset = array->GetOffset();
  for (double& value : values) {
    value = has_fill && value == fill ? std::numeric_limits<double>::quiet_NaN()
                                      : value * scale + offset;
  }
  return values;
}

std::vector<double> PointReader::whole(const Array& array) const {
  std::vector<std::size_t> count;
  for (const auto& dimension : array->GetDimensions()) count.push_back(dimension->GetSize());
  return read(array, std::vector<GUInt64>(count.size()), count);
}

std::vector<double> PointReader::at_cell(const Array& array) const {
  std::vector<GUInt64> start;
  std::vector<std::size_t> count;
  std::optional<std::size_t> versions;
  for (const auto& dimension : array->GetDimensions()) {
    const std::string& name = dimension->GetName();
    if (name == "expver" && dimension->GetSize() == 2) {
      versions = start.size();
    } else if (name != time_dimension_ && !cell_.contains(name) && dimension->GetSize() > 1) {
      fail(fmt::format("{} has {} values along {}. Cut out the one that is meant.",
                       array->GetName(), dimension->GetSize(), name));
    }
    start.push_back(cell_.contains(name) && name != time_dimension_ ? cell_.at(name) : 0);
    count.push_back(name == time_dimension_ ? dimension->GetSize() : 1);
  }
  std::vector<double> values = read(array, start, count);
  if (!versions) return values;
  // ERA5 holds its last months as a second, preliminary version.
  start[*versions] = 1;
  std::ranges::transform(
      values, read(array, start, count), values.begin(),
      [](double final, double early) { return std::isnan(final) ? early : final; });
  return values;
}

// CF's bounds tell the interval of each value, wherever in it the time lies.
std::vector<double> PointReader::stamps_of(const Array& axis, WeatherRecord& record) const {
  std::vector<double> stamps = whole(axis);
  const std::string name = attribute(axis, "bounds");
  const Array array = name.empty() ? nullptr : find({name});
  const std::vector<double> bounds = array ? whole(array) : std::vector<double>();
  if (stamps.empty() || bounds.size() != 2 * stamps.size()) return stamps;
  record.stamp = stamps[0] == bounds[0] ? Stamp::start : Stamp::end;
  for (std::size_t row = 0; row < stamps.size(); ++row)
    stamps[row] = bounds[2 * row + (record.stamp == Stamp::end ? 1 : 0)];
  return stamps;
}

void PointReader::read_times(const WeatherOptions& options, WeatherRecord& record) {
  const Array axis = coordinate(" since ", "time");
  if (!axis || axis->GetDimensionCount() != 1)
    fail("there is no axis of time with units like \"hours since ...\". Add one.");
  time_dimension_ = axis->GetDimensions()[0]->GetName();
  const std::string calendar = lower_case(attribute(axis, "calendar"));
  if (!calendar.empty() && calendar != "standard" && !calendar.ends_with("gregorian")) {
    fail(fmt::format("its calendar is {}. Convert it to the standard one.", calendar));
  }
  const std::string& unit = axis->GetUnit();
  const std::size_t since = std::min(unit.find(" since "), unit.size());
  const auto step = parse_duration("1 " + unit.substr(0, since));
  const auto epoch = parse_time(unit.substr(std::min(since + 7, unit.size())));
  if (!step || !epoch)
    fail(fmt::format(
        "the unit of time, \"{}\", is not understood. Write it like \"hours since 1900-01-01\".",
        unit));
  record.zone = epoch->offset ? TimeZone(*epoch->offset) : options.time.zone.value_or(TimeZone());
  const Time zero = record.zone->to_utc(
      epoch->local(DateOrder::day_first).value_or(std::chrono::local_seconds()));
  for (const double value : stamps_of(axis, record)) {
    const double seconds = value * static_cast<double>(step->count());
    if (!std::isfinite(seconds) || std::abs(seconds) > 3e10)
      fail("a time is missing or impossible. Fetch the file again.");
    record.times.push_back(zero + Duration(std::llround(seconds)));
    record.lines.push_back(record.times.size());
  }
  record.rows_in_file = record.times.size();
}

void PointReader::fix_indices(const Array& array, std::size_t flat_index) {
  for (const auto& dimension : std::views::reverse(array->GetDimensions())) {
    cell_[dimension->GetName()] = flat_index % dimension->GetSize();
    flat_index /= dimension->GetSize();
  }
}

void PointReader::choose_cell(const WeatherOptions& options, WeatherRecord& record) {
  const Array north = coordinate("_north", "latitude");
  const Array east = coordinate("_east", "longitude");
  if (!north || !east || north->GetTotalElementsCount() * east->GetTotalElementsCount() == 0)
    return;
  const std::vector<double> latitudes = whole(north);
  const std::vector<double> longitudes = whole(east);
  const auto is_finite = [](double degrees) { return std::isfinite(degrees); };
  if (!std::ranges::all_of(latitudes, is_finite) || !std::ranges::all_of(longitudes, is_finite))
    fail("a latitude or longitude is missing. Fetch the file again.");
  const auto [south_deg, north_deg] = std::ranges::minmax(latitudes);
  const auto [west_deg, east_deg] = std::ranges::minmax(longitudes);
  const std::string extent =
      fmt::format("latitudes {:.6g} to {:.6g} and longitudes {:.6g} to {:.6g}", south_deg,
                  north_deg, west_deg, east_deg);
  const bool one_cell = latitudes.size() * longitudes.size() == 1;
  if (!one_cell && !options.longitude_latitude_deg) {
    fail(fmt::format(
        "this is a grid, over {}. Pick the place: add latitude and longitude under [site].",
        extent));
  }
  const auto [longitude, latitude] =
      options.longitude_latitude_deg.value_or(std::array{west_deg, south_deg});
  const auto north_of = [&, at = latitude](std::size_t j) { return latitudes[j] - at; };
  const auto east_of = [&, at = longitude](std::size_t i) {
    return std::remainder(longitudes[i] - at, 360);
  };
  const auto least = [](std::size_t count, const auto& distance) {
    return std::ranges::min(std::views::iota(std::size_t{0}, count), {}, distance);
  };
  std::size_t j = least(latitudes.size(), [&](std::size_t n) { return std::abs(north_of(n)); });
  std::size_t i = least(longitudes.size(), [&](std::size_t n) { return std::abs(east_of(n)); });
  // Stations and rotated grids give both coordinates for every point.
  const double shrink = std::cos(radians_per_degree * latitude);
  if (north->GetDimensionCount() > 0 && east->GetDimensionCount() > 0 &&
      latitudes.size() == longitudes.size() &&
      north->GetDimensions()[0]->GetName() == east->GetDimensions()[0]->GetName()) {
    i = j = least(latitudes.size(),
                  [&](std::size_t n) { return std::hypot(north_of(n), shrink * east_of(n)); });
  }
  const double reach_deg =
      std::max(0.3, latitudes.size() > 1 ? std::abs(latitudes[1] - latitudes[0]) : 0);
  if (!one_cell && std::hypot(north_of(j), shrink * east_of(i)) > reach_deg) {
    fail(
        fmt::format("the grid covers {}, but the site is at latitude {:.6g}, longitude {:.6g}. "
                    "Fetch weather for the site.",
                    extent, latitude, longitude));
  }
  fix_indices(north, j);
  fix_indices(east, i);
  record.latitude_deg = latitudes[j];
  record.longitude_deg = std::remainder(longitudes[i], 360);
}

WeatherColumn read_column(const PointReader& reader, const Array& array,
                          const std::string& given_unit, std::string_view our_unit,
                          const WeatherRecord& record) {
  const std::string& unit = given_unit.empty() ? array->GetUnit() : given_unit;
  const auto conversion = conversion_between(unit, our_unit);
  const std::vector<double> values = reader.at_cell(array);
  if (!conversion || values.size() != record.times.size()) {
    throw InputError(
        fmt::format("{}: {} (in \"{}\") is not a series over time in a unit like {}. Name "
                    "the variable and its unit under [weather.columns].",
                    record.file, array->GetName(), unit, our_unit));
  }
  WeatherColumn column{array->GetName(), {}, conversion->is_amount};
  const Names reanalysis_amounts{"tp", "sf", "ssrd", "strd"};
  if (std::ranges::count(reanalysis_amounts, column.name) > 0) column.sum = Sum::reanalysis;
  for (const double value : values)
    column.values.push_back(static_cast<float>(
        std::clamp(value * conversion->scale + conversion->offset, -1e30, 1e30)));
  return column;
}

void wind_from_components(const PointReader& reader, WeatherRecord& record) {
  const Array east = reader.find({"u10", "uas", "eastward_wind"});
  const Array north = reader.find({"v10", "vas", "northward_wind"});
  if (!east || !north) return;
  WeatherColumn speed = read_column(reader, east, "", "m/s", record);
  WeatherColumn direction = read_column(reader, north, "", "m/s", record);
  turn_into_speed_and_direction(speed, direction);
  if (!record.has(wind_speed)) record.columns[wind_speed] = speed;
  if (!record.has(wind_direction)) record.columns[wind_direction] = direction;
}

void humidity_from_specific(const PointReader& reader, WeatherRecord& record) {
  const Array specific = reader.find({"huss", "specific_humidity"});
  if (!specific || record.has(relative_humidity) || !record.has(pressure) ||
      !record.has(air_temperature))
    return;
  WeatherColumn humidity = read_column(reader, specific, "", "1", record);
  for (std::size_t row = 0; row < record.times.size(); ++row) {
    const float q = humidity.values[row];
    const float vapour_Pa = q * record.columns[pressure].values[row] / (0.622F + 0.378F * q);
    const auto air_K =
        static_cast<float>(melting_point_K + record.columns[air_temperature].values[row]);
    humidity.values[row] =
        std::isnan(air_K) ? air_K
                          : std::min(100 * vapour_Pa / saturation_over_water_Pa(air_K), 100.0F);
  }
  record.columns[relative_humidity] = humidity;
}

// ERA5 calls its geopotential z, which in other files is a height above the ground.
void read_elevation(const PointReader& reader, WeatherRecord& record) {
  const Array height = reader.find({"orog", "surface_altitude", "altitude"});
  const Array ground = height ? height : reader.find({"surface_geopotential", "geopotential", "z"});
  const auto conversion =
      ground ? conversion_between(ground->GetUnit(), height ? "m" : "m2/s2") : std::nullopt;
  if (!conversion) return;
  const std::vector<double> values = reader.at_cell(ground);
  if (!values.empty() && !std::isnan(values[0]))
    record.elevation_m = values[0] * conversion->scale / (height ? 1 : gravity_m_s2);
}

}  // namespace

void read_netcdf(const WeatherOptions& options, WeatherRecord& record) {
  record.format = "NetCDF";
  PointReader reader(record.file);
  reader.read_times(options, record);
  reader.choose_cell(options, record);
  for (const auto& [quantity, names] : variable_names) {
    const auto& named = options.columns[quantity];
    const Array array = reader.find(named ? Names{named->name} : names);
    if (!array) continue;
    WeatherColumn& column = record.columns[quantity];
    column = read_column(reader, array, named ? named->unit : "", info(quantity).unit, record);
    if (named && named->sum) column.sum = named->sum;
  }
  wind_from_components(reader, record);
  humidity_from_specific(reader, record);
  read_elevation(reader, record);
}

}  // namespace nivis::io
