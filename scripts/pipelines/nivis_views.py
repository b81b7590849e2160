"""What nivis's pipelines share. Any pipeline can import it."""
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

Proxy = Any  # ParaView makes the classes of its sources, filters and views at run time
Colour = tuple[float, float, float]

INK, BACKGROUND = (1.0, 1.0, 1.0), (0.2, 0.27, 0.37)
BARE, SNOW, DEEP_SNOW = (0.42, 0.39, 0.33), (0.97, 0.98, 1.0), (0.16, 0.4, 0.72)
WATER, ICE = (0.05, 0.16, 0.26), (0.62, 0.82, 0.9)
LEAST_SNOW_M = 0.01


def channel(name: str) -> Proxy:
    """The source that the run feeds under this name."""
    return simple.FindSource(name) or simple.TrivialProducer(registrationName=name)


def dataset(name: str) -> Any:
    """A channel's present VTK dataset."""
    return channel(name).GetClientSideObject().GetOutputDataObject(0)


def values(name: str, array: str) -> NDArray[Any]:
    """A channel's present values, with no copy. They hold until the next state comes."""
    data = dataset(name)
    found = data.GetPointData().GetArray(array) or data.GetCellData().GetArray(array)
    return np.asarray(vtk_to_numpy(found))


def points_m(name: str) -> NDArray[Any]:
    return np.asarray(vtk_to_numpy(dataset(name).GetPoints().GetData()))


def downhill_deg() -> float:
    """The bearing towards which the ground falls overall; south, where it is nearly level."""
    ground_m = points_m("ground") - points_m("ground").mean(axis=0)
    east, north = -np.linalg.lstsq(ground_m[:, :2], ground_m[:, 2], rcond=None)[0]
    return math.degrees(math.atan2(east, north)) if math.hypot(east, north) > 0.05 else 180.0


def between(source: Proxy, array: str, low: float, high: float, on: str = "POINTS") -> Proxy:
    return simple.Threshold(
        Input=source, Scalars=[on, array], LowerThreshold=low, UpperThreshold=high)


def on_top_of_snow(source: Proxy) -> Proxy:
    return simple.WarpByScalar(
        Input=source, Scalars=["POINTS", "snow_depth_m"], UseNormal=1, Normal=[0, 0, 1])


class Picture:
    """A view with the date in its corner, saved as NAME_0001.png and so on."""

    def __init__(self, name: str) -> None:
        if dataset("ground").GetNumberOfPoints() == 1:
            raise SystemExit("a single column has no scene to draw. Give it a [terrain].")
        self.view = simple.CreateView("RenderView")
        self.view.ViewSize = [1280, 720]
        self.view.OrientationAxesVisibility = 0
        self.view.UseColorPaletteForBackground = 0
        self.view.Background = BACKGROUND
        self.view.UseFXAA = 1
        self.view.KeyLightWarmth = 0.52
        self.view.KeyLightIntensity = 0.8
        self.view.KeyLightAzimuth = 50
        self.view.KeyLightElevation = 45
        self.height_scale = 1.0
        self._legends = 0
        self._date = simple.Text()
        simple.Show(self._date, self.view, Color=INK, FontSize=17, Justification="Right",
                    WindowLocation="Lower Right Corner")
        extractor = simple.CreateExtractor("PNG", self.view, registrationName=name)
        extractor.Writer.FileName = name + "_{timestep:04d}.png"
        extractor.Writer.ImageResolution = self.view.ViewSize

    def show(self, source: Proxy, colour: Colour = SNOW) -> Proxy:
        display = simple.Show(source, self.view)
        display.Representation = "Surface"
        display.ColorArrayName = ["POINTS", ""]
        display.DiffuseColor = display.AmbientColor = colour
        display.Ambient, display.Diffuse = 0.25, 0.78
        display.Scale = [1, 1, self.height_scale]
        return display

    @staticmethod
    def unlit(display: Proxy) -> None:
        """So that its colours are those of the legend."""
        display.Ambient, display.Diffuse = 1, 0

    def paint(self, source: Proxy, array: str, title: str, on: str = "POINTS") -> Proxy:
        """Shows a source in the colours of an array, which `set_colours` chooses."""
        display = self.show(source)
        display.ColorArrayName = [on, array]
        display.LookupTable = simple.GetColorTransferFunction(array)
        display.LookupTable.AutomaticRescaleRangeMode = "Never"
        legend = simple.GetScalarBar(display.LookupTable, self.view)
        if legend.Title != title:
            self._place_legend(legend, title)
        return display

    def _place_legend(self, legend: Proxy, title: str) -> None:
        simple.SetProperties(
            legend, Title=title, ComponentTitle="", TitleColor=INK, LabelColor=INK,
            TitleFontSize=15, LabelFontSize=13, AutoOrient=0, Orientation="Horizontal",
            WindowLocation="Any Location", Position=[0.04 + 0.24 * self._legends, 0.025],
            ScalarBarLength=0.19, ScalarBarThickness=10, AddRangeLabels=0, LabelFormat="%g",
            AutomaticLabelFormat=0, Visibility=1)
        self._legends += 1

    def look_at(self, bounds: Sequence[float], bearing_deg: float, elevation_deg: float,
                zoom: float = 1) -> None:
        """Frames a box from a camera at this bearing, clockwise from +y."""
        bearing, elevation = math.radians(bearing_deg), math.radians(elevation_deg)
        towards_eye = np.array([math.sin(bearing) * math.cos(elevation),
                                math.cos(bearing) * math.cos(elevation), math.sin(elevation)])
        low, high = np.reshape(bounds, (3, 2)).T * [1, 1, self.height_scale]
        centre = (low + high) / 2 - [0, 0, 0.06 * np.linalg.norm(high - low)]  # above the legends
        distance_m = 1.3 * np.linalg.norm(high - low) / zoom
        self.view.CameraFocalPoint = list(centre)
        self.view.CameraPosition = list(centre + distance_m * towards_eye)
        self.view.CameraViewUp = [0, 0, 1]

    def stamp(self, remark: str = "") -> None:
        time_utc = dataset("surface").GetFieldData().GetAbstractArray("time_utc").GetValue(0)
        self._date.Text = f"{remark}\n{time_utc[:10]} {time_utc[11:16]} UTC"


def set_colours(array: str, stops: Sequence[tuple[float, Colour]]) -> None:
    table = simple.GetColorTransferFunction(array)
    table.ColorSpace = "Lab"
    table.NanColor = BARE
    table.RGBPoints = [number for value, colour in stops for number in (value, *colour)]


class WinterScene:
    """The ground and the roofs under their snow, the lakes and the objects."""

    def __init__(self, picture: Picture, ground: Proxy | None = None) -> None:
        ground = ground or channel("ground")
        self._white_m = self._blue_m = 5 * LEAST_SNOW_M
        snow = simple.GenerateSurfaceNormals(
            Input=simple.ExtractSurface(Input=on_top_of_snow(ground)), registrationName="snow")
        picture.paint(snow, "snow_depth_m", "Snow depth (m)")
        if values("ground", "water_depth_m").any():
            self._show_lakes(picture, ground)
        if dataset("objects").GetNumberOfCells():
            self._show_objects(picture)

    @staticmethod
    def _show_lakes(picture: Picture, ground: Proxy) -> None:
        lakes = between(ground, "water_depth_m", 1e-6, 1e6)
        bare = between(lakes, "snow_depth_m", 0, LEAST_SNOW_M)
        above_snow = simple.Transform(Input=bare, registrationName="lakes")
        above_snow.Transform.Translate = [0, 0, 3 * LEAST_SNOW_M]
        picture.paint(above_snow, "ice_thickness_m", "Bare ice (m)")
        set_colours("ice_thickness_m", [(0, WATER), (0.01, (0.3, 0.5, 0.62)), (0.3, ICE)])

    @staticmethod
    def _show_objects(picture: Picture) -> None:
        picture.show(channel("objects"), (0.45, 0.3, 0.2))
        roofs = between(channel("sites"), "object", 0, 1e9)
        covered = between(roofs, "snow_depth_m", LEAST_SNOW_M, 1e6)
        tiles = simple.Glyph(
            Input=on_top_of_snow(covered), GlyphType="Box", GlyphMode="All Points", ScaleFactor=1,
            ScaleArray=["POINTS", "No scale array"], registrationName="roofs",
            OrientationArray=["POINTS", "No orientation array"])
        cell_m = np.linalg.norm(np.ptp(points_m("ground")[:2, :2], axis=0))
        simple.SetProperties(tiles.GlyphType, XLength=cell_m, YLength=cell_m, ZLength=cell_m / 2)
        # Lit evenly, or a pitched roof would show as stairs.
        simple.SetProperties(
            picture.paint(tiles, "snow_depth_m", "Snow depth (m)"), Ambient=0.9, Diffuse=0)

    def update(self) -> None:
        """Usual depths are white and drifts blue. The scale only grows, so that thaws show."""
        usual_m, deep_m = np.percentile(values("ground", "snow_depth_m"), [50, 99.8])
        self._white_m = max(self._white_m, usual_m)
        self._blue_m = max(self._blue_m, deep_m, 1.5 * self._white_m)
        set_colours("snow_depth_m", [(0, BARE), (LEAST_SNOW_M, SNOW), (self._white_m, SNOW),
                                     (self._blue_m, DEEP_SNOW)])
