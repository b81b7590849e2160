# script-version: 2.0
"""Tells the viewer which step it is at, and holds the run back until the viewer listens."""
import pathlib
import time

from paraview import catalyst, simple

options = catalyst.Options()
surface = simple.TrivialProducer(registrationName="surface")


def catalyst_execute(info):
    pathlib.Path("step").write_text(str(info.timestep))
    while info.timestep == 3 and not pathlib.Path("listening").exists():
        time.sleep(0.02)
