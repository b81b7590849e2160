"""Real ParaView pipelines inside a run, on a machine with no display."""
import filecmp
import json
import os
import pathlib
import shutil
import signal
import subprocess

import numpy as np
import pyopenvdb
import pytest
import xarray
from osgeo import gdal

from program import (CELL, NIVIS, NX, NY, POND, SCENE, SHED, command, raster_value, read_rows,
                     read_summary, run, write_scenario)

SCRIPTS = pathlib.Path(__file__).parent / "paraview"
HEADLESS = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
START = """
from paraview import catalyst, simple
options = catalyst.Options()
surface = simple.TrivialProducer(registrationName="surface")
"""


def run_pipeline(folder, pipeline, *options, status=0):
    return run(folder, "--set", f"output.catalyst={pipeline}", *options, status=status,
               env=HEADLESS, timeout=300)


def write_case(folder, script=""):
    # Snow stays on the roof, and the voxels' box has three different sides.
    scene = SCENE.replace("speed_m_s = 5", "speed_m_s = 2").replace("[6, 6, 4]", "[6, 6, 12]")
    write_scenario(folder, scene)
    (folder / "script.py").write_text(script)
    return folder


def assert_same_results(one, other):
    names = ["series.csv", "fields.h5", "loads.csv", "raster/swe_0004.tif", "mesh/snow_0004.ply"]
    assert filecmp.cmpfiles(one, other, names, shallow=False)[0] == names


def assert_shows_a_scene(png):
    pixels = gdal.Open(str(png)).ReadAsArray()[:3, :-80]  # above the legends
    assert (pixels != pixels[:, :1, :1]).any(axis=0).mean() > 0.1
    assert len(np.unique(np.tensordot([65536, 256, 1], pixels, 1))) > 50


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = write_case(tmp_path_factory.mktemp("plain"))
    run(folder)
    return folder / "results" / "case"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = write_case(tmp_path_factory.mktemp("watched"))
    run_pipeline(folder, SCRIPTS / "record.py")
    return folder / "results" / "case"


@pytest.fixture(scope="module")
def fields(results):
    return xarray.load_dataset(results / "fields.h5", engine="netcdf4")


@pytest.fixture(scope="module")
def snow_mesh_m(results):
    """The vertices of the last snow mesh, as ParaView reads them: in float, so to 0.03 m."""
    (results.parent / "read_mesh.py").write_text("""
import numpy
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
mesh = servermanager.Fetch(simple.OpenDataFile("case/mesh/snow_0004.ply"))
assert mesh.GetNumberOfPolys() > mesh.GetNumberOfPoints()
numpy.save("mesh.npy", vtk_to_numpy(mesh.GetPoints().GetData()))
""")
    subprocess.run(["pvpython", "read_mesh.py"], cwd=results.parent, env=HEADLESS, check=True)
    return np.load(results.parent / "mesh.npy").astype(float)


@pytest.fixture(scope="module", params=["catalyst", "xdmf"])
def seen(request, results):
    """What ParaView saw of each frame: in the run, or afterwards in fields.xmf2."""
    if request.param == "xdmf":
        (results / "xdmf").mkdir()
        subprocess.run(["pvpython", SCRIPTS / "record.py", results / "fields.xmf2"],
                       cwd=results / "xdmf", env=HEADLESS, check=True)
    return [dict(np.load(file)) for file in sorted((results / request.param).glob("*.npz"))]


def test_paraview_sees_the_values_of_fields_h5(seen, fields):
    assert [frame["hours"] for frame in seen] == [3, 6, 9, 12]
    names = [name for name, variable in fields.items()
             if "time" in variable.dims and "site" not in variable.dims]
    assert {"snow_depth_m", "load_kPa", "ice_thickness_m", "material", "u_m_s"} < set(names)
    for number, frame in enumerate(seen):
        stored = fields.isel(time=number)
        for name in names:
            np.testing.assert_array_equal(frame[name], stored[name].values.ravel(), name)
        wind_m_s = [stored[name].values.ravel() for name in ("u_m_s", "v_m_s", "w_m_s")]
        np.testing.assert_array_equal(frame["wind_m_s"].T, wind_m_s)


def test_the_fullest_voxel_is_at_one_place_in_paraview_hdf5_and_vdb(seen, fields, results):
    snow = fields.snow_volume_fraction[-1]
    assert len(set(snow.shape)) == 3 and (snow == snow.max()).sum() == 1
    marked = snow[snow.argmax(...)]
    place_m = (marked.voxel_x.item(), marked.voxel_y.item(), marked.voxel_z.item())
    assert len(seen[-1]["centres_m"]) == snow.size
    assert tuple(seen[-1]["centres_m"][seen[-1]["snow_volume_fraction"].argmax()]) == place_m
    grid = pyopenvdb.read(str(results / "vdb" / "frame_0004.vdb"), "snow")
    fullest = max((voxel.value, voxel.min) for voxel in grid.citerOnValues())
    assert grid.transform.indexToWorld(fullest[1]) == pytest.approx(place_m, abs=1e-6)


def test_the_sheds_middle_is_at_one_place_in_every_format(seen, fields, results, snow_mesh_m):
    depth_m = np.float32(read_rows(results / "series.csv")[-1]["'=1+1.snow_depth_m"])
    (site,) = (seen[-1]["snow_depth_m"] == depth_m).nonzero()[0]  # its depth marks it
    x_m, y_m, z_m = seen[-1]["points_m"][site]
    assert (x_m, y_m) == SHED
    stored = fields.isel(time=-1).sel(x=x_m, y=y_m)
    assert (stored.snow_depth_m, stored.surface_z_m) == (depth_m, z_m)
    assert raster_value(results / "raster" / "snow_depth_0004.tif", x_m, y_m) == depth_m
    cap_m = snow_mesh_m[snow_mesh_m[:, 2] > z_m]  # nothing else is as high as the roof
    assert (cap_m.min(axis=0) + cap_m.max(axis=0))[:2] / 2 == pytest.approx(SHED, abs=0.1)
    above = np.abs(cap_m[:, :2] - SHED).max(axis=1) <= CELL / 2
    assert cap_m[above, 2].max() == pytest.approx(z_m + depth_m, abs=0.05)


def test_the_other_channels_hold_every_site_and_the_objects(results, fields):
    last = np.load(results / "catalyst" / "0004.npz")
    np.testing.assert_array_equal(last["site_load_kPa"], fields.site_load_kPa[-1])
    np.testing.assert_allclose(
        last["sites_m"].T, [fields.site_x_m, fields.site_y_m, fields.site_z_m], rtol=0, atol=1e-3)
    np.testing.assert_array_equal(last["ground_load_kPa"], last["site_load_kPa"][:NX * NY])
    assert last["objects_m"][:, :2].mean(axis=0) == pytest.approx(SHED, abs=1e-3)


def test_voxels_name_their_material(fields):
    names = fields.material.flag_meanings.split()
    roof_m = fields.surface_z_m.sel(x=SHED[0], y=SHED[1]).item()
    for name, (x_m, y_m), z_m in [("object", SHED, roof_m - CELL), ("air", SHED, roof_m + CELL),
                                  ("water", POND, 1999), ("ground", POND, 1995)]:
        voxel = fields.material[-1].sel(voxel_x=x_m, voxel_y=y_m, voxel_z=z_m, method="nearest")
        assert names[int(voxel)] == name


def test_a_pipeline_changes_no_result(results, plain):
    assert_same_results(results, plain)  # though this one overwrites all that it is given


@pytest.mark.parametrize("name", ["overview", "drifts", "lake"])
def test_the_pipelines_that_come_with_nivis_draw_pictures(tmp_path, name):
    stderr = run_pipeline(write_case(tmp_path), name, "--set", "output.catalyst_every=12 h").stderr
    assert "ERR" not in stderr and "pipeline" not in stderr
    assert_shows_a_scene(tmp_path / "results" / "case" / "catalyst" / f"{name}_0001.png")


def test_a_pipeline_saved_by_paraview_shows_the_new_run(tmp_path, plain):
    write_case(tmp_path)
    shutil.copytree(plain, tmp_path / "earlier")
    subprocess.run(["xvfb-run", "-a", "-s", "-noreset", "pvpython", SCRIPTS / "save_state.py",
                    "earlier/fields.xmf2", "script.py"], cwd=tmp_path, check=True)
    shutil.rmtree(tmp_path / "earlier")
    run_pipeline(tmp_path, "script.py")
    pictures = sorted((tmp_path / "results" / "case" / "catalyst").rglob("*.png"))
    assert len(pictures) == 4 and pictures[0].read_bytes() != pictures[-1].read_bytes()
    assert_shows_a_scene(pictures[-1])


@pytest.mark.parametrize("script, cause", [
    ("def (", "SyntaxError"),
    (START.replace('"surface"', '"grid"'), "registrationName='grid' to one of"),
    ("def DoCoProcessing(description): pass", "ParaView 5.9 or later"),
    ("import os; os.abort()", "crashed")])
def test_a_broken_script_is_refused_before_the_first_step(tmp_path, script, cause):
    stderr = run_pipeline(write_case(tmp_path, script), "script.py", status=2).stderr
    assert cause in stderr and "error: output.catalyst" in stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("setting, cause", [
    ("catalyst=absent.py", "names no file"), ("catalyst_live=22222", "a host and a port"),
    ("catalyst_every=90 min", "whole number of steps")])
def test_bad_settings_are_refused(tmp_path, setting, cause):
    stderr = run_pipeline(write_case(tmp_path), "lake", "--set", f"output.{setting}",
                          status=2).stderr
    assert cause in stderr


def test_a_script_with_a_dot_in_its_name_is_refused(tmp_path):
    (write_case(tmp_path) / "view.v2.py").write_text(START)
    assert "its only dot" in run_pipeline(tmp_path, "view.v2.py", status=2).stderr


def test_the_plugin_leaves_other_displays_alone(tmp_path):
    beside_a_display = ["xvfb-run", "--server-num=0", "--auto-servernum"]
    result = subprocess.run([*beside_a_display, *command("--set", "output.catalyst=script.py")],
                            cwd=write_case(tmp_path, START), capture_output=True, text=True)
    assert result.returncode == 0 and "COOKIE" not in result.stdout + result.stderr


def test_a_missing_paraview_is_refused_before_the_first_step(tmp_path):
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(NIVIS, tmp_path / "bin")
    result = subprocess.run([alone, "run", "case.toml", "--set", "output.catalyst=overview"],
                            cwd=write_case(tmp_path), capture_output=True, text=True)
    assert result.returncode == 2 and "needs ParaView" in result.stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("failure", ["1 / 0", "__import__('os').abort()"])
def test_a_script_that_fails_later_costs_no_results(tmp_path, plain, failure):
    script = START + f"def catalyst_execute(info):\n    if info.timestep == 2: {failure}\n"
    stderr = run_pipeline(write_case(tmp_path, script), "script.py").stderr
    assert "at 2025-01-10T06:00:00Z. The run goes on without it" in stderr
    assert_same_results(tmp_path / "results" / "case", plain)


def test_a_run_behind_a_stuck_script_can_be_stopped_and_resumed(tmp_path, plain):
    script = START + ("def catalyst_execute(info):\n"
                      "    print('stuck')\n    __import__('time').sleep(600)\n")
    with subprocess.Popen(command("--set", "output.catalyst=script.py"), env=HEADLESS, text=True,
                          cwd=write_case(tmp_path, script), stderr=subprocess.PIPE) as process:
        assert "stuck\n" in process.stderr
        process.send_signal(signal.SIGINT)
        process.stderr.read()  # which ends only once the plug-in has
    assert process.returncode == 1
    run(tmp_path, "--resume")
    assert_same_results(tmp_path / "results" / "case", plain)


def test_a_live_viewer_attaches_watches_pauses_and_leaves(tmp_path):
    # The viewer listens on every interface, so it gets a network that has only loopback.
    alone = ["unshare", "--map-root-user", "--net", "sh", "-c",
             'PATH=$PATH:/usr/sbin; ip link set lo up && exec "$@"', "sh"]
    if subprocess.run([*alone, "true"]).returncode != 0:
        pytest.skip("this machine cannot make a network namespace for the Live viewer")
    write_case(tmp_path, (SCRIPTS / "live_pipeline.py").read_text())
    simulation = command("--set", "output.catalyst=script.py", "--set", "output.catalyst_every=1 h",
                         "--set", "output.catalyst_live=localhost:22222",
                         "--set", "time.end=2025-01-14T00:00:00Z", "--set", "output.every=1 d")
    both = 'pvpython "$0" & exec "$@"'
    subprocess.run([*alone, "timeout", "300", "sh", "-c", both, SCRIPTS / "live_viewer.py",
                    *simulation], cwd=tmp_path, env=HEADLESS, check=True)

    viewer = json.loads((tmp_path / "viewer.json").read_text())
    results = tmp_path / "results" / "case"
    rows = read_rows(results / "series.csv")
    steps = [[row["time"] for row in rows].index(time_utc) for time_utc in viewer["swe_mm"]]
    assert len(steps) >= 4 and set(np.diff(steps)) == {1}
    assert list(viewer["swe_mm"].values()) == pytest.approx(
        [float(rows[step]["swe_mm"]) for step in steps], rel=1e-5)
    assert viewer["steps_in_pause"] == 0
    assert read_summary(results)["status"] == "finished"
    assert (results / "catalyst" / "step").read_text() == "96" and steps[-1] < 90
