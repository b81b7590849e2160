"""Threads, stops and kills change no result, and no result is lost by accident."""
import re
import signal

import pytest

from program import (COLUMN, SCENE, assert_same, command, contents, limit_files, read_summary, run,
                     start_until_written, write_grid, write_scenario)

HALF = ("--set", "time.end=2025-01-10T06:00:00Z")
TWO_YEARS = ("--set", "time.end=2027-01-01T00:00:00Z", "--set", "time.step=10 min")


def start_and_await(folder, file, *options):
    return start_until_written(command(*options), folder, file)


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scene")
    write_scenario(folder, SCENE)
    run(folder, "--output", "whole", "--threads", "1")
    return folder


@pytest.fixture
def column(tmp_path):
    write_scenario(tmp_path, COLUMN)
    return tmp_path


def test_two_threads_equal_one(scene):
    run(scene, "--output", "threaded", "--threads", "2")
    assert_same(scene / "whole", scene / "threaded")


def test_an_extended_run_equals_an_unbroken_one(scene):
    run(scene, "--output", "parts", *HALF)
    assert "resuming from 2025-01-10T06" in run(scene, "--output", "parts", "--resume").stderr
    assert_same(scene / "whole", scene / "parts")


def test_an_interrupted_and_then_killed_run_equals_an_unbroken_one(column):
    run(column, "--output", "whole", *TWO_YEARS)
    process = start_and_await(column, "parts/frames.csv", "--output", "parts", *TWO_YEARS)
    process.terminate()
    assert "--resume" in process.communicate()[1] and process.returncode == 1
    summary = read_summary(column / "parts")
    assert summary["status"] == "interrupted"

    later_frame = f"parts/frames/fields_{summary['frames'] + 2:04}.h5"
    process = start_and_await(column, later_frame, "--output", "parts", "--resume", *TWO_YEARS)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    run(column, "--output", "parts", "--resume", *TWO_YEARS)
    assert_same(column / "whole", column / "parts")


def test_a_changed_setting_is_named(scene):
    options = ("--output", "whole", "--resume", "--set", "weather.cloud_cover=0.5")
    assert "weather.cloud_cover was 1" in run(scene, *options, status=2).stderr


def test_a_changed_terrain_file_is_named(tmp_path):
    write_scenario(tmp_path, re.sub(r"\[\[(lake|object)\]\][^[]*(\[\d.*\n[^[]*)+", "", SCENE))
    quick = ("--set", "processes.wind=false", "--set", 'output.formats=["hdf5"]')
    write_grid(tmp_path / "ground.asc", lambda i, j: 2000 + (i == 5))
    run(tmp_path, *HALF, *quick)
    write_grid(tmp_path / "ground.asc", lambda i, j: 2000 + (i == 6))
    assert "the terrain or its mask differs" in run(tmp_path, "--resume", *quick, status=2).stderr


def test_a_truncated_checkpoint_is_refused_and_nothing_is_lost(column):
    run(column, "--output", "out")
    before = contents(column / "out")
    checkpoint = column / "out" / "checkpoint.h5"
    checkpoint.write_bytes(checkpoint.read_bytes()[:5000])
    assert "checkpoint.h5 is damaged" in run(column, "--output", "out", "--resume", status=2).stderr
    assert contents(column / "out") == before


def test_a_failed_write_is_reported_and_can_be_resumed(column):
    run(column, "--output", "whole")
    message = run(column, "--output", "parts", status=1, preexec_fn=limit_files).stderr
    assert "cannot write" in message and "File too large" in message
    run(column, "--output", "parts", "--resume")
    assert_same(column / "whole", column / "parts")


def test_results_are_replaced_only_when_asked_and_other_files_never(column):
    run(column)
    results = column / "results" / "case"
    (results / "notes.txt").write_text("mine")
    assert "--overwrite" in run(column, status=2).stderr
    run(column, "--overwrite", "--set", "weather.typo=1", status=2)
    assert (results / "fields.h5").exists()
    run(column, "--overwrite", "--set", 'output.formats=["report"]')
    assert (results / "notes.txt").exists() and not (results / "fields.h5").exists()


def test_a_users_file_with_a_results_name_is_safe(column):
    (column / "ice_dates.csv").write_text("mine")
    assert "not from a run" in run(column, "--output", ".", "--overwrite", status=2).stderr
    assert (column / "ice_dates.csv").read_text() == "mine"


def test_two_runs_cannot_share_a_folder(column):
    process = start_and_await(column, "out/scenario.toml", "--output", "out", *TWO_YEARS)
    process.send_signal(signal.SIGSTOP)
    try:
        assert "another run" in run(column, "--output", "out", "--overwrite", status=2).stderr
    finally:
        process.kill()
        process.wait()


FLAT = '[terrain]\nshape = "flat"\nsize_m = [15000, 15000]\n[grid]\ncell_m = 0.5\n'
SHORT_RECORD = COLUMN.split("[weather]")[0] + '[weather]\nfile = "short.csv"\n'


@pytest.mark.parametrize("text, words", [
    (COLUMN + '[terrain]\nfile = "nowhere.tif"\n', ["case.toml", "nowhere.tif"]),
    (COLUMN.replace("cloud_cover", "clod_cover"), ["case.toml:11", "cloud_cover"]),
    (SHORT_RECORD, ["short.csv", "2025-01-01T23"]),
    (COLUMN + FLAT, ["cell_m"]),
    (COLUMN + '[output]\nfields = ["depth"]\n', ["output.fields", "snow_depth_m"]),
], ids=["missing file", "misspelt key", "short record", "large grid", "unknown field"])
def test_bad_input_stops_before_anything_is_written(tmp_path, text, words):
    write_scenario(tmp_path, text)
    (tmp_path / "short.csv").write_text(
        "time,air_temperature_C,wind_speed_m_s,precipitation_mm_h\n"
        + "".join(f"2025-01-01T{hour:02}:00:00Z,-5,2,0\n" for hour in range(24)))
    message = run(tmp_path, status=2).stderr
    assert all(word in message for word in words), message
    assert not (tmp_path / "results").exists()
