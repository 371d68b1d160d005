import base64
import inspect
import pickle

import numpy as np
import pytest
from lxml import html

import stylosite
from stylolib.public.jobs import JOBS
from stylolib.questions.registry import EXPERIMENTS
from stylolib.reports.schema import Report, Section, Shading, Stretch, Table
from tests.building import prose

HOSTILE = '<img src=x onerror="alert(1)">'
TEXTS = [prose(style, seed, 1100) for style in range(3) for seed in range(3)]
AUTHORS = [author for author in ("A", "B", HOSTILE) for _ in range(3)]
ASKED = [f"{prose(1, 9, 900)} <script>alert(1)</script> {prose(0, 9, 900)}"]
SMALL = {"blocks": [200], "folds": 2, "shuffles": 1}
OPTIONS = {
    "attribute": {"method": "svm", "block": 200},
    "verify": {"candidate": "B"},
    "rolling": {"method": "delta", "window": 300, "step": 150},
    "evaluate": {"method": stylosite.Delta},
    "contrast": {"group": "A", "segment": 200},
    "sweep": {"mfw": range(10, 31, 10)},
    **dict.fromkeys(["feature_grid", "telling_bigrams", "learning_curve"], SMALL),
    "controls": SMALL | {"blocks": [50]},
}


@pytest.mark.parametrize("name", JOBS)
def test_every_job_type_is_one_call_whose_report_shows_itself(name):
    job = getattr(stylosite, name)
    assert inspect.signature(job).parameters.keys() >= EXPERIMENTS[name.replace("_", "-")].model_fields.keys()
    result = pickle.loads(pickle.dumps(job(TEXTS, AUTHORS, questioned=ASKED, **OPTIONS.get(name, {}))))
    page = html.fromstring(result._repr_html_())
    assert result.report.answer[0] in page.text_content()
    assert len(page.findall(".//table")) == len(result.tables)
    assert not page.xpath("//script | //@onerror | //@href")
    drawings = [base64.b64decode(image.get("src").partition("base64,")[2]) for image in page.iter("img")]
    assert [drawing[:4] for drawing in drawings] == [b"<svg"] * len(result.charts)


def test_tables_charts_and_files(tmp_path):
    result = stylosite.attribute(TEXTS, AUTHORS, questioned={"Letter": prose(1, 9)}, method="delta", mfw=20)
    table = result.tables["Candidates for Letter"]
    assert table is result.tables[0]
    assert table.iloc[0].tolist() == [1, "B", -result.data["results"][0]["scores"]["B"]]
    assert result.options["mfw"] == 20
    result.charts[0].save(tmp_path / "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(KeyError, match="Candidates for Letter"):
        result.tables["Candidates"]
    assert b"text 8" in stylosite.cluster(TEXTS).files["distances.csv"]


def test_a_notebook_shows_only_the_start_of_what_is_long():
    table = Table(title="Long", columns=["n"], rows=[[number] for number in range(5000)])
    shading = Shading(title="Novel", document=0, stretches=[Stretch(start=0, end=10**6, label="A\0")])
    report = Report(answer=["Done."], sections=[Section(title="All", blocks=[table, shading])])
    result = stylosite.Result(report, {}, lambda number: "word " * 200_000)
    assert len(result.tables["Long"]) == 5000
    assert len(page := result._repr_html_()) < 120_000
    assert "200 of 5,000 rows" in page
    assert "100,000 of 1,000,000 characters" in page


def test_questioned_texts_are_marked_as_on_the_site(tmp_path):
    marked = stylosite.attribute([*TEXTS, *ASKED * 2], [*AUTHORS, None, "Disputed"], method="delta")
    assert [result["file"] for result in marked.data["results"]] == ["text 09", "text 10"]
    coded = stylosite.attribute(
        [*TEXTS, *ASKED], np.array([0] * 3 + [1] * 3 + [2] * 3 + [np.nan]), method="delta"
    )
    assert [list(result["scores"]) for result in coded.data["results"]] == [["0", "1", "2"]]
    (tmp_path / "A_Letter.txt").write_text(prose(1, 9))
    (result,) = stylosite.attribute(TEXTS, AUTHORS, questioned=tmp_path, method="delta").data["results"]
    assert (result["file"], result["author"]) == ("A_Letter.txt", "B")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({}, "no questioned text"),
        ({"method": "delta", "mfws": 5}, "did you mean mfw"),
        ({"questioned": ASKED[0]}, "put a text in brackets"),
        ({"authors": "questioned/"}, "questioned="),
        ({"groups": [1]}, "9 texts but 1 groups"),
        ({"language": "Elvish"}, "not a language"),
        ({"questioned": ASKED, "language": "la", "method": "delta", "unit": "lemma"}, "no tagger"),
    ],
)
def test_an_impossible_job_is_refused_with_the_reason(arguments, reason):
    with pytest.raises(stylosite.Refusal, match=reason):
        stylosite.attribute(TEXTS, **{"authors": AUTHORS, **arguments})
