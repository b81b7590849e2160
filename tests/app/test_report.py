"""The report in a real browser, and the pictures that it shows."""
import numpy as np
import pytest
from osgeo import gdal

from browser import Page
from program import POND, SCENE, read_rows, run, write_scenario

NAME = "<script>alert(1)</script><img src=x>"
MORE = f"""
[[probe]]
name = "{NAME}"
position_m = {list(POND)}
[[observations]]
file = "depths.csv"
probe = "{NAME}"
"""
MAP = "[document.getElementById('map-label').textContent, map.toDataURL()]"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_scenario(folder, SCENE.replace("ice_m = 0.2", "").replace("= 0.1", "= 8") + MORE)
    (folder / "depths.csv").write_text("time,snow_depth_m\n2025-01-10T06:00:00Z,0.2\n")
    run(folder, "--set", 'output.formats=["report", "png", "animation"]',
        "--set", "preview.width_px=400", "--set", "preview.height_px=300",
        "--set", "preview.elevation_deg=90", "--set", "preview.azimuth_deg=180")
    return folder / "results" / "case"


@pytest.fixture(scope="module")
def page(results):
    opened = Page(results / "report.html", results.parent / "browser")
    yield opened
    opened.close()


def test_the_page_has_every_part(page, results):
    page.save_screenshot(results.parent / "report.png")
    assert page.evaluate("[...document.querySelectorAll('h2')].map((h) => h.textContent)") == [
        "Maps", "Weather", "Snow and ground", "Lakes", "Snow loads on roofs",
        "Against observations", "Budgets and cost", "What was assumed"]
    start, came, went, end = page.evaluate("data.budgets.water")
    assert came >= 36 and start + came - went == pytest.approx(end)


def test_the_slider_changes_the_map(page):
    page.evaluate("document.getElementById('map-time').focus()")
    page.press("Home", 36)
    first = page.evaluate(MAP)
    page.press("ArrowRight", 39)
    second = page.evaluate(MAP)
    assert (first[0], second[0]) == ("2025-01-10T03:00:00Z", "2025-01-10T06:00:00Z")
    assert first[1] != second[1]


def test_each_view_shows_a_picture(page):
    for number in range(3):
        page.evaluate(f"views.children[{number}].click(); view.decode()")
        assert page.evaluate("view.naturalWidth") == 400
    frames = page.evaluate("""(async () => {
        const decoder = new ImageDecoder({data: bytesOf(data.animation), type: 'image/webp'});
        await decoder.tracks.ready;
        return decoder.tracks.selectedTrack.frameCount;})()""")
    assert frames == 4


def test_a_probes_name_stays_text(page, results):
    labels = page.evaluate(
        "Object.values(Chart.instances).flatMap((c) => c.data.datasets.map((set) => set.label))")
    assert f"{NAME}.swe_mm" in labels and "=1+1.swe_mm" in labels
    assert NAME in page.evaluate("document.querySelector('pre').textContent")
    assert page.evaluate("document.images.length") == 1
    assert {f"{NAME}.swe_mm", "'=1+1.swe_mm"} < set(read_rows(results / "series.csv")[0])


def test_the_page_has_no_errors_and_asks_for_nothing_else(page, results):
    page.evaluate("""const choice = document.getElementById('map-field');
        for (const option of choice.options) { option.selected = true; choice.oninput(); }""")
    assert not page.seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
    urls = {event["request"]["url"] for event in page.seen("Network.requestWillBeSent")}
    assert {url for url in urls if not url.startswith("data:")} == {
        (results / "report.html").as_uri()}


def test_no_ice_is_written_as_zero_with_no_sign(results):
    assert {row["</script>.white_ice_m"] for row in read_rows(results / "series.csv")} == {"0"}


def test_the_open_pond_is_the_warmest_place_in_the_thermal_view(results):
    brightness = gdal.Open(str(results / "thermal.png")).ReadAsArray()[:, 30:-40].sum(axis=0)
    row, column = np.argwhere(brightness > 0.9 * brightness.max()).mean(axis=0)
    # North is up, and the pond is in the north-west.
    assert 0.2 < column / 400 < 0.35 and 0.2 < (row + 30) / 300 < 0.4
