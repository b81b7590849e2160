"""Times every command, reader, process and writer, on a small and a large input."""
import argparse
import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import samples
from bench import ROOT, Bench, MissingData
from timing import Timer, side_by_side

OPENAMUNDSEN_NS = 1520  # a cell and step, on the Rofental; docs/performance.md has the method
NO_WIND = ("processes.wind=false", "processes.drift=false")
PROCESSES = ("setup", "weather", "wind", "snowfall", "drift", "avalanches", "radiation", "heat",
             "output")


def commands(timer: Timer) -> None:
    scenes = [samples.scenario(timer.folder, side, 2) for side in (48, 480)]
    meshes = [samples.mesh(timer.folder / f"roof_{side}.ply", side) for side in (23, 708)]
    column = samples.scenario(timer.folder, 1, 273)
    costs: dict[str, list[object]] = {}
    for scene, mesh, size in zip(scenes, meshes, (1, 10)):
        sweep = timer.folder / "sweep.toml"
        sweep.write_text(f"scenario = '{column.name}'\nsamples = {10 * size}\nseed = 1\n[vary]\n"
                         "weather.offset.air_temperature_C = { min = -2, max = 2 }\n")
        for name, arguments in {
            "init: 2,300 and 230,000 cells": ("init", f"ground_{48 * size}.tif", "station.csv"),
            "inspect: the same": ("inspect", scene),
            "run: the same, for two days": ("run", scene, "--overwrite"),
            "wind: the same": ("wind", scene, "--set", "weather.wind_direction_deg=250",
                               "--set", "weather.wind_speed_m_s=8"),
            "cover: 1,000 and a million triangles": (
                "cover", mesh, "--depth-m", 0.2, "--up", "z", "--resolution", 200 * size,
                "--output", "snow.ply"),
            "flakes: 24 frames of 10,000 and a million": (
                "flakes", ROOT / "configs/storm_obstacles.toml", "--frames", 24, "--parcels",
                10000 * size**2, "--formats", "ply"),
            "sweep: 10 and 100 seasons of a column": ("sweep", sweep, "--overwrite"),
        }.items():
            costs.setdefault(name, []).append(timer.nivis(*arguments))
    for name, (small, large) in costs.items():
        side_by_side(name, small, large)
    timer.judge("a column's season, start-up included, s", timer.run(column).wall_s, most=0.5)


def readers(timer: Timer) -> None:
    for make, what, suffixes, sizes in (
        (samples.weather, "a month and 30 years by the hour", ("csv", "smet", "nc"), (720, 263000)),
        (samples.terrain, "10,000 and 9 million cells", ("tif", "asc"), (100, 3000)),
        (samples.mesh, "1,000 and a million triangles", ("obj", "ply", "stl"), (23, 708)),
    ):
        for suffix in suffixes:
            files = (make(timer.folder / f"read.{suffix}", size) for size in sizes)
            side_by_side(f"{suffix}: {what}", *(timer.nivis("inspect", file) for file in files))


def writers(timer: Timer) -> None:
    scenes = [samples.scenario(timer.folder, side, 2) for side in (48, 480)]
    settings = (*NO_WIND, "initial.swe_mm=100", "output.every='1 h'", "radiation.sky_rays=16",
                "time.end=1990-12-01T04:00:00Z")
    for name in ("hdf5", "vdb", "mesh", "geotiff", "png", "report"):
        runs = [timer.run(scene, *settings, f"output.formats=['{name}']", threads=1).summary
                for scene in scenes]
        side_by_side(f"{name}: 4 frames of 2,300 and 230,000 cells",
                     *(f"{run['seconds.output'] + run['seconds.preview']:.2f} s" for run in runs))
    side_by_side("checkpoint: one", *(f"{run['seconds.checkpoint']:.2f} s" for run in runs))


def scaling(timer: Timer) -> None:
    def run(side: int, days: int, threads: int = 1) -> Any:
        return timer.run(samples.scenario(timer.folder, side, days), threads=threads)

    small, large, long = run(128, 10), run(405, 10), run(128, 100)
    for process in PROCESSES:
        side_by_side(f"{process}: ns a site and step, 16,000 and 164,000 sites",
                     *(f"{cost.ns_per_site_step(cost.summary[f'seconds.{process}']):.0f}"
                       for cost in (small, large)))
    for what, cost in (("sites", large), ("days", long)):
        timer.judge(f"time at ten times the {what}", cost.cpu_s / small.cpu_s, most=12)
        timer.judge(f"memory at ten times the {what}", cost.memory_MB / small.memory_MB, most=12)
    speed_up = large.wall_s / run(405, 10, threads=2).wall_s
    timer.judge("two threads over one, 164,000 sites", speed_up, least=1.8)
    timer.judge("serial fraction by Amdahl's law", 2 / speed_up - 1)


def bandwidth(timer: Timer) -> None:
    rows = csv.reader(timer.bench.program("bandwidth_benchmark").splitlines())
    rates = {(name, threads): float(rate) for name, threads, rate in rows}
    for (name, threads), rate in rates.items():
        if name == "triad":
            timer.judge(f"triad on {threads} threads, GB/s", rate)
        else:
            timer.judge(f"{name} over the triad, {threads} threads", rate / rates["triad", threads],
                        least=0.5)


def peers(timer: Timer) -> None:
    def peer(name: str, *options: str) -> Any:
        command = [f"{os.environ['NIVIS_PEERS']}/{name}", str(timer.folder / name), *options]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    wind: list[object] = []
    heat: list[object] = []
    if "NIVIS_PEERS" in os.environ:
        wind = [peer("openfoam_block", *options)["within_1_percent"]["cpu_s"]
                for options in (("-n", "4", "--scheme", "upwind"), ("-n", "8"))]
        heat = [peer("openfoam_conduction")["cpu_ns_per_cell_step"]]
    programs: dict[str, list[object]] = {"wind": wind, "heat": heat, "cover": [], "flakes": [2]}
    for name, arguments in programs.items():
        command = [str(part) for part in (ROOT / f"build/bin/{name}_benchmark", *arguments)]
        # Started from here, a program would count our memory as its own.
        if subprocess.run(["/usr/bin/time", "-o", os.devnull, *command]).returncode != 0:
            timer.missed.append(name)


def seasons(timer: Timer) -> None:
    totalp = ROOT / "validation/snow-totalp/scenario.toml"
    files = [f"{key}.file={json.dumps(str(timer.bench.shared(f'inputs/{key}/{name}')))}"
             for key, name in (("terrain", "totalp_10m.dem"),
                               ("weather", "weissfluhjoch_1995-96.smet"))]
    for what, settings, most in (("without wind", NO_WIND, 0.2), ("with everything", (), 1)):
        cost = timer.run(totalp, *files, "time.end=1996-06-16T00:00:00Z", *settings, threads=1)
        timer.judge(f"Totalp season {what}, CPU s", cost.cpu_s)
        timer.judge("  over openAMUNDSEN, a cell and step",
                    cost.ns_per_site_step(cost.cpu_s) / OPENAMUNDSEN_NS, most=most)


def main() -> int:
    groups = {group.__name__: group
              for group in (commands, readers, writers, scaling, bandwidth, peers, seasons)}
    parser = argparse.ArgumentParser(prog="scripts/benchmark")
    parser.add_argument("groups", nargs="*", metavar="GROUP", choices=[[], *groups],
                        help=", ".join(groups))
    data = os.environ.get("NIVIS_DATA")
    timer = Timer(Bench("speed", Path(data).resolve() if data else None))
    for name in parser.parse_args().groups or groups:
        print(f"\n{name}", flush=True)
        try:
            groups[name](timer)
        except MissingData as missing:
            print(f"  skipped: the folder named by NIVIS_DATA must hold {missing}")
    return 1 if timer.missed else 0


if __name__ == "__main__":
    sys.exit(main())
