"""Charts as SVG, PNG and PDF, drawn for print."""

import json
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from stylolib.errors import Refusal
from stylolib.reports.charts import palette, plane, printed_plane
from stylolib.reports.exports import fonts

FORMATS = ("svg", "png", "pdf")
PRINT = {
    "background": "white",
    "font": fonts.CHART_FONTS,
    "axis": {"labelFontSize": 11},
    "legend": {"labelFontSize": 12, "labelLimit": 300},
}
PRINT_SCALE, MOST_PIXELS = 300 / 72, 30_000_000
# Journals' usual widths, in millimetres. Any other from the narrowest to the widest can be asked for.
COLUMNS = {"One column": 85, "One and a half": 130, "Two columns": 180}
NARROWEST, WIDEST = 60, 400
WIDTHS = f"A figure's width is a number of millimetres, from {NARROWEST} to {WIDEST}."
# At a given width a pixel is 3/4 of a point, so that type is of 7 to 9 points.
PIXELS_A_MM, POINTS_A_MM = 96 / 25.4, 72 / 25.4
NARROWEST_PLOT = 90
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
Spec = dict[str, Any]


def xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def svg(spec: Spec, *, width: float | None = None, grey: bool = False, stretch: bool = True) -> str:
    """`width` is in millimetres. Without `stretch`, a narrower chart keeps its own."""
    if width is not None and not NARROWEST <= width <= WIDEST:
        raise Refusal(WIDTHS)
    # A copy in which no two parts are one object.
    spec, is_plane = json.loads(json.dumps(spec)), plane.is_plane(spec)
    if grey:
        _grey_groups(spec)
    if is_plane:
        spec = printed_plane.bare(spec)
    if width:
        _fit(spec, width * PIXELS_A_MM, stretch=stretch, is_plane=is_plane)
    drawing = _drawn(printed_plane.identified(spec, may_grow=not width) if is_plane else spec)
    if not (width or grey):
        return drawing
    root = etree.fromstring(drawing, etree.XMLParser(huge_tree=True))
    if grey:
        _grey_paints(root)
    if width:
        across, down = size(drawing)
        scale = width / across if stretch else min(width / across, 1 / PIXELS_A_MM)
        root.attrib.update({"width": f"{across * scale:.2f}mm", "height": f"{down * scale:.2f}mm"})
    return etree.tostring(root, encoding="unicode")


def size(drawing: str) -> tuple[float, float]:
    """In the drawing's own pixels."""
    found = re.search(r'viewBox="0 0 ([\d.]+) ([\d.]+)"', drawing)
    assert found, "Vega states a drawing's size"
    return float(found[1]), float(found[2])


def picture(spec: Spec, extension: str, *, width: float | None = None, grey: bool = False) -> bytes:
    import vl_convert

    drawing = svg(spec, width=width, grey=grey)
    if extension == "svg":
        return drawing.encode()
    across, down = size(drawing)
    if width:
        # The converter takes a pixel for a point.
        across, down = width * POINTS_A_MM, width * POINTS_A_MM * down / across
        drawing = re.sub(r'width="\S+" height="\S+"', f'width="{across}" height="{down}"', drawing, count=1)
    if extension == "pdf":
        return vl_convert.svg_to_pdf(drawing)
    return vl_convert.svg_to_png(drawing, ppi=72 * min(PRINT_SCALE, (MOST_PIXELS / across / down) ** 0.5))


def _drawn(spec: Spec) -> str:
    import vl_convert

    fonts.register()
    # No address is allowed, so nothing is fetched whatever a spec holds.
    drawing = vl_convert.vegalite_to_svg(spec, config=PRINT, allowed_base_urls=[])
    return fonts.with_scripts_apart(xml_text(drawing))


def _fit(spec: Spec, pixels: float, *, stretch: bool, is_plane: bool) -> None:
    """Resizes the plots and not the type. Grids and round trees have one shape, and can only be scaled."""
    plots = [plot for plot in _plots(spec) if isinstance(plot.get("width"), int | float)]
    if not plots or plots[0]["width"] == plots[0].get("height"):
        return
    groups = [str(group) for _, scale in palette.group_scales(spec) for group in scale["domain"]]
    entry = 30 + 6.5 * max(map(len, groups), default=0)
    above = {"orient": "top", "direction": "horizontal", "columns": max(int((pixels - 60) // entry), 1)}
    spec["config"] = spec.get("config", {}) | {"legend": spec.get("config", {}).get("legend", {}) | above}
    # Twice, since a legend or a title that is wider than the plot hides some of the excess.
    for _ in range(2):
        excess = size(_drawn(spec))[0] - pixels
        if abs(excess) < 2 or (excess < 0 and not stretch):
            break
        for plot in plots:
            plot["width"] = max(round(plot["width"] - excess), NARROWEST_PLOT)
    if is_plane:
        spec["height"] = round(spec["width"] * (0.75 if len(spec["data"]["values"]) < 40 else 1.1))


def _plots(spec: Spec) -> Iterator[Spec]:
    yield spec
    for part in [*spec.get("vconcat", []), *([spec["spec"]] if "spec" in spec else [])]:
        yield from _plots(part)


def _grey_groups(spec: Spec) -> None:
    """Colours of one lightness would turn into one grey, so groups get evenly spaced greys, and shapes in turn."""
    for channel, scale in list(palette.group_scales(spec)):
        groups = palette.groups_of(scale)
        # Five greys, since five and the six shapes have no common factor.
        steps = min(len(groups), 5) if len(groups) > 7 else len(groups)
        greys = [f"#{f'{20 + 160 * n // max(steps - 1, 1):02x}' * 3}" for n in range(steps)]
        styles = greys if channel == "color" else palette.SHAPES
        palette.restyle(scale, {group: styles[n % len(styles)] for n, group in enumerate(groups)})


def _grey_paints(root: Any) -> None:
    for element in root.iter("{*}*"):
        for name in ("fill", "stroke", "stop-color"):
            paint = element.get(name, "")
            if re.fullmatch("#[0-9a-fA-F]{6}", paint):
                red, green, blue = bytes.fromhex(paint[1:])
            elif paint.startswith("rgb("):
                red, green, blue = map(int, re.findall(r"\d+", paint))
            else:
                continue
            element.set(name, "#" + f"{round(0.299 * red + 0.587 * green + 0.114 * blue):02x}" * 3)
