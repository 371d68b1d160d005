"""Downloads are measured as they are drawn: points in the SVG, and letters in the PDF that is made from it."""

import re
import struct
from copy import copy
from itertools import combinations

import numpy as np
import pypdfium2
import pytest
import vl_convert
from lxml import etree

import stylosite
from stylolib.errors import Refusal
from stylolib.reports.charts import bars, palette, text_map
from stylolib.reports.charts.author_colours import colour_by_author
from stylolib.reports.charts.key import Key
from stylolib.reports.exports import pictures
from stylolib.reports.schema import Section, Shading, Stretch
from stylolib.text.documents import MemoryStore
from stylolib.text.samples import Sample
from tests.building import documents
from tests.shared import CORPORA, needs_shared


def marks(root, kind):
    return [list(own) for own in root.iter("{*}g") if f"mark-{kind} role-mark" in own.get("class", "")]


def place(element):
    moves = " ".join(own.get("transform", "") for own in [element, *element.iterancestors()])
    return np.array(re.findall(r"translate\((.*?),(.*?)\)", moves), dtype=float).sum(axis=0)


def letter_boxes(labels):
    """Left, top, right and bottom of each label's ink. Each is measured on a line of its own."""
    height = 20 * len(labels) + 20
    sheet = etree.fromstring(f'<svg xmlns="http://www.w3.org/2000/svg" width="800" height="{height}"/>')
    for line, label in enumerate(labels, 1):
        sheet.append(copy(label))
        sheet[-1].set("transform", f"translate(400,{20 * line})")
    page = pypdfium2.PdfDocument(vl_convert.svg_to_pdf(etree.tostring(sheet, encoding="unicode")))[0]
    text = page.get_textpage()
    letters = (text.get_charbox(n) for n in range(text.count_chars()) if text.get_text_range(n, 1).strip())
    for line, label in enumerate(labels, 1):
        left, bottom, right, top = np.array([next(letters) for _ in "".join(label.text.split())]).T
        box = [left.min(), height - top.max(), right.max(), height - bottom.min()]
        yield box + np.tile(place(label) - [400, 20 * line], 2)


def check_every_point_is_identified(spec, **options):
    """The labels as they are printed."""
    root = etree.fromstring(pictures.svg(spec, **options))
    (points,), (labels, *key) = marks(root, "symbol"), marks(root, "text")
    names = [value["text"] for value in spec["data"]["values"]]
    assert len(labels) == len(points) == len(names)
    lines = " ".join(line.text for own in key for line in own)
    for name, label in zip(names, labels, strict=True):
        stem = name.rstrip("0123456789")
        number = label.text.split()[0]
        is_abridged = stem in lines and name.removeprefix(stem).lstrip("0") == number.lstrip("0")
        assert label.text == name or f"{number}: {name}" in lines or is_abridged
    centres = np.array([place(point) for point in points])
    leaders = [
        (place(own), np.array([own.get("x2"), own.get("y2")], float)) for own in marks(root, "rule")[1]
    ]
    boxes = np.array(list(letter_boxes(labels)))
    for one, other in combinations(boxes, 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]
    for row, box in enumerate(boxes):
        gaps = np.linalg.norm(np.maximum(np.maximum(box[:2] - centres, centres - box[2:]), 0), axis=1)
        assert gaps.min() > 2.5
        ends = [start + along for start, along in leaders if np.allclose(start, centres[row], atol=0.8)]
        is_led = any(np.maximum(box[:2] - end, end - box[2:]).max() < 7 for end in ends)
        assert is_led or gaps.argmin() == row
    return dict(zip(names, (label.text for label in labels), strict=True))


@pytest.fixture(scope="module")
def federalist():
    return stylosite.read(CORPORA / "federalist", language="en")


@needs_shared
@pytest.mark.parametrize("width", [None, 85, 180])
def test_the_federalists_map_identifies_every_paper(federalist, width):
    spec = stylosite.cluster(federalist, pictures="pca").charts[0].spec
    labels = check_every_point_is_identified(spec, width=width)
    assert len(labels) == 85
    assert labels["Hamilton: Federalist No. 83"] == "83"
    assert labels["Federalist No. 55"] == ("55" if width == 85 else "Federalist No. 55")


@needs_shared
def test_the_zeta_plot_identifies_every_segment(federalist):
    labels = check_every_point_is_identified(stylosite.contrast(federalist).charts[1].spec)
    assert all(label == name for name, label in labels.items() if name.startswith("Disputed"))


def map_of(names, points, questioned=0):
    store = MemoryStore()
    authors = [None] * questioned + [f"Writer {n % 9}" for n in range(len(names) - questioned)]
    texts = [store.add("", name=f"{name}.txt", author=own) for name, own in zip(names, authors, strict=True)]
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    key = Key(map(Sample.whole, texts))
    return text_map.chart(key, points, distances, title="", axes=["One", "Two"], note="").spec


def test_a_map_of_300_texts_in_clusters_identifies_every_one():
    random = np.random.default_rng(0)
    points = random.normal(size=(9, 2))[np.arange(300) % 9] * 3 + random.normal(size=(300, 2))
    names = [f"{random.choice(['Письмо', 'WOMAN', 'Mémoire'])} {n} of the year" for n in range(300)]
    labels = check_every_point_is_identified(map_of(names, points, questioned=12))
    assert all(labels[name] == name for name in names[:12])


def test_long_names_are_whole_in_the_key():
    names = [f"The life and opinions of a gentleman, volume {n}, with notes" for n in range(12)]
    spec = map_of(names, np.random.default_rng(1).normal(size=(12, 2)), questioned=2)
    assert check_every_point_is_identified(spec)[names[1]].startswith("2 The life and opinions")


def test_points_in_one_heap_are_given_by_place():
    points = np.array([[0, 0], [9, 9], *[[4.5, 2]] * 150])
    drawn = pictures.svg(map_of([f"Text {n}" for n in range(152)], points), width=85)
    labelled = {label.text for label in marks(etree.fromstring(drawn), "text")[0]}
    placed = set(re.findall("([0-9]+)\xa0\\(4.50*,\xa02.00*\\)", drawn))
    assert placed
    assert labelled | placed == set(map(str, range(152)))


@pytest.fixture(scope="module")
def grouped():
    return stylosite.cluster(
        documents(works=4, words=200), pictures="consensus,dendrogram,heatmap,pca", mfw=30
    )


def test_a_consensus_tree_prints_each_groups_support(grouped):
    support = sorted(round(100 * float(own)) for own in re.findall(r"\)([\d.]+):", grouped.data["consensus"]))
    drawn = etree.fromstring(pictures.svg(grouped.charts["Bootstrap consensus tree"].spec))
    assert len(set(support)) > 1
    assert sorted(int(number.text) for number in marks(drawn, "text")[0]) == support


def test_figures_take_a_journals_width_and_greyscale(grouped):
    for chart in grouped.charts.values():
        drawn = pictures.svg(chart.spec, width=85, grey=True)
        assert etree.fromstring(drawn).get("width") == "85.00mm"
        paints = re.findall(r'(?:fill|stroke|stop-color)="(?!none|url|white|black|transparent)(.+?)"', drawn)
        assert all(re.fullmatch(r"#(..)\1\1|#(.)\2\2", paint) for paint in paints)
    chart = grouped.charts["Dendrogram"]
    assert pictures.size(pictures.svg(chart.spec, width=85))[0] < 340, "its type has shrunk"
    pdf, png = (pictures.picture(chart.spec, extension, width=85) for extension in ("pdf", "png"))
    assert pypdfium2.PdfDocument(pdf)[0].get_width() == pytest.approx(85 / 25.4 * 72, abs=1)
    assert struct.unpack(">I", png[16:20])[0] == pytest.approx(85 / 25.4 * 300, abs=3)
    with pytest.raises(Refusal, match="from 60 to 400"):
        pictures.svg(chart.spec, width=5)


def colours(groups, authors):
    chart = bars.markers({"a": 1, "b": -1}, groups, title="", axis="", note="")
    stretches = [Stretch(start=0, end=1, label=group) for group in groups]
    shading = Shading(title="", document=0, stretches=stretches)
    colour_by_author([Section(title="", blocks=[chart, shading])], authors)
    assert chart.spec["encoding"]["color"]["scale"]["range"] == [
        palette.colour(shading.hues[g]) for g in groups
    ]
    return [shading.hues[group] for group in groups]


def test_authors_keep_their_colours_unless_two_would_look_alike():
    authors = [f"Writer {n}" for n in range(40)]
    assert colours(["Writer 5", "Writer 2"], authors) == [5, 2]
    assert colours(["Writer 5", "the others"], authors) == [5, len(palette.COLOURS) - 1]
    assert colours(["Writer 5", f"Writer {5 + len(palette.COLOURS)}"], authors) == [
        5,
        len(palette.COLOURS) - 1,
    ]
