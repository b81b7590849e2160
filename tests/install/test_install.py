"""An installation works after it has been moved, and other programs can link its solver."""
import csv
import os
import subprocess

import pytest

CMAKE = os.environ["CMAKE"]


def output(*command, **settings):
    result = subprocess.run(command, capture_output=True, text=True, **settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output(CMAKE, "--install", os.environ["NIVIS_BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def examples(prefix):
    build = prefix.parent / "examples"
    output(CMAKE, "-S", prefix / "share/nivis/examples/library", "-B", build, "-G", "Ninja",
           f"-DCMAKE_PREFIX_PATH={prefix}")
    output(CMAKE, "--build", build)
    return build


def test_the_version_is_the_one_to_cite(prefix):
    version = output(prefix / "bin/nivis", "--version").split()[1]
    assert f"\nversion: {version}\n" in (prefix / "share/doc/nivis/CITATION.cff").read_text()
    assert f"## {version}\n" in (prefix / "share/doc/nivis/CHANGELOG.md").read_text()


def test_the_default_scenario_has_its_files(prefix):
    assert "cabin" in output(
        prefix / "bin/nivis", "inspect", prefix / "share/nivis/configs/alpine_lake.toml")


def test_the_example_sweep_runs(prefix, tmp_path):
    output(prefix / "bin/nivis", "sweep", prefix / "share/nivis/examples/sweep/warmer.toml",
           "--set", "time.end=2025-11-20T00:00:00Z", cwd=tmp_path)
    assert (tmp_path / "results/warmer/report.html").exists()


def test_a_program_builds_a_scene_and_steps_it(examples):
    values = dict(line.split() for line in output(examples / "snow_on_a_slope").splitlines())
    # 24 mm of water, as new snow of 50 to 200 kg/m3.
    assert 0.12 < float(values["snow_depth_m"]) < 0.48
    assert float(values["water_budget_error"]) < 1e-9


def test_a_program_steps_a_scenario_as_nivis_does(prefix, examples, tmp_path):
    scenario = prefix / "share/nivis/examples/sweep/column.toml"
    output(prefix / "bin/nivis", "run", scenario, "--output", tmp_path)
    with open(tmp_path / "series.csv") as series:
        expected = [float(row["snow_depth_m"]) for row in csv.DictReader(series)]
    rows = output(examples / "step_scenario", scenario).splitlines()
    assert max(expected) > 0.5
    assert [float(row.split(",")[1]) for row in rows] == pytest.approx(expected, rel=1e-6)
