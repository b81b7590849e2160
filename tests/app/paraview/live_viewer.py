"""Attaches to a run that has begun, watches, pauses, watches and leaves."""
import json
import pathlib
import time

from paraview import live
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject

FOLDER = pathlib.Path("results/case/catalyst")


def serve_until(done):
    deadline = time.monotonic() + 120
    while not done():
        assert time.monotonic() < deadline
        live.ProcessServerNotifications()
        time.sleep(0.01)


def step():
    return int((FOLDER / "step").read_text() or 0) if (FOLDER / "step").exists() else 0


def watch():
    swe_mm = {}
    extracts = []

    def on_step(*_):
        if not extracts:
            extracts.append(live.ExtractCatalystData(link, "surface"))
        data = extracts[0].GetClientSideObject().GetOutputDataObject(0)
        if data and data.GetNumberOfPoints():
            time_utc = data.GetFieldData().GetAbstractArray("time_utc").GetValue(0)
            swe_mm[time_utc] = float(WrapDataObject(data).PointData["swe_mm"].mean())

    serve_until(lambda: step() == 3)
    link = live.ConnectToCatalyst("localhost", 22222)
    link.AddObserver("UpdateEvent", on_step)
    (FOLDER / "listening").touch()
    serve_until(lambda: len(swe_mm) >= 3)

    live.PauseCatalyst(link)
    rest(2)
    paused_at = step()
    rest(1)
    steps_in_pause = step() - paused_at
    live.PauseCatalyst(link, False)
    seen = len(swe_mm)
    serve_until(lambda: len(swe_mm) > seen)
    return {"swe_mm": swe_mm, "steps_in_pause": steps_in_pause}


def rest(seconds):
    end = time.monotonic() + seconds
    serve_until(lambda: time.monotonic() > end)


pathlib.Path("viewer.json").write_text(json.dumps(watch()))
