import csv
import io
import re
import shlex
import threading
from contextlib import suppress
from html import unescape
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import openpyxl
import pypdfium2
import pytest
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.urls import reverse
from lxml import etree

from analysis.models import Run
from analysis.runs.actions import delete_run, publish
from stylolib.questions import specs
from stylolib.reading.formats.frequency_tables import unpacked
from stylolib.reports.charts import palette
from stylolib.reports.exports import pictures
from stylolib.reports.schema import Chart, Link, Report, Section, Shading, Stretch, Table
from tests.building import add_files, corpus_of, finished_run, prose

# Markup of HTML, Typst, Vega's expressions and spreadsheets at once.
ODD = '=<b>#panic("x")\\"+datum.x'


@pytest.fixture
def get(client, owner):
    client.force_login(owner)
    return lambda name, *args: client.get(reverse(name, args=args)).getvalue()


@pytest.fixture
def grouped(corpus, owner):
    for text in corpus.texts.all():
        text.fields = {ODD: ODD + text.name[0]}
        text.save()
    return finished_run(corpus, owner, "cluster", colour_by=ODD, pictures="dendrogram,network", mfw=30)


def pdf_text(data):
    return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))


def test_charts_and_tables_download_with_users_text_intact(get, grouped):
    drawn = list(etree.fromstring(get("run-figure", grouped.pk, 0, 0, "svg")).itertext())
    assert {"A_One", ODD, f"{ODD}A"} <= set(drawn)
    assert get("run-figure", grouped.pk, 0, 0, "png").startswith(b"\x89PNG")
    assert "A_One" in pdf_text(get("run-figure", grouped.pk, 0, 1, "pdf"))
    rows = list(csv.reader(get("run-figure", grouped.pk, 1, 0, "csv").decode("utf-8-sig").splitlines()))
    sheet = openpyxl.load_workbook(io.BytesIO(get("run-figure", grouped.pk, 1, 0, "xlsx"))).active
    assert (rows[1][0], rows[1][2]) == (sheet["A2"].value, sheet["C2"].value) == ("A_One", "A_Two")
    assert sheet["E2"].value == pytest.approx(grouped.report.data["distances"][0][1])
    assert sheet["B2"].data_type == "s"


def test_the_network_is_gexf(get, grouped):
    graph = etree.fromstring(get("run-file", grouped.pk, "network.gexf"))
    names = [node.get("label") for node in graph.iter("{*}node")]
    strongest = max(graph.iter("{*}edge"), key=lambda edge: int(edge.get("weight")))
    assert len(names) == 5
    assert {names[int(strongest.get(end))][0] for end in ("source", "target")} != {"A", "B"}


def test_an_exported_table_imports_to_the_same_distances_and_can_be_classified(get, grouped, project, owner):
    table = get("run-file", grouped.pk, "table_with_frequencies.txt")
    imported = corpus_of(project, unpacked("table_with_frequencies.txt", table), name="Table")
    words = get("run-file", grouped.pk, "wordlist.txt").decode()
    again = finished_run(imported, owner, "cluster", pictures="dendrogram", word_list=words).report.data
    assert again["texts"] == grouped.report.data["texts"]
    assert np.array(again["distances"]) == pytest.approx(np.array(grouped.report.data["distances"]), abs=1e-6)
    assert finished_run(imported, owner, method="svm").report.data["results"][0]["author"] == "B"
    assert "frequency table" in finished_run(imported, owner, "contrast").job.error


def test_the_report_is_whole_and_its_command_gives_the_same_job(get, grouped):
    page = etree.HTML(get("run-report", grouped.pk, "html"))
    printed, shown = pdf_text(get("run-report", grouped.pk, "pdf")), "".join(page.itertext())
    for part in (
        "How do these texts group?",
        "A_One.txt",
        "Cosine Delta",
        "Burrows, J. (2002)",
        "numpy",
        "#panic",
    ):
        assert part in printed
        assert part in shown
    assert [address[:5] for address in page.xpath("//@src | //@href")] == ["data:", "data:"]
    assert not page.xpath("//b | //script")
    (command,) = page.xpath("//p[starts-with(., 'stylosite run')]/text()")
    options = dict(word.split("=", 1) for word in shlex.split(command)[5::2])
    assert specs.flatten(specs.parse("cluster", options)) == grouped.spec


@pytest.mark.parametrize("kind", ["attribute", "evaluate", "contrast", "sweep", "rolling"])
def test_every_question_has_a_report(get, corpus, owner, kind):
    run = finished_run(corpus, owner, kind)
    assert run.report.answer[0] in unescape(get("run-report", run.pk, "html").decode())


def test_a_report_holds_no_text_that_the_user_may_not_read(get, corpus, owner):
    add_files(corpus, {"A_Five.txt": f"Xylophone quagmire. {prose(0, 9)}"})
    run = finished_run(corpus, owner)
    shading = Shading(title="Shaded", document=0, stretches=[Stretch(start=0, end=40, label="A")])
    report = Report(answer=["So."], sections=[Section(title="Text", blocks=[shading])])
    Run.objects.update(result=report.model_dump_json())

    def both():
        return [
            "quagmire" in text
            for text in (
                get("run-report", run.pk, "html").decode(),
                pdf_text(get("run-report", run.pk, "pdf")),
            )
        ]

    assert both() == [True, True]
    run.texts.update(own=False)
    corpus.versions.update(corpus=None)
    assert both() == [False, False]


def test_a_public_report_has_no_links(grouped):
    page = render_to_string("analysis/_report.html", {"report": grouped.report, "public": True})
    assert "Dendrogram" in page
    assert not etree.HTML(page).xpath("//a | //@hx-get | //@data-texts")


def test_drawing_fetches_nothing():
    asked = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        with suppress(ValueError):
            pictures.svg({"data": {"url": f"http://127.0.0.1:{server.server_port}/a.json"}, "mark": "point"})
        server.shutdown()
    assert asked == []


def test_an_author_has_one_colour_throughout_a_project(get, corpus, project, owner):
    def colours(run):
        (_, scale), *_ = palette.group_scales(run.report.blocks(Chart)[0].spec)
        return dict(zip(scale["domain"], scale["range"], strict=True))

    first = finished_run(corpus, owner, "cluster", pictures="dendrogram")
    before = colours(first)
    delete_run(run=first, user=owner)
    styles = {"B_One.txt": 1, "B_Two.txt": 1, "Aa_Three.txt": 2, "Aa_Four.txt": 2, "Unknown_Five.txt": 1}
    other = corpus_of(
        project, {name: prose(own, n, 900) for n, (name, own) in enumerate(styles.items())}, "More"
    )
    later = colours(finished_run(other, owner, "cluster", pictures="dendrogram"))
    assert later["B"] == before["B"]
    assert later["Aa"] not in before.values()
    shaded = finished_run(other, owner, method="svm", block=300).report.blocks(Shading)[0]
    assert palette.colour(shaded.hues["B"]) == before["B"]
    css = finders.find("stylosite/site.css")
    assert re.findall(r"--hue: (#\w+)", Path(css).read_text()) == [own.lower() for own in palette.COLOURS]


def test_evidence_is_an_appendix_and_captions_promise_no_missing_links(get, client, corpus, owner):
    run = finished_run(corpus, owner)
    note = "More or less than usual. A word links to its uses. Weights add up."
    table = Table(title="Words", columns=["Word"], rows=[[Link(text="upon", document=0)]], note=note)
    sections = [Section(title="Long evidence", blocks=[table], folded=True), *run.report.sections]
    Run.objects.update(result=Report(answer=["So."], sections=sections).model_dump_json())
    assert note in get("run", run.pk).decode()
    for shown in (
        " ".join(pdf_text(get("run-report", run.pk, "pdf")).split()),
        get("run-report", run.pk, "html").decode(),
        client.get(publish(run=run, user=owner)).text,
    ):
        assert "More or less than usual. Weights add up." in shown
        places = [
            shown.index(part)
            for part in ("So.", "How the method did", "Settings", "Appendix", "Long evidence")
        ]
        assert places == sorted(places)
