"""Kills, full disks, locked folders and long runs."""
import os
import random
import re
import shutil
import signal
import subprocess
import time

import pyopenvdb
import pytest
import xarray
from osgeo import gdal

from program import (COLUMN, SCENE, assert_same, command, contents, ply_vertices, read_rows,
                     read_summary, run, write_scenario)

FRAMES = 24
STORM = ("--set", "time.end=2025-01-11T00:00:00Z", "--set", "output.every=1 h",
         "--set", "output.checkpoint_every=0 s", "--set", "wind.cell_m=2",
         "--set", "weather.wind_speed_m_s=[[0, 4], [8, 13], [24, 5]]",
         "--set", "weather.wind_direction_deg=[[0, 270], [12, 290], [24, 270]]",
         "--set", "weather.air_temperature_C=[[0, -8], [16, -8], [24, 4]]")

SEASONS = f"""
[site]
latitude = 60
longitude = 0
[time]
start = 2000-01-01T00:00:00Z
end = 2010-07-01T00:00:00Z
[terrain]
shape = "valley"
size_m = [100, 100]
[grid]
cell_m = 12.5
[wind]
cell_m = 25
directions = 4
[[lake]]
level_m = 0
[weather]
air_temperature_C = {[[4383 * n, 14 if n % 2 else -12] for n in range(21)]}
wind_direction_deg = {[[1000 * n, 100 * n % 360] for n in range(90)]}
wind_speed_m_s = 6
precipitation_mm_h = 0.1
cloud_cover = 0.6
[output]
every = "60 d"
formats = ["hdf5", "vdb", "mesh", "geotiff", "report"]
"""


def open_table(file):
    assert all(None not in (*row, *row.values()) for row in read_rows(file))


READERS = {
    ".csv": open_table,
    ".h5": lambda file: xarray.load_dataset(file, engine="netcdf4"),
    ".json": lambda file: read_summary(file.parent),
    ".ply": ply_vertices,
    ".png": lambda file: gdal.Open(str(file)).ReadAsArray(),
    ".tif": lambda file: gdal.Open(str(file)).ReadAsArray(),
    ".vdb": lambda file: pyopenvdb.readAll(str(file)),
}


def open_new_files(results, seen):
    """The checkpoint is left to the run that resumes from it."""
    for file in results.rglob("[!.]*.*"):
        version = (file, file.stat().st_mtime_ns)
        if file.suffix in READERS and file.name != "checkpoint.h5" and version not in seen:
            READERS[file.suffix](file)
            seen.add(version)


def test_a_run_killed_twenty_times_equals_an_unbroken_one(tmp_path):
    write_scenario(tmp_path, SCENE)
    began = time.monotonic()
    run(tmp_path, "--output", "whole", "--threads", "1", *STORM)
    frame_s = (time.monotonic() - began) / FRAMES

    draw = random.Random(1)
    kills, seen, resumed_from = 0, set(), set()
    for attempt in range(200):
        process = subprocess.Popen(
            command("--output", "parts", "--resume", "--threads", str(1 + attempt % 3), *STORM),
            cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        # The kills keep pace with the run, from its start-up to the joining of its frames.
        due = tmp_path / f"parts/vdb/frame_{round(kills * FRAMES / 18):04}.vdb"
        while 0 < kills <= 18 and not due.exists() and process.poll() is None:
            time.sleep(0.001)
        time.sleep(draw.uniform(0, frame_s if kills <= 18 else 4 * frame_s))
        process.kill()
        log = process.communicate()[1]
        assert process.returncode in (0, -signal.SIGKILL), log
        kills += process.returncode != 0
        resumed_from.update(re.findall(r"resuming from (\S+)", log))
        open_new_files(tmp_path / "parts", seen)
        if kills == 20:
            break
    assert kills == 20 and len(resumed_from) >= 8
    run(tmp_path, "--output", "parts", "--resume", *STORM)
    assert_same(tmp_path / "whole", tmp_path / "parts")


def can_mount():
    return shutil.which("unshare") and subprocess.run(
        ["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).returncode == 0


@pytest.mark.skipif(not can_mount(), reason="cannot make a small file system here")
@pytest.mark.parametrize("share", [0.02, 0.3, 0.7])
def test_a_full_disk_is_named_and_loses_nothing(tmp_path, share):
    write_scenario(tmp_path, SCENE)
    options = ("--set", "wind.cell_m=2", "--set", "output.every=1 h", "--resume")
    run(tmp_path, "--output", "whole", *options)
    run(tmp_path, "--output", "parts", *options, "--set", "time.end=2025-01-10T03:00:00Z")
    before = contents(tmp_path / "parts")
    early, whole = (sum(-(-file.stat().st_size // 4096) for file in (tmp_path / name).rglob("*.*"))
                    for name in ("parts", "whole"))
    (tmp_path / "disk").mkdir()
    script = (f"mount -t tmpfs -o nr_blocks={round(early + 2 + share * (whole - early))} none disk"
              ' && mv parts disk && "$@"; status=$?; mv disk/parts . && exit $status')
    result = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, "sh", *command("--output", "disk/parts", *options)],
        cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1, result.stderr
    assert re.search(r"error: cannot write disk/parts/.*\n.*the disk has room", result.stderr)

    after = contents(tmp_path / "parts")
    assert before.keys() <= after.keys() and after["series.csv"].startswith(before["series.csv"])
    assert all(after[name] == before[name] for name in before if "_000" in name)
    open_new_files(tmp_path / "parts", set())
    run(tmp_path, "--output", "parts", *options)
    assert_same(tmp_path / "whole", tmp_path / "parts")


@pytest.mark.parametrize("options", [("out", "--resume"), ("out", "--overwrite"), ("out/inner",)])
def test_an_unwritable_folder_is_named_and_loses_nothing(tmp_path, options):
    write_scenario(tmp_path, COLUMN)
    run(tmp_path, "--output", "out")
    before = contents(tmp_path / "out")
    (tmp_path / "out").chmod(0o555)
    obeying_permissions = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    result = subprocess.run(obeying_permissions + command("--output", *options), cwd=tmp_path,
                            capture_output=True, text=True)
    assert result.returncode == 2 and f"{options[0]}: Permission denied" in result.stderr
    assert contents(tmp_path / "out") == before


def test_memory_stays_flat_over_ten_years(tmp_path):
    (tmp_path / "case.toml").write_text(SEASONS)

    def peak_MB(end_year):
        options = ("--output", str(end_year), "--threads", "1",
                   "--set", f"time.end={end_year}-07-01T00:00:00Z")
        # AddressSanitizer would otherwise hold on to what is freed.
        subprocess.run(command(*options), cwd=tmp_path, check=True,
                       env=os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0"})
        return read_summary(tmp_path / str(end_year))["peak_memory_MB"]

    short_MB, long_MB = peak_MB(2001), peak_MB(2010)
    assert len(read_rows(tmp_path / "2010" / "ice_dates.csv")) >= 10
    print(f"peak memory for 1.5 and 10.5 years: {short_MB} and {long_MB} MB")
    assert long_MB < 1.05 * short_MB
