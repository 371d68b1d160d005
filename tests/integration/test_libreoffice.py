"""Downloads as LibreOffice reads them: it converts each to flat OpenDocument, which says what a cell holds."""

import subprocess

import pytest
from django.urls import reverse
from lxml import etree

from stylolib.reports.schema import Chart, Table
from tests.building import corpus_of, finished_run, prose
from tests.integration.programs import program

pytestmark = [pytest.mark.long, pytest.mark.django_db]

AUTHORS = ["=1+1", "Brontë, “C” 曹雪芹", "@SUM(1)"]


@pytest.fixture
def opened(tmp_path):
    office = program("soffice", "Debian's libreoffice-calc and libreoffice-writer")

    def convert(response, name, to, *options):
        (tmp_path / name).write_bytes(response.getvalue())
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [office, profile, "--headless", *options, "--convert-to", to, name]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
        return etree.parse(
            (tmp_path / name).with_suffix(f".{to.partition(':')[0]}"), etree.XMLParser(huge_tree=True)
        )

    return convert


@pytest.fixture
def corpus(project, owner, client):
    client.force_login(owner)
    files = {f"{author}_{n}.txt": prose(style, n) for style, author in enumerate(AUTHORS) for n in range(2)}
    return corpus_of(project, files)


def cells(sheet):
    """Numbers as numbers, and text as text. No cell may be a formula."""
    assert not sheet.xpath("//@*[local-name()='formula']")
    found = []
    for cell in sheet.iter("{*}table-cell"):
        said = {etree.QName(name).localname: value for name, value in cell.attrib.items()}
        if "value-type" in said:
            value = float(said["value"]) if "value" in said else "".join(cell.itertext()).strip()
            found += [value] * int(said.get("number-columns-repeated", 1))
    return found


def place(run, kind):
    sections = enumerate(run.report.sections)
    return next(
        (s, b, own) for s, part in sections for b, own in enumerate(part.blocks) if isinstance(own, kind)
    )


# The choices that the dialogue for a CSV file starts with: commas, double quotes, UTF-8.
@pytest.mark.parametrize(("extension", "options"), [("xlsx", []), ("csv", ["--infilter=CSV:44,34,76"])])
def test_a_table_keeps_its_text_and_its_numbers(corpus, owner, client, opened, extension, options):
    run = finished_run(corpus, owner, "cluster")
    section, block, table = place(run, Table)
    download = client.get(reverse("run-figure", args=[run.pk, section, block, extension]))
    found = cells(opened(download, f"table.{extension}", "fods", *options))
    expected = [cell for row in [table.columns, *table.plain_rows()] for cell in row]
    assert set(AUTHORS) <= set(expected)
    assert [cell.removeprefix("'") if isinstance(cell, str) else cell for cell in found] == pytest.approx(
        expected
    )


def test_a_corpus_table_and_a_report_open(corpus, owner, client, opened):
    download = client.get(reverse("corpus-export", args=[corpus.pk]), {"format": "csv"})
    found = cells(opened(download, "corpus.csv", "fods", "--infilter=CSV:44,34,76"))
    assert (found.count(AUTHORS[1]), found.count(600)) == (2, 6)
    run = finished_run(corpus, owner, "cluster")
    download = client.get(reverse("run-report", args=[run.pk, "html"]))
    text = " ".join(
        "".join(
            opened(download, "report.html", "fodt", "--infilter=HTML (StarWriter)").getroot().itertext()
        ).split()
    )
    assert all(words in text for words in (run.summary, AUTHORS[1], place(run, Chart)[2].title))
