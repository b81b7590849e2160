"""The lee drift on the centre line, for two fence heights and two cell sizes."""
import numpy as np
from matplotlib.figure import Figure
from osgeo import gdal

from bench import Bench, Figures, set_options

UPWIND, DOWNWIND, WIDTH = 30, 50, 30  # in fence heights
START_DEPTH_M = 0.1
DRIFT_EDGE = 0.05  # of the fence's height


def measure(bench: Bench) -> Figures:
    figures: Figures = {}
    figure = Figure(figsize=(11, 4), layout="constrained")
    axes = figure.subplots()
    for height_m, days in ((2, 16), (3, 30)):
        for cells in (2, 3):
            case = f"height_{height_m}_m.cells_{cells}"
            settings = (f"time.end=2025-01-{1 + days}T00:00:00Z",
                        f"terrain.size_m=[{(UPWIND + DOWNWIND) * height_m}, {WIDTH * height_m}]",
                        f"grid.cell_m={height_m / cells}",
                        f"wind.cell_m={height_m / cells}",
                        f"object.fence.box_m=[0.1, {200 * height_m}, {height_m}]",
                        f"object.fence.position_m=[{(UPWIND - DOWNWIND) / 2 * height_m}, 0]")
            results = bench.output / case
            bench.program("nivis", "run", bench.scenario(), "--output", results, "--overwrite",
                          *set_options(settings))
            last = gdal.Open(str(max(results.glob("raster/snow_depth_*.tif")))).ReadAsArray()
            depth = (last[len(last) // 2] - START_DEPTH_M) / height_m
            along = (np.arange(len(depth)) + 0.5) / cells - UPWIND
            axes.plot(along, depth, label=f"{height_m} m fence, {cells} cells high")

            lee = depth[along > 0]
            end = int(np.argmax(np.append(lee, 0) < DRIFT_EDGE))
            figures |= {f"{case}.length": float(end / cells),
                        f"{case}.depth": float(lee.max()),
                        f"{case}.section": float(lee[:end].sum() / cells)}
    axes.set(xlabel="distance from the fence, in its heights", ylabel="depth, in its heights")
    axes.legend()
    bench.save(figure)
    return figures
