# script-version: 2.0
"""The whole scene, with its snow, lakes and objects."""
from typing import Any

from paraview import catalyst

from nivis_views import Picture, WinterScene, dataset, downhill_deg

options = catalyst.Options()
options.ExtractsOutputDirectory = "."
picture = Picture("overview")
scene = WinterScene(picture)
picture.look_at(dataset("surface").GetBounds(), downhill_deg() + 35, elevation_deg=32, zoom=0.82)


def catalyst_execute(info: Any) -> None:
    scene.update()
    picture.stamp()
