"""What a study is given: the programs, the measured data, and a folder for its results."""
import json
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parent.parent
Figures = dict[str, float]


class MissingData(Exception):
    """The study cannot run without this file or folder."""


def read_table(file: Path) -> Any:
    """A CSV file as an array with named columns."""
    return np.genfromtxt(file, delimiter=",", names=True, dtype=None, encoding="utf-8")


def set_options(settings: Iterable[str]) -> list[str]:
    """The command line's words for these `key=value` settings."""
    return [word for setting in settings for word in ("--set", setting)]


def flatten(tree: dict[str, Any], prefix: str = "") -> Figures:
    """The numbers in nested objects, under dotted names."""
    figures: Figures = {}
    for key, value in tree.items():
        if isinstance(value, dict):
            figures |= flatten(value, f"{prefix}{key}.")
        elif isinstance(value, (int, float)):
            figures[prefix + key] = value
    return figures


@dataclass(frozen=True)
class Bench:
    study: str
    data_root: Path | None

    @property
    def folder(self) -> Path:
        return ROOT / "validation" / self.study

    @property
    def output(self) -> Path:
        folder = ROOT / "build" / "validation" / self.study
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def data(self, name: str = "") -> Path:
        """A file of the study's own measured data."""
        return self.shared(f"validation/{self.study}/{name}")

    def shared(self, name: str) -> Path:
        if self.data_root is None or not (self.data_root / name).exists():
            raise MissingData(name)
        return self.data_root / name

    def program(self, name: str, *arguments: object) -> str:
        """Runs a program of the build, and returns what it printed."""
        command = [str(part) for part in (ROOT / "build" / "bin" / name, *arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def benchmark(self, name: str, *arguments: object) -> str:
        """The same for a program that is built with the tests, which is brought up to date."""
        subprocess.run([str(ROOT / "scripts" / "build"), "--tests", name], check=True)
        return self.program(name, *arguments)

    def scenario(self, name: str = "scenario.toml") -> Path:
        """A copy of the study's scenario, with $DATA standing for its data's folder."""
        text = (self.folder / name).read_text()
        if "$DATA" in text:
            text = text.replace("$DATA", json.dumps(str(self.data()), ensure_ascii=False)[1:-1])
        copy = self.output / name
        copy.write_text(text)
        return copy

    def run(self, name: str = "scenario.toml") -> Figures:
        """Runs a scenario. Its report.html holds the plots; returns its summary's numbers."""
        results = self.output / Path(name).stem
        self.program("nivis", "run", self.scenario(name), "--output", results, "--overwrite")
        return flatten(json.loads((results / "summary.json").read_text()))

    def wind(self, case: str, points: Any, height: str, *settings: str) -> Any:
        """The wind at rows of x, y and the column named `height`, with these keys changed."""
        file = self.output / f"{case}_points.csv"
        np.savetxt(file, points, delimiter=",", header=f"x_m,y_m,{height}", comments="")
        results = self.output / case
        self.program("nivis", "wind", self.scenario(), "--probes", file, "--output", results,
                     *set_options(settings))
        return read_table(results / "probes.csv")

    def save(self, figure: Figure) -> None:
        figure.savefig(self.output / "plot.png", dpi=110)
