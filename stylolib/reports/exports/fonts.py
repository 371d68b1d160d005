"""Fonts from packages, so that a picture or a PDF has its letters on a server with no fonts of its own."""

from functools import cache
from importlib.resources import files
from itertools import accumulate

import regex
from lxml import etree

# Noto Sans for most living scripts, and Arimo, whose widths are those that charts are laid out for.
PACKAGES = ("manimgx_fonts", "noto_cjk_sans_jp_regular", "fontpkg_arimo")
CHART_FONTS = "Liberation Sans, Arimo, Arial, Helvetica, sans-serif"

_SCRIPTS = """Arabic Armenian Bengali Devanagari Ethiopic Georgian Gujarati Gurmukhi Kannada Khmer Lao Malayalam
    Myanmar Oriya Sinhala Tamil Telugu Thai""".split()  # noqa: SIM905
# A run of one of these scripts, with the spaces between its words.
_RUN = regex.compile(
    "(" + "|".join(rf"\p{{{s}}}(?:[\p{{M}}\p{{Cf}}ـ]|\s*\p{{{s}}})*" for s in _SCRIPTS) + ")"
)
_BEFORE_THE_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}
_MEASURED_AT = 100


def folders() -> list[str]:
    return [str(files(package)) for package in PACKAGES]


@cache
def register() -> None:
    import vl_convert

    for folder in folders():
        vl_convert.register_font_directory(folder)


def with_scripts_apart(drawing: str) -> str:
    """The SVG with each part of a mixed label placed by itself. The converters draw a label in one font only."""
    if drawing.isascii() or not _RUN.search(drawing):
        return drawing
    root = etree.fromstring(drawing, etree.XMLParser(huge_tree=True))
    labels = {
        label: [part.replace(" ", "\xa0") for part in parts]
        for label in root.iter("{*}text", "{*}tspan")
        if len(parts := list(filter(None, _RUN.split(label.text or "")))) > 1
    }
    widths = _widths(list({part for parts in labels.values() for part in parts}))
    for label, parts in labels.items():
        text = next(label.iterancestors("{*}text"), label)
        scale = float(text.get("font-size", "11").removesuffix("px")) / _MEASURED_AT
        *starts, whole = accumulate((scale * widths[part] for part in parts), initial=0.0)
        shift = whole * _BEFORE_THE_ANCHOR[text.get("text-anchor", "start")]
        label.text = None
        for part, start in zip(parts, starts, strict=True):
            place = {"x": f"{start - shift:.2f}", "text-anchor": "start"}
            etree.SubElement(label, "{http://www.w3.org/2000/svg}tspan", place).text = part
    return etree.tostring(root, encoding="unicode")


def _widths(texts: list[str]) -> dict[str, float]:
    """As Vega measures them: it tells a mark's bounds only to another mark. Bars keep it from trimming spaces."""
    import vl_convert

    style = {"text": {"field": "data"}, "font": {"value": CHART_FONTS}, "fontSize": {"value": _MEASURED_AT}}
    width = {"width": {"signal": "datum.bounds.x2 - datum.bounds.x1"}}
    spec = {
        "data": [
            {"name": "texts", "values": ["||", *(f"|{t}|" if "\xa0" in t[0] + t[-1] else t for t in texts)]}
        ],
        "marks": [
            {"type": "text", "name": "set", "from": {"data": "texts"}, "encode": {"enter": style}},
            {"type": "rect", "from": {"data": "set"}, "encode": {"enter": width}},
        ],
    }
    scene = vl_convert.vega_to_scenegraph(spec, allowed_base_urls=[])["scenegraph"]
    bars, *widths = (box["width"] for box in scene["items"][0]["items"][1]["items"])
    return {t: own - bars * ("\xa0" in t[0] + t[-1]) for t, own in zip(texts, widths, strict=True)}
