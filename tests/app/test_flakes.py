"""`nivis flakes`, with its files read by the programs that they are for."""
import json
import pathlib
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

import program

SCRIPTS = pathlib.Path(__file__).parents[2] / "scripts"
SMALL = ("--at", "2025-01-10T02:30+01:00", "--frames", "3", "--parcels", "4000")


def flakes(folder, *options, status=0):
    return program.execute([program.NIVIS, "flakes", "case.toml", *options], folder, status)


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flakes")
    program.write_scenario(folder, program.SCENE)
    flakes(folder, *SMALL, "--fps", "30")
    return folder / "results/case/flakes"


def test_the_summary_gives_the_moment_the_origin_and_a_closed_budget(filmed):
    summary = json.loads((filmed / "flakes.json").read_text())
    assert summary["time"] == "2025-01-10T02:00:00Z"
    for axis in (0, 1):
        low, high = (summary["box"][end][axis] + summary["origin_m"][axis]
                     for end in ("low_m", "high_m"))
        assert low < program.SHED[axis] < high
    budget = summary["budget"]
    assert budget["released_kg"] == pytest.approx(
        budget["landed_kg"] + budget["airborne_kg"] + budget["gone_kg"], rel=1e-14)
    landed_kg = sum(float(row["landed_kg"]) for row in program.read_rows(filmed / "landed.csv"))
    assert landed_kg == pytest.approx(budget["landed_kg"], rel=1e-12)
    flakes_aloft = program.ply_vertices(filmed / "points_0003.ply")["flakes"].sum(dtype=float)
    assert flakes_aloft * summary["flake"]["mass_kg"] == pytest.approx(budget["airborne_kg"])


def test_ids_last_and_points_move_by_their_velocity(filmed):
    first, second = (program.ply_vertices(filmed / f"points_000{n}.ply") for n in (1, 2))
    assert len(first) > 3000
    _, before, after = np.intersect1d(first["id"], second["id"], return_indices=True)
    assert len(before) > 0.95 * len(first)
    first, second = first[before], second[after]
    assert (first["shape"] == second["shape"]).all() and (first["size_m"] == second["size_m"]).all()
    assert np.median(second["vx"]) > 3 and np.median(second["vz"]) < -0.5
    assert np.median(abs(30 * (second["x"] - first["x"]) - second["vx"])) < 1e-3
    assert all((filmed / f"shape_{n:04d}.ply").exists() for n in set(first["shape"]))


def test_the_animations_move(filmed):
    for name, frames in (("preview.webp", 3), ("turntable.webp", 48)):
        with Image.open(filmed / name) as animation:
            assert animation.n_frames == frames
            first = np.array(animation.convert("L"), dtype=float)
            animation.seek(2)
            assert abs(np.array(animation.convert("L")) - first).max() > 30


@pytest.mark.skipif(not shutil.which("pvpython"), reason="needs ParaView")
def test_paraview_reads_the_same_points(filmed, tmp_path):
    (tmp_path / "read.py").write_text(f"""
from paraview import simple, servermanager
series = simple.OpenDataFile({str(filmed / "points.pvd")!r})
points = servermanager.Fetch(series)
arrays = points.GetPointData()
print(len(series.TimestepValues), points.GetNumberOfPoints(), points.GetPoint(7)[2],
      arrays.GetArray("id").GetValue(7), arrays.GetArray("orientation").GetTuple(7)[0])
""")
    result = subprocess.run(["pvpython", tmp_path / "read.py"], capture_output=True, text=True,
                            env={"PATH": "/usr/bin", "OMPI_MCA_ess_singleton_isolated": "1"})
    points = program.ply_vertices(filmed / "points_0001.ply")
    assert [float(word) for word in result.stdout.split()] == pytest.approx(
        [3, len(points), points["z"][7], points["id"][7], points["orient_w"][7]]), result.stderr


@pytest.mark.skipif(not shutil.which("blender"), reason="needs Blender")
def test_blender_puts_each_shape_at_its_point_with_its_turn_and_size(filmed, tmp_path):
    (tmp_path / "list.py").write_text("""
import bpy, numpy
numpy.save("placed.npy", [[*i.matrix_world.to_translation(), i.matrix_world.to_scale().x,
                           *i.matrix_world.to_quaternion()]
                          for i in bpy.context.evaluated_depsgraph_get().object_instances
                          if i.is_instance])
""")
    subprocess.run(
        ["blender", "-b", "--factory-startup", "--python-exit-code", "1",
         "-P", SCRIPTS / "blender_flakes.py", "-P", "list.py", "--", filmed,
         "--width", "64", "--samples", "2", "--enlargement", "10"],
        cwd=tmp_path, check=True, capture_output=True, env={"PATH": "/usr/bin"})
    assert np.array(Image.open(tmp_path / "flakes.png").convert("L")).std() > 10
    points = program.ply_vertices(filmed / "points_0001.ply")
    points = points[np.argsort(points["shape"], kind="stable")]
    placed = np.load(tmp_path / "placed.npy")
    assert placed[:, 0] == pytest.approx(points["x"], abs=1e-3)
    assert placed[:, 3] == pytest.approx(10 * points["size_m"], rel=1e-2)
    turns = np.stack([points["orient_" + part] for part in "wxyz"], axis=1)
    assert abs((placed[:, 4:] * turns).sum(axis=1)).min() > 0.999


def test_a_small_box_stands_beside_the_building_unless_it_is_put_inside(tmp_path):
    program.write_scenario(tmp_path, program.SCENE)
    options = (*SMALL, "--size-m", "2,2,2", "--formats", "PLY")
    assert "no flake" not in flakes(tmp_path, *options).stderr
    assert len(program.ply_vertices(tmp_path / "results/case/flakes/points_0001.ply")) > 1000
    inside = flakes(tmp_path, *options, "--centre-m", "{},{}".format(*program.SHED))
    assert "no flake reaches the box" in inside.stderr


def test_the_box_and_the_camera_rise_with_deep_snow(tmp_path):
    program.write_scenario(tmp_path, program.COLUMN)
    flakes(tmp_path, "--set", "weather.snowfall_mm_h=4", "--at", "2025-01-05T00:00Z",
           "--size-m", "1,1,1", "--frames", "1", "--formats", "ply")
    folder = tmp_path / "results/case/flakes"
    summary = json.loads((folder / "flakes.json").read_text())
    snow_m = summary["box"]["high_m"][2] - 1
    assert snow_m > 1.5
    assert snow_m < summary["view"]["target_m"][2] == pytest.approx(
        summary["view"]["eye_m"][2], abs=0.1)
    points = program.ply_vertices(folder / "points_0001.ply")
    heights_m = points["z"][np.hypot(points["x"], points["y"]) < 0.4]  # the snow's sides are round
    assert len(heights_m) > 300 and heights_m.min() > snow_m - 0.1


def test_a_second_call_replaces_its_own_files_and_no_others(tmp_path):
    program.write_scenario(tmp_path, program.SCENE)
    folder = tmp_path / "out/flakes"
    folder.mkdir(parents=True)
    (folder / "snow.ply").write_text("mine")
    options = (*SMALL[:2], "--parcels", "500", "--formats", "ply", "--output", "out")
    assert "not from nivis" in flakes(tmp_path, *options, status=2).stderr
    (folder / "snow.ply").rename(folder / "my_snow.ply")
    flakes(tmp_path, *options, "--frames", "2", "--threads", "1")
    first = (folder / "points_0001.ply").read_bytes()
    flakes(tmp_path, *options, "--frames", "1", "--threads", "2")
    assert [file.read_bytes() for file in folder.glob("points*")] == [first]
    assert (folder / "my_snow.ply").read_text() == "mine"


@pytest.mark.parametrize("options, words", [
    (("--at", "2025-02-01T00:00Z"), "outside the scenario"),
    (("--at", "01/10/2025"), "two ways"),
    (("--set", "weather.snowfall_mm_h=0"), "no snow falls"),
    (("--set", "weather.snowfall_mm_h=[[0,0],[6,0],[9,2]]", "--at", "2025-01-10T01:00Z"),
     "snows hardest at 2025-01-10T12:00"),
    (("--centre-m", "0,0"), "outside the terrain"),
    (("--size-m", "10,nan,5"), "give a number"),
    (("--band", "3,1,5,270"), "--band needs"),
    (("--band", "1,3,5"), "--band needs"),
    (("--frames", "100000", "--parcels", "2e7"), "GB"),
])
def test_what_cannot_be_filmed_is_refused_before_anything_is_written(tmp_path, options, words):
    program.write_scenario(tmp_path, program.SCENE)
    assert words in flakes(tmp_path, *options, status=2).stderr
    assert not (tmp_path / "results").exists()
