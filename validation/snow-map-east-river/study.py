"""Correlation with the measured depths above 3600 m, where there is no forest."""
import numpy as np
from matplotlib.figure import Figure
from osgeo import gdal

from bench import Bench, Figures, set_options

TREE_LINE_M = 3600
CASES: dict[str, list[str]] = {"ridges": [],
                               "without_drift": ["processes.drift=false"],
                               "without_avalanches": ["processes.avalanches=false"]}


def measure(bench: Bench) -> Figures:
    ground_m, measured_m = (gdal.Open(str(bench.data(name))).ReadAsArray()
                            for name in ("terrain.asc", "snow_depth_2023-04-01.asc"))
    scored = (ground_m > TREE_LINE_M) & (measured_m >= 0)
    figures: Figures = {}
    maps = {"measured": measured_m}
    for case, settings in CASES.items():
        results = bench.output / case
        bench.program("nivis", "run", bench.scenario(), "--output", results, "--overwrite",
                      *set_options(settings))
        depth_m = gdal.Open(str(max(results.glob("raster/snow_depth_*.tif")))).ReadAsArray()
        # One gauge cannot tell how much fell up there.
        maps[case] = depth_m * measured_m[scored].mean() / depth_m[scored].mean()
        figures[f"{case}.r"] = float(np.corrcoef(depth_m[scored], measured_m[scored])[0, 1])

    figure = Figure(figsize=(13, 10), layout="constrained")
    for axes, (name, depth_m) in zip(figure.subplots(2, 2).flat, maps.items()):
        image = axes.imshow(depth_m, vmin=0, vmax=5, cmap="Blues")
        axes.set(title=name, xticks=[], yticks=[])
    figure.colorbar(image, label="snow depth, m")
    bench.save(figure)
    return figures
