// The frames of a run, in each format that the scenario asks for.
#pragma once
#include <future>
#include <optional>

#include "app/run_pictures.hpp"
#include "io/scenario/scenario.hpp"
#include "io/writers/fields_file.hpp"
#include "io/writers/run_folder.hpp"
#include "solver/cover/cover.hpp"

namespace nivis::app {

bool wants_format(const io::Scenario& scenario, std::string_view format);

// The fields that the scenario's formats hold. Throws InputError.
simulation::Selection selection_for(const io::Scenario& scenario, const scene::Layout& layout);

class FrameWriter {
 public:
  // Throws InputError for a field that does not exist. Touches no file yet.
  FrameWriter(const io::Scenario& scenario, const scene::Scene& scene, const io::RunFolder& folder);

  // Takes a frame now and, given a second thread, writes it while the run goes on.
  void write(const simulation::Simulation& simulation);
  // Until the last frame is on disk. Throws if writing it failed.
  void wait();

  // Writes fields.h5, fields.xmf2 and the seasons' rasters.
  void join(const simulation::Seasons& seasons);
  // And the thermal view and the animation.
  void write_preview();

  // Only after wait().
  void archive(Archive& archive);
  [[nodiscard]] const std::vector<Time>& times() const { return times_; }

  [[nodiscard]] const simulation::Selection& selection() const { return selection_; }
  [[nodiscard]] const simulation::Frame& latest() const { return latest_; }

 private:
  [[nodiscard]] bool stores_fields() const;
  void write_files(const simulation::Frame& frame);
  void write_meshes(const simulation::Frame& frame, const cover::Meshes& meshes, int number);
  void write_rasters(const simulation::Frame& frame, int number) const;
  const cover::Cover& cover();

  const io::Scenario& scenario_;
  const scene::Scene& scene_;
  const io::RunFolder& folder_;
  simulation::Selection selection_;
  simulation::Selection maps_alone_;  // for the report, where there is no fields.h5
  io::FieldsLayout layout_;
  std::optional<cover::Cover> cover_;

  simulation::Frame latest_;
  std::vector<Time> times_;
  Pictures pictures_;
  std::future<void> writing_;  // last, so that it ends before what it uses
};

}  // namespace nivis::app
