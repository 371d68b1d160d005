"""Charts as SVG, PNG and PDF, drawn for print."""

import re
from typing import Any

FORMATS = ("svg", "png", "pdf")
PRINT = {
    "background": "white",
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",
    "axis": {"labelFontSize": 11},
    "legend": {"labelFontSize": 12},
}
PRINT_SCALE, MOST_PIXELS = 300 / 72, 30_000_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def svg(spec: dict[str, Any]) -> str:
    import vl_convert

    # No address is allowed, so nothing is fetched whatever a spec holds.
    return xml_text(vl_convert.vegalite_to_svg(spec, config=PRINT, allowed_base_urls=[]))


def size(drawing: str) -> tuple[float, float]:
    found = re.search(r'width="([\d.]+)" height="([\d.]+)"', drawing)
    assert found, "Vega states a drawing's size"
    return float(found[1]), float(found[2])


def picture(spec: dict[str, Any], extension: str) -> bytes:
    import vl_convert

    drawing = svg(spec)
    if extension == "png":
        width, height = size(drawing)
        return vl_convert.svg_to_png(
            drawing, ppi=72 * min(PRINT_SCALE, (MOST_PIXELS / width / height) ** 0.5)
        )
    return vl_convert.svg_to_pdf(drawing) if extension == "pdf" else drawing.encode()
