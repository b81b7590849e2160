"""Whatever the scene and the weather, a run finishes, stays finite and closes its budgets."""
import json
import math
import random
from datetime import datetime, timedelta

import pytest

from program import read_rows, read_summary, run

MATERIALS = ["soil", "grass", "shrub", "sand", "peat", "rock", "concrete", "asphalt", "wood"]


def log_uniform(draw, least, most):
    return math.exp(draw.uniform(math.log(least), math.log(most)))


def weather(draw, hours):
    def course(least, most):
        """Jumps about, and to the ends of its range as often as between them."""
        return [[hours * n / 3, draw.choice([least, most, *(draw.uniform(least, most),) * 2])]
                for n in range(4)]

    direction = draw.uniform(0, 300)
    return {"air_temperature_C": course(*draw.choice([(-70, 45), (-25, 0), (-3, 3)])),
            "relative_humidity_pct": course(2, 100),
            "wind_speed_m_s": course(0, draw.choice([5, 20, 60])),
            "wind_direction_deg": course(direction, direction + 20),
            "precipitation_mm_h": course(0, draw.choice([0.01, 5, 150])),
            "cloud_cover": course(0, 1)}


def thing(draw, cell_m, width_m):
    """A box, often a sheet or a pole, near enough to the middle to meet the others."""
    box_m = [draw.uniform(0.1, 0.5) * width_m for _ in range(3)]
    for axis in draw.sample(range(3), draw.randrange(3)):
        box_m[axis] = max(0.002, cell_m * log_uniform(draw, 0.005, 0.5))
    entry = {"box_m": box_m, "material": draw.choice(MATERIALS),
             "position_m": [draw.uniform(-0.1, 0.1) * width_m for _ in range(2)],
             "rotation_deg": draw.choice([0, draw.uniform(0, 360)]),
             "base_m": draw.choice([0, 0, -draw.uniform(0, 0.3) * width_m])}
    return entry | draw.choice([{}, {}, {"porosity": 0.5}, {"indoor_temperature_C": 25}])


def scene(draw):
    cell_m = round(log_uniform(draw, 0.1, 30), 2)
    cells = [draw.choice([1, 2, 3, 7, 11, 13, 17]), draw.choice([5, 9, 11, 19])]
    draw.shuffle(cells)
    width_m = min(cells) * cell_m
    terrain = {"shape": draw.choice(["flat", "hill", "valley"]),
               "size_m": [count * cell_m for count in cells], "material": draw.choice(MATERIALS)}
    if terrain["shape"] != "flat":
        terrain["relief_m"] = width_m * log_uniform(draw, 0.05, 1)
    tables = [("[terrain]", terrain), ("[grid]", {"cell_m": cell_m}),
              ("[wind]", {"cell_m": 2 * cell_m, "directions": 8, "reshape_cells": 1}),
              ("[processes]", {"wind": draw.random() < 0.7})]
    if terrain["shape"] == "valley" and min(cells) > 8:
        tables.append(("[[lake]]", {"level_m": 0} | lake_start(draw)))
    return tables + [("[[object]]", {"name": f"thing{n}"} | thing(draw, cell_m, width_m))
                     for n in range(draw.randrange(5))]


def lake_start(draw):
    return draw.choice([{"temperature_C": draw.uniform(0, 25)}, {"temperature_C": 0},
                        {"temperature_C": 0.5, "ice_m": 0.001}])


def scenario(seed):
    draw = random.Random(seed)
    kind = draw.choice(["column", "lake", "scene", "scene", "scene"])
    step_s = draw.choice([7, 600, 3600, 3600, 10800])
    steps = 6 if kind == "scene" else 200
    tables = [("[site]", {"latitude": draw.uniform(-89, 89), "longitude": 0,
                          "elevation_m": draw.uniform(0, 6000)}),
              ("[weather]", weather(draw, steps * step_s / 3600)),
              ("[initial]", {"swe_mm": draw.choice([0, 0.001, 40, 3000]),
                             "soil_temperature_C": draw.uniform(-30, 20)}),
              ("[output]", {"formats": []})]
    if kind == "lake":
        basin = {"area_m2": log_uniform(draw, 10, 1e9), "depth_m": log_uniform(draw, 0.1, 100)}
        tables.append(("[[lake]]", basin | lake_start(draw)))
    if kind == "scene":
        tables += scene(draw)
    start = datetime(2024, 1, 1) + timedelta(hours=draw.randrange(366 * 24))
    end = start + timedelta(seconds=steps * step_s)
    tables.append(("[time]", {"start": f"{start}Z", "end": f"{end}Z", "step": f"{step_s} s"}))
    return "".join(f"{heading}\n" + "".join(f"{key} = {json.dumps(value)}\n"
                                            for key, value in table.items())
                   for heading, table in tables)


@pytest.mark.parametrize("seed", range(100))
def test_budgets_close(tmp_path, seed):
    (tmp_path / "case.toml").write_text(scenario(seed))
    run(tmp_path, "--output", "out", "--threads", "1")
    summary = read_summary(tmp_path / "out")
    assert summary["water_budget_error"] < 1e-7 and summary["energy_budget_error"] < 1e-7
    for row in read_rows(tmp_path / "out" / "series.csv"):
        assert all(math.isfinite(float(row[name])) for name in row if name != "time")
        assert float(row["swe_mm"]) >= 0 and -130 < float(row["surface_temperature_C"]) < 130
