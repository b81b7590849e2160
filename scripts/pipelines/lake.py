# script-version: 2.0
"""The scene cut open from west to east at a lake's deepest place, in colours of temperature."""
from typing import Any

import numpy as np
from paraview import catalyst, simple
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
from vtkmodules.vtkCommonDataModel import vtkStructuredGrid

from nivis_views import (Picture, WinterScene, between, channel, dataset, points_m, set_colours,
                         values)

options = catalyst.Options()
options.ExtractsOutputDirectory = "."
depth_m = values("ground", "water_depth_m")
if not depth_m.any():
    raise SystemExit('the "lake" pipeline needs a [[lake]]. Try "overview" or "drifts".')

ground_m = points_m("ground")
deepest_m = ground_m[depth_m == depth_m.max()]
_, cut_y_m, level_m = deepest_m[len(deepest_m) // 2]
wet_x_m = ground_m[(depth_m > 0) & (ground_m[:, 1] == cut_y_m), 0]
voxel_m = dataset("volume").GetSpacing()[0]
west_m, east_m = wet_x_m.min() - voxel_m, wet_x_m.max() + voxel_m

picture = Picture("lake")
# Lakes are far wider than deep.
picture.height_scale = max(1, round((east_m - west_m) / depth_m.max() / 5))
picture.look_at([west_m, east_m, cut_y_m, cut_y_m, level_m - depth_m.max(), level_m],
                bearing_deg=180, elevation_deg=20, zoom=0.75)

behind_cut = simple.Clip(Input=channel("ground"), Invert=0)
simple.SetProperties(behind_cut.ClipType, Origin=[0, cut_y_m, 0], Normal=[0, 1, 0])
scene = WinterScene(picture, behind_cut)

cut = simple.Slice(Input=channel("volume"), Triangulatetheslice=0)
simple.SetProperties(cut.SliceType, Origin=[0, cut_y_m - 1e-3 * voxel_m, 0], Normal=[0, 1, 0])
matter = between(cut, "material", 1, np.inf, on="CELLS")
section = simple.Calculator(
    Input=matter, AttributeType="Cell Data", Function="temperature_K - 273.15",
    ResultArrayName="temperature_C", registrationName="section")
picture.unlit(picture.paint(section, "temperature_C", "Temperature (°C)", on="CELLS"))
# Water is densest at 4 degrees, and lies there under the ice.
set_colours("temperature_C", [
    (-8, (0.25, 0.15, 0.55)), (-2, (0.3, 0.55, 0.85)), (0, (1, 1, 1)),
    (2, (0.98, 0.85, 0.45)), (4, (0.92, 0.5, 0.2)), (8, (0.55, 0.1, 0.1))])
water = between(cut, "material", 2, 3, on="CELLS")
outline = simple.FeatureEdges(Input=simple.ExtractSurface(Input=water), FeatureEdges=0)
picture.show(outline, (0, 0, 0)).LineWidth = 1.5

# Ice is mostly thinner than a voxel, so it is drawn to its own thickness in front of them.
on_cut = (ground_m[:, 1] == cut_y_m).nonzero()[0]
ice = simple.TrivialProducer(registrationName="ice")


def update_ice() -> None:
    top_m = ground_m[on_cut] - [0, 0.1 * voxel_m, 0]
    top_m[:, 2] = level_m
    bottom_m = top_m - np.outer(values("ground", "ice_thickness_m")[on_cut], [0, 0, 1])
    band = vtkStructuredGrid()
    band.SetDimensions(len(on_cut), 2, 1)
    WrapDataObject(band).Points = np.vstack([top_m, bottom_m])
    ice.GetClientSideObject().SetOutput(band)
    ice.MarkModified(ice)


update_ice()
picture.unlit(picture.show(ice, (0.2, 0.75, 0.95)))


def catalyst_execute(info: Any) -> None:
    scene.update()
    update_ice()
    ice_m = values("ground", "ice_thickness_m")[depth_m > 0].mean()
    picture.stamp(f"Ice (turquoise) {ice_m:.2f} m\nHeights x {picture.height_scale:g}")
