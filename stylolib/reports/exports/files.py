"""Files for other programs, written from a report's data."""

from array import array
from collections.abc import Callable, Mapping
from itertools import chain
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker  # type: ignore[import-not-found]

from stylolib.reading.formats.frequency_tables import table_text, word_list_text
from stylolib.reports.exports.pictures import xml_text
from stylolib.reports.exports.spreadsheets import csv_bytes
from stylolib.reports.schema import FileName

Data = Mapping[str, Any]
GEXF, VIZ = "http://www.gexf.net/1.2draft", "http://www.gexf.net/1.2draft/viz"


def _distances(data: Data) -> bytes:
    rows = ([name, *row] for name, row in zip(data["texts"], data["distances"], strict=True))
    return csv_bytes(chain([["Text", *data["texts"]]], rows))


def _gexf(data: Data) -> bytes:
    make, viz = ElementMaker(namespace=GEXF, nsmap={None: GEXF, "viz": VIZ}), ElementMaker(namespace=VIZ)
    nodes = (
        make.node(
            make.attvalues(make.attvalue({"for": "group", "value": xml_text(group)})),
            viz.position(x=f"{30 * x:.1f}", y=f"{30 * y:.1f}", z="0"),
            id=str(number),
            label=xml_text(name),
        )
        for number, (name, group, (x, y)) in enumerate(
            zip(data["texts"], data["groups"], data["network"]["positions"], strict=True)
        )
    )
    edges = (
        make.edge(id=str(number), source=str(one), target=str(other), weight=str(weight))
        for number, (one, other, weight) in enumerate(data["network"]["edges"])
    )
    fields = make.attributes({"class": "node"}, make.attribute(id="group", title="group", type="string"))
    graph = make.graph(fields, make.nodes(*nodes), make.edges(*edges), defaultedgetype="undirected")
    return etree.tostring(
        make.gexf(graph, version="1.2"), xml_declaration=True, encoding="UTF-8", pretty_print=True
    )


FILE_WRITERS: dict[FileName, Callable[[Data], bytes]] = {
    "distances.csv": _distances,
    "table_with_frequencies.txt": lambda data: table_text(
        data["texts"], data["terms"], [array("d", row) for row in data["frequencies"]]
    ).encode(),
    "wordlist.txt": lambda data: word_list_text(data["terms"]).encode(),
    "network.gexf": _gexf,
    "tree.nwk": lambda data: "".join(
        f"{data[key]}\n" for key in ("tree", "consensus") if key in data
    ).encode(),
}
