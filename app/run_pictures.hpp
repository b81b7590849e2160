// The rendered pictures of a run: the preview, its thermal view, and the animation.
#pragma once
#include "core/archive.hpp"
#include "io/render/preview.hpp"
#include "io/scenario/scenario.hpp"
#include "io/writers/run_folder.hpp"
#include "solver/simulation/frame.hpp"

namespace nivis::app {

cover::Meshes meshes_of(const cover::Cover& cover, const simulation::SiteValues& sites);

class Pictures {
 public:
  Pictures(const io::Scenario& scenario, const scene::Scene& scene, const io::RunFolder& folder);

  // Keeps the frame for the preview, if it is the most telling so far.
  void consider(const simulation::Frame& frame);
  void write_previews(const cover::Cover& cover) const;

  void write_animation_frame(const cover::Surface& bare_scene, const cover::Meshes& meshes,
                             Time time, int number) const;
  void join_animation(int frames) const;

  void archive(Archive& archive);

 private:
  [[nodiscard]] io::PreviewSetting setting() const;
  [[nodiscard]] std::filesystem::path animation_frame(int number) const;

  const io::Scenario& scenario_;
  const scene::Scene& scene_;
  const io::RunFolder& folder_;
  simulation::Frame chosen_;  // without its volumes
  double merit_ = -1;
};

}  // namespace nivis::app
