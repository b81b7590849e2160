"""`nivis cover`: its files read back, its picture, and a user's mistakes."""
import base64
import json

import numpy as np
import pyopenvdb
import pytest
from osgeo import gdal

from program import NIVIS, execute, limit_files

# A floor of 4 x 3 m and a floating board, in centimetres with y up, away from the origin.
BOXES = [((1000, 190, -800), (1400, 200, -500)), ((1100, 270, -700), (1200, 280, -600))]
FALLEN_CM3 = 400 * 300 * 20
QUADS = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]


@pytest.fixture
def cover(tmp_path):
    lines = []
    for number, (low, high) in enumerate(BOXES):
        xs, ys, zs = zip(low, high)
        lines += [f"v {x} {y} {z}" for x in xs for y in ys for z in zs]
        lines += ["f " + " ".join(str(8 * number + k) for k in quad) for quad in QUADS]
    (tmp_path / "yard.obj").write_text("\n".join(lines) + "\n")

    def run(*options, status=0, **settings):
        return execute(
            [NIVIS, "cover", "yard.obj", "--depth-m", "0.2", "--resolution", "60", "--up", "Y",
             "--scale", "0.01", *options], tmp_path, status, **settings)
    return run


def read_obj(file):
    rows = [line.split() for line in file.read_text().splitlines()]
    return (np.array([row[1:] for row in rows if row[0] == "v"], float),
            np.array([row[1:] for row in rows if row[0] == "f"], int) - 1)


def read_ply(file):
    header, body = file.read_bytes().split(b"end_header\n", 1)
    count = int(header.split(b"element vertex")[1].split()[0])
    values = np.frombuffer(body, "<f4", count * header.count(b"property float"))
    faces = np.frombuffer(body, [("count", "u1"), ("corners", "<u4", 3)], offset=values.nbytes)
    return values.reshape(count, -1)[:, :3], faces["corners"]


def read_gltf(file):
    raw = file.read_bytes()
    if file.suffix == ".glb":
        _, _, length, text_length = np.frombuffer(raw, "<u4", 4)
        assert length == len(raw)
        root, data = json.loads(raw[20:20 + text_length]), raw[28 + text_length:]
    else:
        root = json.loads(raw)
        data = base64.b64decode(root["buffers"][0]["uri"].split(",")[1])

    def triples(accessor, kind):
        view = root["bufferViews"][root["accessors"][accessor]["bufferView"]]
        return np.frombuffer(data, kind, view["byteLength"] // 4, view["byteOffset"]).reshape(-1, 3)
    [primitive] = root["meshes"][0]["primitives"]
    assert root["materials"][primitive["material"]]["name"] == "snow"
    assert "_THICKNESS_M" in primitive["attributes"]
    return (triples(primitive["attributes"]["POSITION"], "<f4") + root["nodes"][0]["translation"],
            triples(primitive["indices"], "<u4"))


def volume(vertices, faces):
    return np.linalg.det(vertices.astype(float)[faces]).sum() / 6


@pytest.mark.parametrize("name, read", [("snow.ply", read_ply), ("new/SNOW.OBJ", read_obj),
                                        ("snow.gltf", read_gltf), ("snow.glb", read_gltf)])
def test_a_mesh_holds_what_fell_in_the_inputs_own_place(cover, tmp_path, name, read):
    printed = json.loads(cover("--output", name, "--json").stdout)
    vertices, faces = read(tmp_path / name)
    assert printed["fallen_m3"] == pytest.approx(1e-6 * FALLEN_CM3)
    assert volume(vertices, faces) == pytest.approx(FALLEN_CM3, rel=0.005)
    assert volume(vertices, faces) == pytest.approx(1e6 * printed["cover_m3"], rel=1e-4)
    assert vertices.min(axis=0) == pytest.approx([1000, 200, -800], abs=0.5)  # cells are 6.7
    assert vertices.max(axis=0) == pytest.approx([1400, 300, -500], abs=2)


def test_a_level_set_is_negative_in_the_snow(cover, tmp_path):
    cover("--output", "snow.vdb")
    grid = pyopenvdb.read(str(tmp_path / "snow.vdb"), "snow")

    def value_at(*point):
        return grid.getConstAccessor().getValue(grid.transform.worldToIndexCellCentered(point))
    assert grid.gridClass == "level set"
    assert value_at(1350, 210, -550) < 0 < value_at(1350, 230, -550)
    assert value_at(1150, 290, -650) < 0 < value_at(1150, 260, -650)


def test_frames_grow_to_the_whole_cover(cover, tmp_path):
    cover("--output", "snow.ply", "--frames", "2")
    cover("--output", "whole.ply")
    assert volume(*read_ply(tmp_path / "snow_0001.ply")) == pytest.approx(FALLEN_CM3 / 2, rel=0.005)
    assert (tmp_path / "snow_0002.ply").read_bytes() == (tmp_path / "whole.ply").read_bytes()


def test_the_preview_shows_smooth_snow_on_any_number_of_threads(cover, tmp_path):
    for threads in "13":
        cover("--output", "snow.ply", "--preview", f"{threads}.png", "--threads", threads)
    assert (tmp_path / "1.png").read_bytes() == (tmp_path / "3.png").read_bytes()
    red, _, blue = gdal.Open(str(tmp_path / "1.png")).ReadAsArray().astype(int)
    assert (red > 200).mean() > 0.1  # sunlit snow
    shade = ((blue - red > 40) & (blue > 180))[:, 1:]
    assert shade.mean() > 0.005
    assert np.median(abs(np.diff(red))[shade]) <= 1


@pytest.mark.parametrize("options, message", [
    (["--output", "snow.stl"], "unknown mesh format"),
    (["--output", "./yard.obj"], "is the input mesh"),
    (["--output", "yard.obj/snow.ply"], "cannot make its folder"),
    (["--output", "snow.ply", "--dusting", "./snow.ply"], "named twice"),
    (["--output", "snow.ply", "--dusting", "coat.obj"], "cannot hold"),
    (["--output", "snow.ply", "--preview", "snow.jpg"], "End the name in .png"),
    (["--output", "snow.ply", "--wetness", "nan"], "give a number from 0 to 1"),
])
def test_a_mistake_is_named_and_nothing_is_written(cover, tmp_path, options, message):
    before = (tmp_path / "yard.obj").read_bytes()
    assert message in cover(*options, status=2).stderr
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("name", ["snow.ply", "snow.obj", "snow.glb", "snow.vdb"])
def test_a_failed_write_is_reported(cover, name):
    result = cover("--output", name, status=1, preexec_fn=limit_files)
    assert f"cannot write {name}" in result.stderr
