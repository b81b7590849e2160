"""Times the program, and prints figures beside their targets."""
import json
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

from bench import ROOT, Bench, Figures, flatten, set_options


@dataclass(frozen=True)
class Cost:
    wall_s: float
    cpu_s: float
    memory_MB: float
    summary: Figures

    def ns_per_site_step(self, seconds: float) -> float:
        return 1e9 * seconds / (self.summary["sites"] * self.summary["steps"])

    def __str__(self) -> str:
        return f"{self.wall_s:7.2f} s {self.memory_MB:6.0f} MB"


@dataclass
class Timer:
    bench: Bench
    missed: list[str] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return self.bench.output

    def nivis(self, *arguments: object) -> Cost:
        """The whole process, start-up included. GNU time sees its memory apart from ours."""
        usage = self.folder / "usage.txt"
        command = ["/usr/bin/time", "-o", usage, "-f", "%U %S %M", ROOT / "build/bin/nivis"]
        start = time.perf_counter()
        done = subprocess.run([*map(str, command), *map(str, arguments)], capture_output=True,
                              text=True, cwd=self.folder)
        wall_s = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        user_s, system_s, peak_kB = map(float, usage.read_text().split())
        return Cost(wall_s, user_s + system_s, peak_kB / 1e3, {})

    def run(self, scenario: Path, *settings: str, threads: int = 2) -> Cost:
        cost = self.nivis("run", scenario, "--output", "run", "--overwrite", "--threads", threads,
                          *set_options(settings))
        summary = flatten(json.loads((self.folder / "run/summary.json").read_text()))
        return Cost(cost.wall_s, cost.cpu_s, cost.memory_MB, summary)

    def judge(self, what: str, value: float, least: float = 0, most: float = 0) -> None:
        met = value >= least and (most == 0 or value <= most)
        target = f"at most {most:g}" if most else f"at least {least:g}" if least else ""
        verdict = "" if not target else "met" if met else "MISSED"
        print(f"  {what:64} {value:8.3g}  {target:14} {verdict}", flush=True)
        if not met:
            self.missed.append(what)


def side_by_side(what: str, small: object, large: object) -> None:
    print(f"  {what:56} {small!s:>20} {large!s:>20}", flush=True)
