"""Inputs of any size, made from a fixed seed."""
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
from osgeo import gdal, osr

START = np.datetime64("1990-10-01T00:00")
CELL_M = 20


def mountains(side: int) -> Any:
    """Heights with the spectrum of real relief, whose slopes do not depend on the side."""
    wavenumber = np.hypot(np.fft.fftfreq(side, 1)[:, None], np.fft.rfftfreq(side, 1))
    noise = np.fft.rfft2(np.random.default_rng(1).normal(size=(side, side)))
    heights = np.fft.irfft2(noise / (wavenumber**2 + 0.015**2)**1.2, (side, side))
    return 2000 + heights * 0.4 * CELL_M / np.hypot(*np.gradient(heights)).mean()


def terrain(file: Path, side: int) -> Path:
    raster = gdal.GetDriverByName("MEM").Create("", side, side, 1, gdal.GDT_Float32)
    raster.SetGeoTransform((560000, CELL_M, 0, 5190000, 0, -CELL_M))
    raster.SetProjection(osr.GetUserInputAsWKT("EPSG:32632"))
    raster.GetRasterBand(1).WriteArray(mountains(side))
    gdal.Translate(str(file), raster)
    return file


def winters(hours: int) -> dict[str, Any]:
    """Hourly weather from October, with a storm from the west about once a week."""
    day = np.arange(1, hours + 1) / 24
    storm = np.maximum(np.sin(day * 0.9) + 0.5 * np.sin(day * 0.37), 0)
    season, noon = -np.sin(day * 2 * np.pi / 365), -np.cos((day + 0.03) * 2 * np.pi)
    return {"air_temperature_C": 10 * season + 3 * noon - 2,
            "relative_humidity_pct": 60 + 25 * storm,
            "wind_speed_m_s": 2 + 5 * storm,
            "wind_direction_deg": (270 + 120 * np.sin(day * 1.7) / (1 + 2 * storm)) % 360,
            "precipitation_mm_h": np.maximum(storm - 0.6, 0) * 1.5,
            "shortwave_W_m2": np.maximum(noon + 0.3 * season, 0)
            * (520 + 200 * season - 200 * storm)}


def weather(file: Path, hours: int) -> Path:
    columns = winters(hours)
    celsius, humidity, speed, direction, rain, sun = columns.values()
    stamps = (START + np.arange(1, hours + 1) * np.timedelta64(1, "h")).astype(str)
    if file.suffix == ".csv":
        rows = np.column_stack([np.char.add(stamps, "Z"), np.round([*columns.values()], 2).T])
        np.savetxt(file, rows, "%s", ",", header=",".join(["time", *columns]), comments="")
    elif file.suffix == ".smet":
        values = np.round([celsius + 273.15, humidity / 100, speed, direction, rain, sun], 2).T
        header = ("SMET 1.1 ASCII\n[HEADER]\nstation_id = made\nlatitude = 46.8\nlongitude = 9.8\n"
                  "altitude = 2000\nnodata = -999\ntz = 0\n"
                  "fields = timestamp TA RH VW DW PSUM ISWR\n[DATA]")
        np.savetxt(file, np.column_stack([stamps, values]), "%s", header=header, comments="")
    else:
        with netCDF4.Dataset(file, "w") as data:
            data.createDimension("time", hours)
            for name, unit, series in (
                    ("time", f"hours since {START}:00Z", np.arange(1, hours + 1)),
                    ("air_temperature", "degC", celsius), ("relative_humidity", "%", humidity),
                    ("wind_speed", "m s-1", speed), ("wind_from_direction", "degree", direction),
                    ("precipitation_flux", "kg m-2 s-1", rain / 3600),
                    ("surface_downwelling_shortwave_flux_in_air", "W m-2", sun)):
                variable = data.createVariable(name, "f8", "time")
                variable.setncatts({"standard_name": name, "units": unit})
                variable[:] = series
    return file


def mesh(file: Path, side: int) -> Path:
    """A rough roof 10 m wide, of about twice the square of `side` triangles, with z up."""
    y, x = np.indices((side, side)) * 10 / (side - 1)
    points = np.stack([x, y, 3 + np.sin(x) * np.cos(2 * y) / 3], -1).reshape(-1, 3).astype("<f4")
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = np.vstack([corner + [0, 1, side + 1], corner + [0, side + 1, side]])
    with file.open("wb") as out:
        if file.suffix == ".obj":
            np.savetxt(out, points, "v %.4f %.4f %.4f")
            np.savetxt(out, triangles + 1, "f %d %d %d")
        elif file.suffix == ".ply":
            out.write(f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
                      "property float x\nproperty float y\nproperty float z\n"
                      f"element face {len(triangles)}\nproperty list uchar int vertex_indices\n"
                      "end_header\n".encode() + points.tobytes())
            faces = np.zeros(len(triangles), "u1, 3<i4")
            faces["f0"], faces["f1"] = 3, triangles
            out.write(faces.tobytes())
        else:
            facets = np.zeros(len(triangles), "3<f4, (3,3)<f4, <u2")
            facets["f1"] = points[triangles]
            out.write(bytes(80) + np.uint32(len(facets)).tobytes() + facets.tobytes())
    return file


def scenario(folder: Path, side: int, days: int) -> Path:
    """Mountains of side x side cells, from December. With a side of 1, one column from October."""
    first = START + np.timedelta64(0 if side == 1 else 61, "D")
    text = (f"[time]\nstart = {first}:00Z\nend = {first + np.timedelta64(days, 'D')}:00Z\n"
            f"[weather]\nfile = '{weather(folder / 'station.csv', 24 * 800).name}'\n"
            "elevation_m = 2000\n")
    if side == 1:
        text += "[site]\nlatitude = 46.8\nlongitude = 9.8\nelevation_m = 2000\n"
    else:
        text += f"[terrain]\nfile = '{terrain(folder / f'ground_{side}.tif', side).name}'\n"
    file = folder / f"side_{side}_days_{days}.toml"
    file.write_text(text)
    return file
