"""Each output, read by its format's own reader, shows the same things in the same places."""
import json
import pathlib
import subprocess

import numpy as np
import pyopenvdb
import pyproj
import pytest
import xarray
from osgeo import gdal

from program import (CELL, COLUMN, NIVIS, POND, SCENE, SHED, ground_m, ply_vertices, raster_value,
                     read_rows, read_summary, run, top_near, write_scenario)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    write_scenario(folder, SCENE)
    run(folder, "--set", "weather.wind_speed_m_s=2")  # too light to clear the roof
    return folder / "results" / "case"


@pytest.fixture(scope="module", name="last")
def last_frame(results):
    return xarray.load_dataset(results / "fields.h5", engine="netcdf4").isel(time=-1, winter=0)


def test_fields_have_times_units_and_a_projection(last):
    assert last.time == np.datetime64("2025-01-10T12:00")
    assert last.snow_depth_m.dims == ("y", "x")
    assert last.swe_mm.units == "mm"
    assert "21781" in last[last.swe_mm.grid_mapping].crs_wkt
    assert last.surface_z_m[1, 14] == pytest.approx(ground_m(14, 1))
    assert np.isnan(last.ice_thickness_m[1, 14])


def test_the_roof_has_one_depth_in_series_fields_and_raster(results, last):
    depth_m = last.snow_depth_m.sel(x=SHED[0], y=SHED[1]).item()
    assert depth_m > 0.05
    assert np.float32(read_rows(results / "series.csv")[-1]["'=1+1.snow_depth_m"]) == depth_m
    file = results / "raster" / "snow_depth_0004.tif"
    assert raster_value(file, *SHED) == depth_m
    assert gdal.Open(str(file)).GetSpatialRef().GetAuthorityCode(None) == "21781"


def test_only_the_pond_has_ice_in_the_raster(results):
    file = results / "raster" / "ice_thickness_0004.tif"
    assert raster_value(file, *POND) == pytest.approx(0.2, abs=0.1)
    assert np.isnan(raster_value(file, POND[0], SHED[1]))


def test_the_roof_is_at_one_place_in_fields_and_meshes(results, last):
    roof = last.sel(x=SHED[0], y=SHED[1])
    scene = ply_vertices(results / "mesh" / "scene.ply")
    corners = scene[abs(scene["z"] - roof.surface_z_m.item()) < 1e-3]
    assert (corners["x"].min(), corners["y"].max()) == pytest.approx(
        (SHED[0] - 3, SHED[1] + 3), abs=1e-3)
    snow_top_m = top_near(ply_vertices(results / "mesh" / "snow_0004.ply"), *SHED)
    assert snow_top_m - roof.surface_z_m.item() == pytest.approx(roof.snow_depth_m.item(), rel=0.5)


@pytest.mark.parametrize("grid_name, variable, place", [
    ("snow", "snow_volume_fraction", SHED), ("ice", "ice_volume_fraction", POND)])
def test_a_voxel_is_at_one_place_in_vdb_and_fields(results, last, grid_name, variable, place):
    stack = last[variable].sel(voxel_x=place[0], voxel_y=place[1])
    z_m = stack.idxmax().item()
    assert abs(z_m - last.surface_z_m.sel(x=place[0], y=place[1])) <= CELL
    grid = pyopenvdb.read(str(results / "vdb" / "frame_0004.vdb"), grid_name)
    index = grid.transform.worldToIndex((*place, z_m))
    assert index == pytest.approx(np.round(index), abs=1e-6)
    assert grid.getConstAccessor().getValue([round(i) for i in index]) == stack.max() > 0
    assert grid.gridClass == pyopenvdb.GridClass.FOG_VOLUME


def test_voxels_hold_the_snow_of_the_maps(last):
    in_voxels_m = last.snow_volume_fraction.sum("voxel_z").values * CELL
    assert in_voxels_m == pytest.approx(last.snow_depth_m.values, abs=1e-3)


def test_the_wind_in_the_vdb_blows_east(results, last):
    grids, _ = pyopenvdb.readAll(str(results / "vdb" / "frame_0004.vdb"))
    grids = {grid.name: grid for grid in grids}
    assert set(grids) == {"temperature", "snow", "ice", "water", "velocity", "airborne_snow",
                          "material"}
    index = grids["velocity"].transform.worldToIndexCellCentered((*POND, 2011))
    u, v, _ = grids["velocity"].getConstAccessor().getValue(index)
    assert u == last.u_m_s.sel(voxel_x=POND[0], voxel_y=POND[1], voxel_z=2011)
    assert u > 1 and abs(v) < 0.5


def test_loads_are_the_weight_of_the_roofs_snow(results, last):
    (roof,) = read_rows(results / "loads.csv")
    on_roof = last.sel(x=slice(SHED[0] - 3, SHED[0] + 3), y=slice(SHED[1] - 3, SHED[1] + 3))
    assert (roof["object"], float(roof["area_m2"])) == ("shed", 36)
    assert float(roof["peak_kPa"]) == pytest.approx(on_roof.peak_swe_mm.max() * 9.807e-3, abs=1e-3)
    assert float(roof["total_kN"]) == pytest.approx(on_roof.swe_mm.sum() * 4 * 9.807e-3, rel=0.02)


def test_the_summary_has_closed_budgets(results):
    summary = read_summary(results)
    assert (summary["steps"], summary["sites"], summary["status"]) == (12, 16 * 12 + 9, "finished")
    assert summary["water_budget_error"] < 1e-6 and summary["energy_budget_error"] < 1e-4
    assert summary["seconds"]["total"] > summary["seconds"]["heat"] > 0


@pytest.mark.parametrize("epsg, place", [
    (21781, (9, 47)), (32632, (8, 60)), (2154, (6, 45)), (3338, (-150, 65)), (3035, (11, 51)),
    (3413, (-50, 70)), (32761, (20, -81))])
def test_the_cf_attributes_alone_give_the_projection(tmp_path, epsg, place):
    position_m = pyproj.Proj(f"EPSG:{epsg}")(*place)
    write_scenario(tmp_path, COLUMN[COLUMN.index("[time]"):COLUMN.index("[[probe]]")])
    (tmp_path / "ground.asc").write_text(
        "ncols 2\nnrows 2\nxllcorner {}\nyllcorner {}\ncellsize 9\n5 5 5 5\n".format(*position_m))
    settings = ["terrain.file=ground.asc", f"terrain.crs=EPSG:{epsg}", "weather.elevation_m=5",
                "processes.wind=false", "output.formats=hdf5", "time.end=2025-01-01T01:00:00Z"]
    run(tmp_path, *(word for setting in settings for word in ("--set", setting)))
    stored = xarray.load_dataset(tmp_path / "results/case/fields.h5", engine="netcdf4").crs.attrs
    del stored["crs_wkt"], stored["spatial_ref"]
    if epsg == 21781:  # CF cannot say that this grid is not turned by its azimuth
        assert stored["grid_mapping_name"] == "oblique_mercator"
        assert (stored["azimuth_of_central_line"], stored["false_easting"]) == (90, 600000)
    else:
        assert pyproj.Proj(pyproj.CRS.from_cf(stored))(*place) == pytest.approx(position_m, abs=1)


def test_what_has_no_value_is_a_declared_fill_value(results):
    stored = xarray.load_dataset(results / "fields.h5", engine="netcdf4", decode_cf=False)
    with_gaps = [variable for variable in stored.values() if np.isnan(variable).any()]
    assert {"temperature_K", "u_m_s", "ice_thickness_m"} < {variable.name for variable in with_gaps}
    assert all(np.isnan(variable.attrs["_FillValue"]) for variable in with_gaps)


def test_inspect_estimates_the_size_of_the_output(results):
    found = json.loads(subprocess.check_output(
        [NIVIS, "inspect", "case.toml", "--json"], cwd=results.parents[1]))
    files = [file for file in results.rglob("*.*") if file.name != "checkpoint.h5"]
    written_MB = sum(file.stat().st_size for file in files) / 1e6
    assert written_MB / 2 < found["output_MB"] < 2 * written_MB


def test_the_reference_page_is_current():
    page = pathlib.Path(__file__).parents[2] / "docs" / "fields.md"
    assert page.read_text() == subprocess.check_output([NIVIS, "fields"], text=True)
