// The state of a run as meshes and arrays, in memory that the plug-in reads in place.
#pragma once
#include "io/catalyst/contents.hpp"
#include "io/catalyst/descriptor.hpp"
#include "solver/simulation/frame.hpp"

namespace nivis::io::catalyst {

class Publication {
 public:
  // Lays out every field of the scene, and fills in what never changes.
  Publication(const scene::Scene& scene, std::optional<double> voxel_m);
  Publication(const Publication&) = delete;
  ~Publication();

  // Takes the volumes from `latest` if it has the present ones.
  void update(const simulation::Simulation& simulation, const simulation::Frame& latest,
              std::int64_t number, Time start);

  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  template <class Value>
  Stretch<Value> reserve(std::size_t count);
  void declare_surfaces();
  void declare_volume();
  void declare_objects();
  void place_sites();
  void place_objects();
  void update_surfaces(const simulation::Simulation& simulation);
  void update_volume(const std::vector<Field<float>>& bands);

  [[nodiscard]] const Channel& channel(std::string_view name) const;
  [[nodiscard]] std::span<float> values(std::string_view channel_name, std::string_view name) const;
  [[nodiscard]] std::span<float> values(const simulation::VolumeField& field) const;

  const scene::Scene& scene_;
  simulation::Selection selection_;
  Contents contents_;
  std::size_t bytes_ = sizeof(Contents);
  Descriptor descriptor_;
  std::byte* memory_ = nullptr;
};

}  // namespace nivis::io::catalyst
