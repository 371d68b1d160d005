"""Files for other programs, written from a report's data."""

from array import array
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker  # type: ignore[import-not-found]

from stylolib.reading.formats.frequency_tables import table_lines, word_list_text
from stylolib.reports.exports.pictures import xml_text
from stylolib.reports.exports.spreadsheets import csv_lines
from stylolib.reports.schema import FileName

Data = Mapping[str, Any]
GEXF, VIZ = "http://www.gexf.net/1.2draft", "http://www.gexf.net/1.2draft/viz"


def _distances(data: Data) -> Iterable[bytes]:
    rows = ([name, *row] for name, row in zip(data["texts"], data["distances"], strict=True))
    return csv_lines(chain([["Text", *data["texts"]]], rows))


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


def _frequencies(data: Data) -> Iterable[bytes]:
    rows = [array("d", row) for row in data["frequencies"]]
    return map(str.encode, table_lines(data["texts"], data["terms"], rows))


# Each gives its file in pieces, since some run to tens of megabytes.
FILE_WRITERS: dict[FileName, Callable[[Data], Iterable[bytes]]] = {
    "distances.csv": _distances,
    "table_with_frequencies.txt": _frequencies,
    "wordlist.txt": lambda data: [word_list_text(data["terms"]).encode()],
    "network.gexf": lambda data: [_gexf(data)],
    "tree.nwk": lambda data: [f"{data[key]}\n".encode() for key in ("tree", "consensus") if key in data],
}
