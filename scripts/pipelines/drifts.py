# script-version: 2.0
"""The drifts, and streamlines of the wind that builds them."""
from typing import Any

import numpy as np
from paraview import catalyst, simple

from nivis_views import (Picture, WinterScene, channel, dataset, downhill_deg, points_m,
                         set_colours, values)

STREAMLINES = 36

options = catalyst.Options()
options.ExtractsOutputDirectory = "."
picture = Picture("drifts")
scene = WinterScene(picture)
bounds = dataset("surface").GetBounds()
picture.look_at(bounds, downhill_deg() - 30, elevation_deg=27, zoom=1.15)
width_m = float(np.hypot(bounds[1] - bounds[0], bounds[3] - bounds[2]))

# The wind is NaN outside the air. The calculator makes that zero, where a streamline stops.
still_in_solids = simple.Calculator(
    Input=channel("volume"), AttributeType="Cell Data", Function="wind_m_s",
    ResultArrayName="wind", ReplaceInvalidResults=1, ResultArrayType="Float")
wind = simple.CellDatatoPointData(
    Input=still_in_solids, ProcessAllArrays=0, CellDataArraytoprocess=["wind"])
seeds = simple.PolyPointSource(Points=list(points_m("surface")[0]))
streamlines = simple.StreamTracerWithCustomSource(
    Input=wind, SeedSource=seeds, Vectors=["POINTS", "wind"], ComputeVorticity=0,
    MaximumStreamlineLength=2 * width_m, registrationName="streamlines")
tubes = simple.Tube(Input=streamlines, Radius=width_m / 1400)
picture.paint(tubes, "wind", "Wind speed (m/s)")


def seeds_across(wind_m_s: Any) -> Any:
    """A row of points that crosses the wind at the scene's middle, just above the ground."""
    ground_m = points_m("ground") + np.outer(values("ground", "snow_depth_m"), [0, 0, 1])
    bearing = np.arctan2(wind_m_s[1], wind_m_s[0])
    row_m = ground_m[:, :2].mean(axis=0) + np.outer(
        np.linspace(-0.4, 0.4, STREAMLINES) * width_m, [-np.sin(bearing), np.cos(bearing)])
    nearest = [np.square(ground_m[:, :2] - point).sum(axis=1).argmin() for point in row_m]
    return ground_m[np.unique(nearest)] + [0, 0, 2.5 * dataset("volume").GetSpacing()[2]]


def catalyst_execute(info: Any) -> None:
    scene.update()
    picture.stamp()
    wind_m_s = values("volume", "wind_m_s")
    in_air_m_s = wind_m_s[np.isfinite(wind_m_s[:, 0])]
    seeds.Points = list(seeds_across(in_air_m_s.mean(axis=0)).flat)
    top_m_s = max(float(np.percentile(np.linalg.norm(in_air_m_s, axis=1), 90)), 0.1)
    set_colours("wind", [(0, (0.3, 0.08, 0.45)), (top_m_s / 2, (0.85, 0.25, 0.25)),
                         (top_m_s, (1, 0.75, 0.2))])
