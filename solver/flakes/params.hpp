#pragma once
#include <optional>

#include "core/param.hpp"

namespace nivis::flakes {

struct Params {
  std::optional<double> cloud_temperature_C;
  std::optional<double> supersaturation;
  double formation_time_s = 1200;
  double size_spread = 0.35;
  double flutter = 0.25;
  int seed = 1;

  void visit(auto&& each) {
    each(cloud_temperature_C,
         Param("cloud_temperature_C", "degC", {-60, -1},
               "Temperature at which crystals grow; unset, that of the air, and -1 at most", ""));
    each(supersaturation,
         Param("supersaturation", "", {0.001, 0.6},
               "Vapour pressure in the cloud over that of ice, less 1; unset, the cloud is "
               "saturated over water",
               ""));
    each(formation_time_s,
         Param("formation_time_s", "s", {10, 3600}, "Time for which a crystal grows",
               "Takahashi et al. (1991) measured growth from vapour for 12 to 30 minutes"));
    each(size_spread,
         Param("size_spread", "", {0, 0.6},
               "Standard deviation of the logarithm of the size of flakes, in `nivis flakes`",
               "Chosen by eye"));
    each(flutter, Param("flutter", "", {0, 1},
                        "Greatest sideways speed of a flake's sway over its fall speed, in "
                        "`nivis flakes`",
                        "Chosen by eye"));
    each(seed, Param("seed", "", {0, 1e9}, "Another seed gives other flakes and shapes", ""));
  }
};

}  // namespace nivis::flakes
