"""Input that has misled other programs, followed through to the results."""
import json
import math
import subprocess

import pytest

from program import NIVIS, read_rows, read_summary, run

OUTPUT = '[output]\nformats = ["hdf5"]\n'
CALM = "[processes]\nwind = false\ndrift = false\n"
SITE = "[site]\nlatitude = 47\nlongitude = 0\n"
SNOWFALL = """
[time]
start = 2025-01-10T00:00:00Z
end = 2025-01-10T04:00:00Z
[weather]
air_temperature_C = -8
wind_speed_m_s = 0
snowfall_mm_h = 2
cloud_cover = 1
"""
BOX_FACES = [(1, 3, 4, 2), (5, 6, 8, 7), (1, 2, 6, 5), (3, 7, 8, 4), (1, 5, 7, 3), (2, 4, 8, 6)]


def probe(name, x, y, more=""):
    return f'[[probe]]\nname = "{name}"\nposition_m = [{x}, {y}]\n{more}\n'


def series_of(folder, scenario):
    (folder / "case.toml").write_text(scenario)
    run(folder, "--threads", "1", "--output", "out")
    rows = read_rows(folder / "out" / "series.csv")
    return {key: [float(row[key] or "nan") for row in rows] for key in rows[0] if key != "time"}


def box(low, high, inward=False):
    corners = [(x, y, z) for z in (low[2], high[2]) for y in (low[1], high[1])
               for x in (low[0], high[0])]
    faces = [[corner - 9 for corner in face[::-1 if inward else 1]] for face in BOX_FACES]
    return "".join(f"{tag} {' '.join(map(str, row))}\n"
                   for tag, rows in (("v", corners), ("f", faces)) for row in rows)


def mesh_scene(cell_m, more=""):
    return (f'{SITE}{SNOWFALL}{CALM}{OUTPUT}[terrain]\nshape = "flat"\nsize_m = [8, 8]\n'
            f'[grid]\ncell_m = {cell_m}\n[[object]]\nfile = "mesh.obj"\n{more}\n')


@pytest.mark.parametrize("latitude, sunny, shady",
                         [(47, "south", "north"), (-47, "north", "south")])
def test_a_hills_sides_warm_as_the_sun_comes_round(tmp_path, latitude, sunny, shady):
    sides = {"east": (25, 0), "west": (-25, 0), "north": (0, 25), "south": (0, -25)}
    series = series_of(tmp_path, f"""
        [site]
        latitude = {latitude}
        longitude = 0
        [time]
        start = 2025-03-21T00:00:00Z
        end = 2025-03-21T20:00:00Z
        step = "30 min"
        [terrain]
        shape = "hill"
        relief_m = 50
        [grid]
        cell_m = 10
        [initial]
        swe_mm = 100
        [weather]
        air_temperature_C = -25
        cloud_cover = 0
        {CALM}{OUTPUT}""" + "".join(probe(name, *at) for name, at in sides.items()))
    warmth = {name: series[f"{name}.surface_temperature_C"][10:] for name in sides}
    peak_h = {name: 5.25 + values.index(max(values)) / 2 for name, values in warmth.items()}
    assert peak_h["east"] < 12 < peak_h["west"]
    assert max(warmth[sunny]) > max(warmth[shady]) + 2


def test_the_wind_is_turned_to_a_grid_whose_north_is_not_true(tmp_path):
    # On this polar grid, true north at 15 W lies 30 degrees left of the grid's.
    (tmp_path / "dem.asc").write_text(
        "ncols 8\nnrows 8\nxllcorner 999960\nyllcorner -1732091\ncellsize 10\n" + "5 " * 64)
    (tmp_path / "points.csv").write_text("x_m,y_m,height_m\n1000000,-1732051,10\n")
    (tmp_path / "case.toml").write_text('[terrain]\nfile = "dem.asc"\ncrs = "EPSG:3413"\n'
                                        "[weather]\nwind_direction_deg = 180\nwind_speed_m_s = 5\n")
    subprocess.run([NIVIS, "wind", "case.toml", "--probes", "points.csv", "--output", "out"],
                   cwd=tmp_path, check=True, capture_output=True)
    [wind] = read_rows(tmp_path / "out" / "probes.csv")
    assert [float(wind["u_m_s"]), float(wind["v_m_s"])] == pytest.approx([-2.5, 4.33], abs=0.1)


def test_snow_lands_on_a_slab_with_y_up_and_inward_faces(tmp_path):
    (tmp_path / "mesh.obj").write_text(box((-3, 1, -3), (3, 1.2, 3), inward=True))
    series = series_of(tmp_path, mesh_scene(0.5, 'up = "y"') + probe("top", 0.1, 0.1)
                       + probe("below", 0.1, 0.1, "z_m = 0"))
    assert series["top.swe_mm"][-1] == pytest.approx(8, rel=0.05)
    assert series["below.swe_mm"][-1] < 0.1


@pytest.mark.parametrize("cell_m", [1, 0.125])
def test_a_sheet_with_a_small_hole_holds_snow_at_any_cell_size(tmp_path, cell_m):
    corners = "".join(f"v {x * half} {y * half} 1\n" for half in (3, 0.02)
                      for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    (tmp_path / "mesh.obj").write_text(corners + "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n")
    series = series_of(tmp_path, mesh_scene(cell_m) + probe("top", 0.05, 0.05)
                       + probe("below", 0.05, 0.05, "z_m = 0"))
    assert series["top.swe_mm"][-1] == pytest.approx(8, rel=0.05)
    assert series["below.swe_mm"][-1] < 0.1


def test_a_shell_inside_another_stays_a_cavity(tmp_path):
    outer = box((-3, -3, 0), (3, 3, 4))
    (tmp_path / "mesh.obj").write_text(outer + box((-2, -2, 1), (2, 2, 3), inward=True))
    series = series_of(tmp_path, mesh_scene(1) + probe("floor", 0.5, 0.5, "z_m = 1.5")
                       + probe("roof", 0.5, 0.5))
    assert series["floor.swe_mm"][-1] == 0 < series["roof.swe_mm"][-1]
    assert read_summary(tmp_path / "out")["sites"] >= 64 + 16


def test_three_metres_of_snow_bury_the_sensors_and_no_flux_runs_away(tmp_path):
    series = series_of(tmp_path, SITE + OUTPUT + SNOWFALL.replace("speed_m_s = 0", "speed_m_s = 9")
                       + "wind_height_m = 2\ntemperature_height_m = 2\n[initial]\nswe_mm = 1200\n")
    assert series["snow_depth_m"][0] > 3
    assert series["swe_mm"][-1] == pytest.approx(1208, abs=2)
    assert all(-12 < value < 0 for value in series["surface_temperature_C"])


def test_a_lake_starts_in_midwinter_and_goes_through_two_thaws(tmp_path):
    air = [[day * 24, round(-1 - 17 * math.cos(day * 2 * math.pi / 365) + 5 * (day % 2), 1)]
           for day in range(0, 600, 5)]
    series = series_of(tmp_path, f"""
        [site]
        latitude = 62
        longitude = 0
        [time]
        start = 2024-01-20T00:00:00Z
        end = 2025-08-01T00:00:00Z
        step = "1 d"
        [[lake]]
        area_m2 = 10000
        depth_m = 4
        ice_m = 0.8
        temperature_C = 2
        [initial]
        swe_mm = 50
        [weather]
        air_temperature_C = {air}
        precipitation_mm_h = 0.08
        {OUTPUT}""")
    ice_m = series["ice_thickness_m"]
    assert ice_m[0] == pytest.approx(0.8, abs=0.02)
    assert series["swe_mm"][0] == pytest.approx(52, abs=2)
    assert ice_m[200] == 0 and ice_m[400] > 0.3 and ice_m[-1] == 0


def test_a_snow_mesh_that_reaches_the_edge_is_closed(tmp_path):
    series_of(tmp_path, SITE + SNOWFALL + CALM + '[output]\nformats = ["mesh"]\nevery = "4 h"\n'
              '[initial]\nswe_mm = 100\n[terrain]\nshape = "hill"\n[grid]\ncell_m = 15\n')
    mesh = sorted((tmp_path / "out" / "mesh").glob("snow_*.ply"))[-1]
    found = json.loads(subprocess.check_output([NIVIS, "inspect", mesh, "--json"]))
    assert found["watertight"]
    assert found["size_m"][:2] == pytest.approx([150, 150], rel=0.11)


def test_a_scenario_writes_only_into_its_output_folder(tmp_path):
    folder = tmp_path / "a" / "b" / "c"
    folder.mkdir(parents=True)
    (folder / "dem.asc").write_text(
        "ncols 4\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 2\nNODATA_value -1\n-1" + " 5" * 15)
    (folder / "seen.csv").write_text("date,swe_mm\n2025-01-10,4\n")
    name = "../../../escaped"
    scenario = (f'{SITE}{SNOWFALL}elevation_m = 5\n{CALM}[terrain]\nfile = "dem.asc"\n'
                f'[[object]]\nname = "{name}"\nbox_m = [4, 4, 1]\n{probe(name, 1, 1)}'
                f'[[observations]]\nname = "{name}"\nfile = "dem.asc"\n'
                'time = 2025-01-10T04:00:00Z\n'
                f'[[observations]]\nname = "{tmp_path}/absolute"\nfile = "seen.csv"\n'
                '[preview]\nwidth_px = 32\nheight_px = 18\n[output]\nevery = "4 h"\n')
    (folder / "case.toml").write_text(scenario)

    def outside():
        return {file: file.read_bytes() for file in tmp_path.rglob("*")
                if file.is_file() and folder / "out" not in file.parents}

    before = outside()
    series_of(folder, scenario)
    assert outside() == before
