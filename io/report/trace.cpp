#include "io/report/trace.hpp"

#include <algorithm>

#include "solver/simulation/series.hpp"

namespace nivis::io {
namespace {

constexpr std::int64_t most_rows = 2048;
constexpr int profile_depths = 32;

}  // namespace

Trace::Trace(const simulation::Simulation& simulation, std::vector<std::string> series_names)
    : simulation_(simulation), names_(std::move(series_names)) {
  names_.insert(names_.end(), {"air_temperature_C", "wind_speed_m_s", "snowfall_mm_h",
                               "rainfall_mm_h", "shortwave_W_m2", "longwave_W_m2"});
  const Field<float>& water_m = simulation.scene().layout.water_depth_m;
  deepest_site_ = static_cast<Index>(std::ranges::max_element(water_m) - water_m.begin());
  for (int n = 0; n < profile_depths && water_m[deepest_site_] > 0; ++n) {
    depths_m_.push_back((n + 0.5) / profile_depths * water_m[deepest_site_]);
  }
}

void Trace::add_step(std::span<const float> series_row) {
  if (steps_ == most_rows * steps_per_row_) halve();
  if (steps_ % steps_per_row_ == 0) {
    sums_.resize(sums_.size() + width());
    // Water changes slowly, and is dear to sample, so once a row is enough.
    profile_C_.clear();
    for (const double depth_m : depths_m_) {
      profile_C_.push_back(temperature_C(simulation_, deepest_site_, depth_m));
    }
  }
  const weather::Conditions& weather = simulation_.conditions();
  double* sum = &sums_[sums_.size() - width()];
  for (const float value : series_row) *sum++ += value;
  *sum++ += weather.air.temperature_K - melting_point_K;
  *sum++ += weather.wind_speed_m_s;
  *sum++ += weather.air.snowfall_kg_m2s * seconds_per_hour;
  *sum++ += weather.air.rainfall_kg_m2s * seconds_per_hour;
  *sum++ += weather.sunlight.direct_normal_W_m2 * weather.sunlight.to_sun.z +
            weather.sunlight.diffuse_W_m2;
  *sum++ += weather.air.longwave_W_m2;
  for (const double value : profile_C_) *sum++ += value;
  *sum += static_cast<double>(simulation_.time().time_since_epoch().count());
  ++steps_;
}

void Trace::halve() {
  const std::size_t columns = width();
  for (std::size_t n = 0; n < sums_.size() / 2; ++n) {
    const std::size_t first = n + n / columns * columns;
    sums_[n] = sums_[first] + sums_[first + columns];
  }
  sums_.resize(sums_.size() / 2);
  steps_per_row_ *= 2;
}

std::vector<double> Trace::column(std::size_t index) const {
  std::vector<double> means;
  for (std::int64_t row = 0; row * steps_per_row_ < steps_; ++row) {
    const std::int64_t steps = std::min(steps_per_row_, steps_ - row * steps_per_row_);
    means.push_back(sums_[row * width() + index] / static_cast<double>(steps));
  }
  return means;
}

void Trace::archive(Archive& archive) {
  archive.keep("trace/sums", sums_);
  archive.keep("trace/profile_C", profile_C_);
  archive.keep("trace/steps_per_row", steps_per_row_);
  archive.keep("trace/steps", steps_);
}

}  // namespace nivis::io
