"""Small scenarios, and running nivis on them."""
import csv
import json
import os
import re
import resource
import signal
import subprocess
import time

import numpy as np
from osgeo import gdal

NIVIS = os.environ["NIVIS"]
PLY_TYPES = {"float": "<f4", "double": "<f8", "int": "<i4"}

# Sixteen by twelve cells of 2 m. The ground rises to the east and faster to the north, so that no
# flip or swap of axes goes unseen.
WEST, SOUTH, CELL, NX, NY = 780000, 189000, 2, 16, 12
SHED = (780021, 189007)  # the centre of a cell
POND = (780007, 189017)

SCENE = f"""
[time]
start = 2025-01-10T00:00:00Z
end = 2025-01-10T12:00:00Z
[terrain]
file = "ground.asc"
crs = "EPSG:21781"
[grid]
cell_m = {CELL}
[[object]]
name = "shed"
box_m = [6, 6, 4]
position_m = {list(SHED)}
[[lake]]
name = "pond"
position_m = {list(POND)}
level_m = 2000
temperature_C = 0.1
ice_m = 0.2
[weather]
elevation_m = 2000
air_temperature_C = -8
wind_speed_m_s = 5
wind_direction_deg = 270
snowfall_mm_h = 3
cloud_cover = 1
[[probe]]
name = "=1+1"
position_m = {list(SHED)}
[[probe]]
name = "</script>"
position_m = {list(POND)}
depths_m = [1]
[output]
every = "3 h"
[preview]
width_px = 64
height_px = 36
"""

COLUMN = """
[site]
latitude = 60
longitude = 0
[time]
start = 2025-01-01T00:00:00Z
end = 2025-01-21T00:00:00Z
[weather]
air_temperature_C = [[0, -8], [120, -8], [121, 12]]
snowfall_mm_h = [[0, 0.5], [96, 0.5], [97, 0]]
cloud_cover = 1
wind_speed_m_s = 4
[[probe]]
name = "mast"
depths_m = [0.2]
"""


def ground_m(i, j):
    in_pond = abs(i - 3) <= 1 and abs(j - 8) <= 1
    return 1997 if in_pond else 2000.5 + 0.05 * i + 0.1 * j


def write_grid(file, value_at):
    rows = [" ".join(str(value_at(i, j)) for i in range(NX)) for j in reversed(range(NY))]
    header = f"ncols {NX}\nnrows {NY}\nxllcorner {WEST}\nyllcorner {SOUTH}\ncellsize {CELL}\n"
    file.write_text(header + "\n".join(rows) + "\n")


def write_scenario(folder, text):
    write_grid(folder / "ground.asc", ground_m)
    (folder / "case.toml").write_text(text)


def command(*options):
    return [NIVIS, "run", "case.toml", *options]


def execute(words, folder, status=0, **settings):
    result = subprocess.run(words, cwd=folder, capture_output=True, text=True, **settings)
    assert result.returncode == status, result.stderr
    return result


def run(folder, *options, **settings):
    return execute(command(*options), folder, **settings)


def start_until_written(words, folder, file):
    """The process, once it has made this file."""
    process = subprocess.Popen(words, cwd=folder, stderr=subprocess.PIPE, text=True)
    while not (folder / file).exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)
    return process


def limit_files():
    """As a `preexec_fn`: a write past 20 kB fails, as on a full disk."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


def read_rows(file):
    with open(file, newline="") as stream:
        return list(csv.DictReader(stream))


def read_summary(results):
    return json.loads((results / "summary.json").read_text())


def raster_value(file, x, y):
    raster = gdal.Open(str(file))
    column, row = gdal.ApplyGeoTransform(gdal.InvGeoTransform(raster.GetGeoTransform()), x, y)
    return raster.ReadAsArray()[int(row), int(column)]


def ply_vertices(file):
    header, body = file.read_bytes().split(b"end_header\n", 1)
    count, properties = re.search(r"element vertex (\d+)\n((?:property.*\n)+)",
                                  header.decode()).groups()
    types = [(name, PLY_TYPES[kind]) for _, kind, name in map(str.split, properties.splitlines())]
    return np.frombuffer(body, types, int(count))


def top_near(vertices, x, y):
    near = np.maximum(abs(vertices["x"] - x), abs(vertices["y"] - y)) <= CELL / 2
    return vertices["z"][near].max()


def contents(results):
    """Every file, but for timings, the state's padding and the random ids of VDB files."""
    uuid = re.compile(rb"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
    timed = {"summary.json", "report.html", "checkpoint.h5"}
    files = {str(file.relative_to(results)): uuid.sub(b"", file.read_bytes())
             for file in results.rglob("*") if file.is_file() and file.name not in timed}
    summary = read_summary(results)
    return {**files, "budgets": (summary["water_budget_error"], summary["energy_budget_error"])}


def assert_same(results, others):
    one, other = contents(results), contents(others)
    assert [name for name in sorted({*one, *other}) if one.get(name) != other.get(name)] == []
