"""Does what a user does in ParaView: opens results, colours them, and saves a Catalyst state."""
import os
import sys

from paraview import catalyst, simple
from paraview.detail.catalyst_export import save_catalyst_state

results, script = sys.argv[1:]
reader = simple.OpenDataFile(results, registrationName=os.path.basename(results))
view = simple.CreateRenderView(ViewSize=[400, 400])
surface = simple.ExtractBlock(Input=reader, Selectors=["/Root/surface"])
simple.ColorBy(simple.Show(surface, view), ("POINTS", "snow_depth_m"))
simple.GetColorTransferFunction("snow_depth_m").RescaleTransferFunction(0, 0.5)
simple.ResetCamera(view)
simple.CreateExtractor("PNG", view).Writer.ImageResolution = view.ViewSize
save_catalyst_state(script, catalyst.Options())
