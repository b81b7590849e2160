# script-version: 2.0
"""Saves what ParaView sees of each frame: as a pipeline, or given fields.xmf2, from that file."""
import sys

import numpy as np
from paraview import catalyst, simple
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
from vtkmodules.vtkFiltersCore import vtkCellCenters


def output_of(source, hours):
    source.UpdatePipeline(hours)
    return source.GetClientSideObject().GetOutputDataObject(0)


def save(number, hours, surface, volume, **more):
    centres = vtkCellCenters()
    centres.SetInputData(volume.VTKObject)
    centres.Update()
    arrays = {name: data[name] for data in (surface.PointData, volume.CellData)
              for name in data.keys()}
    np.savez(f"{number:04d}.npz", hours=hours, points_m=surface.Points, **arrays, **more,
             centres_m=WrapDataObject(centres.GetOutput()).Points)


def catalyst_execute(info):
    surface, volume, sites, ground, objects = (
        WrapDataObject(output_of(source, info.time)) for source in sources)
    save(info.timestep, info.time, surface, volume, sites_m=sites.Points, objects_m=objects.Points,
         site_load_kPa=sites.PointData["load_kPa"], ground_load_kPa=ground.PointData["load_kPa"])
    for name in sites.PointData.keys():
        sites.PointData[name][:] = -1


if __name__ == "__main__":
    reader = simple.OpenDataFile(sys.argv[1])
    for number, hours in enumerate(reader.TimestepValues, 1):
        blocks = output_of(reader, hours)
        save(number, hours, *(WrapDataObject(blocks.GetBlock(n)) for n in range(2)))
else:
    options = catalyst.Options()
    sources = [simple.TrivialProducer(registrationName=name)
               for name in ("surface", "volume", "sites", "ground", "objects")]
