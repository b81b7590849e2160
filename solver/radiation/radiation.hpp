// The light and heat that fall on each surface, per true area:
//   shortwave = lit share * beam * cos(incidence) + sky view * diffuse + (1 - sky view) * reflected
//   longwave  = sky view * sky longwave + (1 - sky view) * emitted
// where reflected and emitted are means over the surfaces in view (Marechal et al. 2010). The sky
// is equally bright all over, and geometry is that of the bare scene.
#pragma once
#include <span>

#include "solver/radiation/params.hpp"
#include "solver/radiation/shade.hpp"
#include "solver/radiation/views.hpp"

namespace nivis::radiation {

struct Inputs {
  Vec3 to_sun;  // y is true north
  float direct_normal_W_m2;
  float diffuse_W_m2;
  // One value a surface.
  std::span<const float> sky_longwave_W_m2;
  std::span<const float> temperature_K;
  std::span<const float> albedo;
  std::span<const float> emissivity;
};

// Holds a reference to the scene. Keeps no history, so it has nothing to save.
class Radiation {
 public:
  // Views and shadows go through `memo`, which must be this scene's alone.
  Radiation(const scene::Scene& scene, const Params& params, const Memo& memo = {});

  void step(const Inputs& inputs, double step_s);

  [[nodiscard]] std::span<const float> shortwave_W_m2() const { return shortwave_W_m2_; }
  [[nodiscard]] std::span<const float> longwave_W_m2() const { return longwave_W_m2_; }
  [[nodiscard]] std::span<const float> sky_view() const { return views_.sky_view; }

 private:
  struct Glow {
    float shortwave_W_m2;
    float longwave_W_m2;
  };

  void light_from_above(const Inputs& inputs, double step_s);
  void find_glow(const Inputs& inputs);
  void add_surroundings();

  const scene::Scene& scene_;
  Params params_;
  LazyRays rays_;
  Shade shade_;
  Views views_;
  bool all_sky_;  // as on level ground
  Field<float> lit_share_;
  Field<Glow> glow_;  // leaving each surface, and last the ground beyond the scene
  Field<float> shortwave_W_m2_;
  Field<float> longwave_W_m2_;
};

}  // namespace nivis::radiation
