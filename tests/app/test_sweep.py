"""A sweep's members are ordinary runs, however they are shared out, stopped or failed."""
import fcntl
import os
import pathlib
import shutil
import signal
import subprocess
import time
import tomllib

import pytest

from browser import Page
from program import (COLUMN, NIVIS, SCENE, execute, read_rows, run, start_until_written,
                     write_scenario)

WARMING = "weather.offset.air_temperature_C"
GRID = f'[vary]\n"{WARMING}" = [-1, 0, 1]\nweather.scale.snowfall_mm_h = [1, 1.2]\n'
TWO_YEARS = ("--set", "time.end=2027-01-01T00:00:00Z")

# Both ranks stay on this machine, in shared memory. hwloc would look for X displays.
MPIRUN = ["env", "HWLOC_COMPONENTS=-gl",
          "mpirun", "-n", "2", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
          "--mca", "plm", "isolated", "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
          "--mca", "oob_tcp_if_include", "lo"]
HAS_MPI = (pathlib.Path(NIVIS).parent.parent / "lib/nivis/nivis-mpi").exists()
needs_mpi = pytest.mark.skipif(not (HAS_MPI and shutil.which("ompi_info")), reason="no Open MPI")


def write_sweep(folder, text, scenario=COLUMN):
    write_scenario(folder, scenario)
    (folder / "plan.toml").write_text('scenario = "case.toml"\n' + text)


def command(*options, launcher=()):
    output = () if "--output" in options else ("--output", "out")
    return [*launcher, NIVIS, "sweep", "plan.toml", *output, *options]


def sweep(folder, *options, status=0, launcher=()):
    return execute(command(*options, launcher=launcher), folder, status)


def members(folder):
    return read_rows(folder / "out" / "members.csv")


def column(folder, name):
    return [float(row[name]) for row in members(folder)]


def table(results):
    return (results / "members.csv").read_bytes()


def finished(folder):
    return {file: file.stat().st_mtime_ns for file in folder.glob("out/members/*/member.json")}


def start_and_await(folder, file, *options, launcher=()):
    return start_until_written(command(*options, launcher=launcher), folder, file)


def test_a_grid_holds_every_combination_and_a_row_describes_its_run(tmp_path):
    write_sweep(tmp_path, GRID)
    sweep(tmp_path)
    assert column(tmp_path, WARMING) == [-1, -1, 0, 0, 1, 1]
    assert column(tmp_path, "weather.scale.snowfall_mm_h") == [1, 1.2] * 3
    run(tmp_path, "--output", "alone", "--set", f"{WARMING}=1",
        "--set", "weather.scale.snowfall_mm_h=1.2")
    swe = [float(row["swe_mm"]) for row in read_rows(tmp_path / "alone" / "series.csv")]
    last = members(tmp_path)[-1]
    assert [float(last[f"{name}.swe_mm"]) for name in ("max", "mean", "final")] == pytest.approx(
        [max(swe), sum(swe) / len(swe), swe[-1]])
    less, more = column(tmp_path, "max.swe_mm")[:2]
    assert more - less == pytest.approx(0.2 * 0.5 * 96.5, rel=0.02)
    assert "--overwrite" in sweep(tmp_path, status=2).stderr


def test_samples_follow_their_seed_and_more_can_be_added(tmp_path):
    ranges = (f'[vary]\n"{WARMING}" = {{ min = -2, max = 2 }}\n'
              '"radiation.sky_rays" = { min = 16, max = 17, whole = true }\n'
              '"weather.wind_speed_m_s" = { min = 0.1, max = 10, count = 3, log = true }\n')
    write_sweep(tmp_path, "samples = 2\nseed = 1\n" + ranges)
    sweep(tmp_path)
    assert column(tmp_path, "weather.wind_speed_m_s") == [0.1, 1, 10] * 2
    first, done = column(tmp_path, WARMING), finished(tmp_path)

    write_sweep(tmp_path, "samples = 6\nseed = 1\n" + ranges)
    sweep(tmp_path, "--resume")
    drawn = column(tmp_path, WARMING)
    assert drawn[:6] == first and done.items() < finished(tmp_path).items()
    assert len(set(drawn)) == 6 and -2 <= min(drawn) < 0 < max(drawn) <= 2
    assert set(column(tmp_path, "radiation.sky_rays")) == {16, 17}

    write_sweep(tmp_path, "samples = 6\nseed = 2\n" + ranges)
    assert "member 1 had" in sweep(tmp_path, "--resume", status=2).stderr


def test_the_report_draws_each_key_on_its_own_scale(tmp_path):
    write_sweep(tmp_path, f'[vary]\n"{WARMING}" = [0, 1]\n'
                "weather.wind_speed_m_s = { min = 0.1, max = 10, count = 3, log = true }\n")
    sweep(tmp_path)
    page = Page(tmp_path / "out/report.html", tmp_path / "profile")
    try:
        assert page.evaluate(
            "Object.values(Chart.instances).slice(-2).map("
            "(chart) => [chart.scales.x.type, chart.data.datasets[1].data.length])"
        ) == [["linear", 6], ["logarithmic", 6]]
        assert not page.seen("Runtime.exceptionThrown", "Log.entryAdded")
    finally:
        page.close()


def test_calibration_finds_the_value_that_made_the_observations(tmp_path):
    write_scenario(tmp_path, COLUMN)
    run(tmp_path, "--output", "truth", "--set", "weather.scale.snowfall_mm_h=1.5")
    rows = read_rows(tmp_path / "truth" / "series.csv")[::12]
    (tmp_path / "pillow.csv").write_text(
        "time,swe_mm\n" + "".join(f"{row['time']},{row['swe_mm']}\n" for row in rows))
    write_sweep(tmp_path, 'objective = "swe_mm.bias"\n[vary]\n'
                '"weather.scale.snowfall_mm_h" = { min = 1, max = 2, count = 5 }\n',
                COLUMN + '[[observations]]\nfile = "pillow.csv"\n')
    assert "member 3" in sweep(tmp_path).stdout
    bias = column(tmp_path, "scores.pillow.swe_mm.bias")
    assert bias == sorted(bias) and bias[2] == pytest.approx(0, abs=1e-5)

    shutil.copy(tmp_path / "out" / "best.toml", tmp_path / "case.toml")
    run(tmp_path, "--output", "best")
    assert (tmp_path / "best" / "report.html").exists()
    assert read_rows(tmp_path / "best" / "series.csv")[::12] == rows


def test_no_member_is_best_by_missing_a_winter(tmp_path):
    (tmp_path / "dates.csv").write_text(
        "winter,ice_on,ice_off\n2024-2025,2025-01-02,\n2025-2026,2025-11-01,\n")
    pond = (COLUMN.split("[time]")[0]
            + "[time]\nstart = 2025-01-01T00:00:00Z\nend = 2026-02-01T00:00:00Z\n"
            '[[lake]]\narea_m2 = 1e4\ndepth_m = 2\n[[observations]]\nfile = "dates.csv"\n')
    first_winter = "[0, -20], [1000, -20], [1001, 15]"
    write_sweep(tmp_path, 'objective = "ice_on.mae_days"\n[vary]\nweather.air_temperature_C = '
                f"[[{first_winter}], [{first_winter}, [8000, 15], [8001, -20]]]\n", pond)
    assert "best      member 2" in sweep(tmp_path).stdout
    assert column(tmp_path, "scores.dates.ice_on.winters_missed") == [1, 0]
    mild, cold = column(tmp_path, "scores.dates.ice_on.mae_days")
    assert mild < cold

    for result in ("out/best.toml", "out/members/0002/scenario.toml"):
        (tmp_path / "plan.toml").write_text(f'scenario = "{result}"\n' + "vary.lake.1.ice_m = [0]")
        assert "would replace" in sweep(tmp_path, "--overwrite", status=2).stderr
        assert (tmp_path / result).exists()


def test_shared_work_changes_no_result(tmp_path):
    changes = ["weather.wind_speed_m_s=9", "wind.snow_roughness_m=0.01", "radiation.sky_rays=32",
               "weather.wind_height_m=3", "object.shed.box_m=[6, 4, 3]", "object.shed.porosity=0.5"]
    listed = "".join(f"[[member]]\n{change}\n" for change in changes)
    write_sweep(tmp_path, "[[member]]\n" + listed, SCENE)
    short = ("--set", "time.end=2025-01-10T03:00:00Z", "--set", "output.formats=[]",
             "--set", "wind.cell_m=2")
    sweep(tmp_path, *short)
    for number, change in enumerate(changes, 2):
        run(tmp_path, "--output", "alone", "--overwrite", "--set", change, *short)
        assert (read_rows(tmp_path / f"out/members/{number:04}/series.csv")
                == read_rows(tmp_path / "alone/series.csv")), change


def test_shared_work_is_done_once(tmp_path):
    write_sweep(tmp_path, f'[vary]\n"{WARMING}" = [0, 1, 2, 3]\n', SCENE)
    short = ("--set", "time.end=2025-01-10T03:00:00Z", "--set", "wind.cell_m=2", "--threads", "1")
    process = start_and_await(tmp_path, "out/members/0001/member.json", *short)
    process.send_signal(signal.SIGSTOP)
    shared = {file: file.stat().st_mtime_ns for file in tmp_path.glob("out/.shared/*/*")}
    assert sorted(file.name.split("_")[0] for file in shared) == ["surfaces.h5", "views", "wind"]
    # The last member waits for ever for its log, which keeps the shared work from being removed.
    (tmp_path / "out/members/0004").mkdir()
    os.mkfifo(tmp_path / "out/members/0004/log.txt")
    process.send_signal(signal.SIGCONT)
    while len(finished(tmp_path)) < 3 and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    process.wait()
    assert shared == {file: file.stat().st_mtime_ns for file in tmp_path.glob("out/.shared/*/*")}


def test_a_failed_member_is_reported_and_the_others_go_on(tmp_path):
    write_sweep(tmp_path, '[vary]\n"weather.cloud_cover" = [-7, 0.5, "../../x", "=1+1", 1]\n')
    assert "3 of 5 members failed" in sweep(tmp_path, status=1).stderr
    rows = members(tmp_path)
    assert [row["status"] for row in rows] == ["failed", "finished", "failed", "failed", "finished"]
    assert "cloud_cover" in rows[0]["error"] and rows[3]["weather.cloud_cover"] == "'=1+1"
    assert sorted(os.listdir(tmp_path / "out/members")) == [f"{n:04}" for n in range(1, 6)]


def test_members_that_could_not_start_may_be_corrected(tmp_path):
    plan = "[[member]]\nweather.{} = 0\n[[member]]\n[[member]]\nweather.cloud_cover = {}\n"
    write_sweep(tmp_path, plan.format("clod_cover", 70) + "[[member]]\nsnow.colour = 1\n")
    sweep(tmp_path, status=1)
    done = finished(tmp_path)[tmp_path / "out/members/0002/member.json"]
    write_sweep(tmp_path, plan.format("cloud_cover", 0.7))
    sweep(tmp_path, "--resume")
    assert finished(tmp_path)[tmp_path / "out/members/0002/member.json"] == done
    sweep(tmp_path, "--output", "fresh")
    assert table(tmp_path / "out") == table(tmp_path / "fresh")
    write_sweep(tmp_path, plan.format("cloud_cover", 0.8))
    assert "member 3 had" in sweep(tmp_path, "--resume", status=2).stderr


def test_a_sweep_file_is_not_taken_for_a_scenario(tmp_path):
    write_sweep(tmp_path, GRID)
    result = subprocess.run([NIVIS, "run", "plan.toml"], cwd=tmp_path, capture_output=True)
    assert result.returncode == 2 and b"nivis sweep" in result.stderr


def test_a_member_that_is_killed_ends_alone_and_is_tried_again(tmp_path):
    write_sweep(tmp_path, f'[vary]\n"{WARMING}" = [0, 1]\n')
    options = (*TWO_YEARS, "--set", "time.step=20 min", "--threads", "1")
    process = start_and_await(tmp_path, "out/members/0001/scenario.toml", *options)
    child = pathlib.Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
    os.kill(int(child), signal.SIGKILL)
    assert process.wait() == 1
    assert [row["status"] for row in members(tmp_path)] == ["failed", "finished"]
    assert "signal 9" in members(tmp_path)[0]["error"]
    sweep(tmp_path, "--resume", *options)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    write_sweep(folder, GRID)
    sweep(folder, *TWO_YEARS)
    return table(folder / "out")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("launcher", [(), pytest.param(MPIRUN, marks=needs_mpi)])
def test_a_stopped_sweep_resumes_without_repeating_members(tmp_path, unbroken, stop, launcher):
    write_sweep(tmp_path, GRID)
    process = start_and_await(
        tmp_path, "out/members/0003/scenario.toml", *TWO_YEARS, "--threads", "1")
    process.send_signal(stop)
    assert process.wait() == (1 if stop == signal.SIGTERM else -stop)
    with open(tmp_path / "out/.nivis-sweep") as marker:
        fcntl.flock(marker, fcntl.LOCK_EX)  # until its member has gone too
    done = finished(tmp_path)
    assert 2 <= len(done) < 6
    sweep(tmp_path, "--resume", *TWO_YEARS, launcher=launcher)
    assert done.items() < finished(tmp_path).items() and table(tmp_path / "out") == unbroken


@needs_mpi
def test_ranks_give_the_same_table_and_refuse_bad_input_once(tmp_path):
    write_sweep(tmp_path, GRID + '"weather.cloud_cover" = [1, -7]\n')
    sweep(tmp_path, "--output", "alone", status=1)
    assert sweep(tmp_path, status=1, launcher=MPIRUN).stderr.count(" took ") == 6
    assert table(tmp_path / "out") == table(tmp_path / "alone")
    assert sweep(tmp_path, status=2, launcher=MPIRUN).stderr.count("already holds") == 1


@pytest.mark.parametrize("option, words", [
    ("time.end=2025-01-22T00:00:00Z", "time.end was"),
    ("weather.cloud_cover=0", "cloud_cover was")])
def test_a_changed_scenario_is_named_and_overwriting_spares_other_files(tmp_path, option, words):
    write_sweep(tmp_path, GRID)
    sweep(tmp_path)
    assert words in sweep(tmp_path, "--resume", "--set", option, status=2).stderr
    (tmp_path / "out/members/0005/notes.txt").write_text("mine")
    shutil.copytree(tmp_path / "out/members/0002", tmp_path / "out/members/kept")
    write_sweep(tmp_path, f'[vary]\n"{WARMING}" = [0]\n')
    sweep(tmp_path, "--overwrite", "--set", option)
    assert sorted(os.listdir(tmp_path / "out/members")) == ["0001", "0005", "kept"]
    assert (tmp_path / "out/members/kept/series.csv").exists()
    assert os.listdir(tmp_path / "out/members/0005") == ["notes.txt"]


def test_paths_start_from_the_sweep_file(tmp_path):
    write_scenario(tmp_path, COLUMN.split("[time]")[0] + '[weather]\nfile = "none.csv"\n')
    (tmp_path / "plans").mkdir()
    for name, snow in (("dry", 0), ("wet", 1)):
        (tmp_path / "plans" / f"{name}.csv").write_text(
            "time,air_temperature_C,wind_speed_m_s,precipitation_mm_h\n"
            + "".join(f"2025-01-01T{hour:02}:00:00Z,-5,2,{snow}\n" for hour in range(24)))
    (tmp_path / "plans" / "plan.toml").write_text(
        'scenario = "../case.toml"\nvary.weather.file = ["dry.csv", "wet.csv"]\n')
    subprocess.run([NIVIS, "sweep", "plans/plan.toml", "--output", "out"], cwd=tmp_path, check=True)
    assert column(tmp_path, "final.swe_mm") == pytest.approx([0, 24], abs=1)
    scenario = tomllib.loads((tmp_path / "out/members/0002/scenario.toml").read_text())
    assert scenario["weather"]["file"].endswith("plans/wet.csv")


@pytest.mark.parametrize("text, words", [
    ("", "vary is missing"),
    ('[vary]\n"weather.clod_cover" = [0, 1]', "cloud_cover"),
    ('[vary]\n"weather.cloud_cover" = 1', "plan.toml:3"),
    ('[vary]\n"weather.cloud_cover" = { min = 0, max = 1 }', "samples is missing"),
    ('[vary]\n"weather.cloud_cover" = { min = 0, max = 1 }\nsamples = 3', "above [vary]"),
    ('[vary]\n"weather.cloud_cover" = { min = 1, max = 0, count = 2 }', "above min"),
    ("[vary]\n" + "".join(f"a.k{n} = {{ min = 0, max = 1, count = 999 }}\n" for n in range(9)),
     "100000 members"),
    ('objective = "rmse"\n' + GRID, "[[observations]]"),
])
def test_a_bad_sweep_stops_before_anything_is_written(tmp_path, text, words):
    write_sweep(tmp_path, text)
    assert words in sweep(tmp_path, status=2).stderr
    assert not (tmp_path / "out").exists()
