"""Those who may analyse a text but not read it learn which words it has, and not their order."""

import io
import json
import re
import zipfile
from itertools import pairwise, product

import numpy as np
import pytest
from django.urls import reverse

from analysis.archive.reading import import_project
from analysis.archive.writing import export_project
from analysis.models import Run
from analysis.runs import actions, analyse_only
from analysis.runs.redacting import purge_of
from analysis.runs.submitting import chosen_texts, submit
from corpora.curating.removal import delete_corpus
from corpora.models import Corpus
from projects.models import User
from stylolib.errors import Refusal
from stylolib.questions import specs
from stylolib.questions.registry import EXPERIMENTS, METHODS
from stylolib.reports.charts.author_colours import colour_by_author
from stylolib.reports.schema import Chart, Link, Report, Section, Table
from stylosite.api.models import Token
from tests.building import add_files, corpus_of, prose, work_off
from tests.releases import make

pytestmark = pytest.mark.django_db

# No word comes twice, and none is in another text.
POEM = ["".join(letters) for letters in product("qxz", "aeiou", "kjvw", "aeiou")]
np.random.default_rng(0).shuffle(POEM)
WINDOWS = {"sampling": "overlapping", "sample_size": 50, "overlap": 49, "pictures": "dendrogram", "mfw": 1000}


def shared(files, *, closed=True, **options):
    corpus = Corpus.objects.create(name="In copyright", site_wide=True, analyse_only=closed)
    add_files(corpus, files, **options)
    return corpus


def ask(project, corpora, kind, **options):
    user = project.memberships.get(role="owner").user
    run = submit(project=project, user=user, kind=kind, options=options, texts=chosen_texts(corpora))
    work_off()
    return fresh(run)


def fresh(run):
    return Run.objects.get(pk=run.pk)


def archived(project, owner):
    export_project(project=project, user=owner, to=(file := io.BytesIO()))
    return file


def api(client, owner, path):
    bearer = {"Authorization": f"Bearer {Token.issue(user=owner, name='Test')[1]}"}
    return client.get(f"/api/v1/{path}", headers=bearer)


def everything_served(client, owner, run):
    """The pages and all that they link to download, the API's answers, the published page and the archive."""
    client.force_login(owner)
    actions.set_pinned(run=run, user=owner, pinned=True)
    page = client.get(run.get_absolute_url()).text
    links = re.findall(r'"(/runs/\d+/(?:files/|shading/|figures/[^"]*\.csv|report\.html)[^"]*)"', page)
    links += [
        reverse("run-file", args=[run.pk, "table_with_frequencies.txt"]),
        actions.publish(run=run, user=owner),
    ]
    links += [reverse(name, args=[run.project_id]) for name in ("project", "runs")]
    archive = zipfile.ZipFile(archived(run.project, owner))
    bodies = [client.get(link).getvalue() for link in links] + list(map(archive.read, archive.namelist()))
    for path in (f"projects/{run.project_id}/runs", f"runs/{run.pk}", f"runs/{run.pk}/result?whole=true"):
        bodies.append(api(client, owner, path).getvalue())
    return page + b" ".join(bodies).decode(errors="ignore")


def words_recovered(data):
    """From each window to the next, one word's frequency rises."""
    if "frequencies" not in data:
        return []
    return [data["terms"][column] for column in np.diff(list(data["frequencies"]), axis=0).argmax(axis=1)]


def test_overlapping_windows_give_a_text_away_until_it_is_for_analysis_only(client, project, owner):
    corpus = shared({"C_Poem.txt": " ".join(POEM)}, closed=False)
    run = ask(project, [corpus], "cluster", **WINDOWS)
    assert (
        words_recovered(json.loads(api(client, owner, f"runs/{run.pk}/result").getvalue())["data"])
        == POEM[50:]
    )

    Corpus.objects.update(analyse_only=True)
    assert words_recovered(json.loads(api(client, owner, f"runs/{run.pk}/result").getvalue())["data"]) == []
    served = everything_served(client, owner, fresh(run))
    assert not [word for word in POEM if re.search(rf"\b{word}\b", served)]
    assert "changing overlap, sample_size and sampling could give away" in served
    with pytest.raises(Refusal, match="analysis only"):
        ask(project, [corpus], "cluster", **WINDOWS)

    Corpus.objects.update(analyse_only=False)
    assert words_recovered(fresh(run).report.data) == POEM[50:]


def test_a_stored_list_of_phrases_is_shown_nowhere(client, corpus, project, owner):
    other = shared({"C_Poem.txt": " ".join(POEM[:40] * 3)}, closed=False)
    run = ask(project, [corpus, other], "contrast", group="C", ngram=3)
    phrase = re.search("“(.*?)”", run.summary)[1]
    assert phrase in " ".join(POEM[:40] * 3)
    assert phrase in everything_served(client, owner, run)
    Corpus.objects.filter(pk=other.pk).update(analyse_only=True)
    assert phrase not in everything_served(client, owner, fresh(run))


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        # Two runs whose one sample differs by a word.
        ("cluster", {"sampling": "consecutive", "sample_size": 201}),
        ("attribute", {"method": "delta", "sampling": "consecutive", "sample_size": 201}),
        # The seed tells which places are drawn.
        ("cluster", {"sampling": "random", "sample_size": 50, "draws": 500}),
        ("attribute", {"method": "svm", "block": 51}),
        ("sweep", {"block": 51}),
        ("feature-grid", {"blocks": [51]}),
        ("evaluate", {"passage": 51}),
        ("contrast", {"segment": 51}),
        ("rolling", {"window": 50, "step": 1}),
        # Pairs chain into the text, and a list of phrases tests guesses.
        ("describe", {"ngram": 2, "top": 500}),
        ("vocabulary", {"unit": "character", "ngram": 5}),
        ("cluster", {"ngram": 2, "word_list": "of the"}),
    ],
)
def test_no_option_moves_a_cut_or_lengthens_a_term(corpus, project, kind, options):
    closed = shared({"C_Poem.txt": " ".join(POEM)})
    with pytest.raises(Refusal, match="analysis only, and changing"):
        ask(project, [corpus, closed], kind, **options)


def test_options_and_job_types_that_nobody_has_judged_are_refused():
    spec = specs.flatten(specs.parse("describe", {"top": 50}))
    assert not analyse_only.objection("describe", spec, questioned=True)
    assert "changing stride" in analyse_only.objection("describe", spec | {"stride": 1}, questioned=True)
    assert analyse_only.objection("savoy", {}, questioned=False)
    known = {name for options in (*EXPERIMENTS.values(), *METHODS.values()) for name in options.model_fields}
    assert known >= analyse_only.FREE_OPTIONS


def test_passages_of_ones_own_text_can_be_traced_and_those_of_a_closed_one_cannot(corpus, project):
    known = shared({"C_One.txt": prose(2, 0), "C_Two.txt": prose(2, 1)})
    run = ask(project, [corpus, known], "rolling", method="delta")
    stored = Report.model_validate_json(run.result)
    colour_by_author(stored.sections, run.palette)
    assert run.report == stored
    with pytest.raises(Refusal, match="single passages"):
        ask(project, [corpus, shared({"Unknown_Poem.txt": " ".join(POEM)})], "rolling")


def test_a_text_stays_closed_when_its_corpus_is_deleted_or_left_behind(
    client, corpus, project, owner, outsider
):
    closed = shared({"Unknown_Poem.txt": f"{prose(0, 7)} {' '.join(POEM)}"})
    run = ask(project, [corpus, closed], "attribute", use_tags=False)
    shown = run.report
    assert "Evidence for Unknown_Poem" in run.result
    assert "Evidence for Unknown_Five" in shown.model_dump_json()
    client.force_login(owner)
    assert (
        "1 text that its runs read will stay behind"
        in client.get(reverse("project-settings", args=[project.pk])).text
    )

    copy = import_project(data=archived(project, owner).getvalue(), user=outsider).runs.get()
    assert Report.model_validate_json(copy.result) == copy.report == shown
    client.force_login(outsider)
    page = client.get(copy.get_absolute_url()).text
    assert "1 text has stayed behind" in page
    assert "purged" not in page
    delete_corpus(corpus=closed, user=User.objects.create_superuser("root"))
    assert fresh(run).report == shown


def test_a_shaded_text_is_not_shown_once_it_is_unshared(client, corpus, project, owner):
    other = shared({"Unknown_Poem.txt": " ".join(POEM)}, closed=False)
    run = ask(project, [corpus, other], "attribute", method="svm", block=50)
    client.force_login(owner)
    links = re.findall(r'"(/runs/\d+/shading/[^"]*)"', client.get(run.get_absolute_url()).text)
    assert any(POEM[9] in client.get(link).text for link in links)
    whole = f"runs/{run.pk}/result?whole=true"
    assert POEM[9] in str(api(client, owner, whole).json()["shaded_texts"])
    Corpus.objects.update(site_wide=False)
    assert not any(POEM[9] in client.get(link).text for link in links)
    assert POEM[9] not in str(api(client, owner, whole).json()["shaded_texts"])


def test_a_part_that_does_not_say_what_it_holds_is_withheld():
    blocks = [
        Table(title="New", columns=["Text"], rows=[["secret"]]),
        Chart(title="New", spec={"a": "secret"}),
    ]
    report = Report(answer=["secret"], sections=[Section(title="New", blocks=blocks)], data={"new": "secret"})
    for left in (analyse_only.screened(report, {0}, ""), purge_of({0}).apply(report)):
        assert "secret" not in left.model_dump_json()


def places(part):
    """The documents in which a report's JSON points to a passage."""
    if isinstance(part, dict):
        if "document" in part and (part.get("end") or part.get("search") or "stretches" in part):
            yield part["document"]
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        yield from places(inner)


def test_every_job_type_and_method_says_truly_what_its_report_holds(project):
    """Each text has nouns of its own, which must go in a purge, and never stand beside their neighbours."""
    nouns = iter(POEM)
    files = {f"{a}_{n}.txt": make.prose(s, n, next(nouns)) for s, a in enumerate("ABC") for n in range(3)}
    files["Unknown_Note.txt"] = make.prose(1, 9, POEM[3])
    corpus, marked = shared(files, closed=False), POEM[:9]
    words = re.findall(r"\w+", " ".join(files.values()).lower())
    pairs = {f"{one} {other}" for one, other in pairwise(words) if one in marked or other in marked}
    jobs = make.JOBS + [("attribute", {"method": name}) for name in METHODS.keys() - {"auto", "svm", "pca"}]
    assert {kind for kind, _ in jobs} == EXPERIMENTS.keys(), "add the new job type to JOBS"
    quoting = set()
    for kind, options in jobs:
        run, texts = ask(project, [corpus], kind, **options), range(len(files))
        assert run.result, (kind, run.job.error)
        assert '"holds":"anything"' not in run.result, (
            f"{kind} {options}: a table, chart or report lacks `holds`"
        )
        purged = purge_of(texts).apply(run.report).model_dump_json().lower()
        assert not [word for word in marked if word in purged], (kind, options)
        screened = analyse_only.screened(run.report, texts, "")
        shown = screened.model_dump_json().lower()
        assert not [pair for pair in pairs if pair in shown], (kind, options)
        assert not list(places(screened.model_dump()["sections"])), (kind, options)
        if any(pair in run.result.lower() for pair in pairs):
            quoting.add(kind)
    # The checks can fail.
    assert "telling-bigrams" in quoting


def test_only_the_rows_that_quote_a_closed_text_go():
    rows = [
        [Link(text="theirs", document=0, search="theirs")],
        [Link(text="ours", document=1, end=4)],
        ["whose"],
    ]
    table = Table(title="Quoted", columns=["Phrase"], rows=rows, holds="quotations")
    report = Report(answer=["A."], sections=[Section(title="Evidence", blocks=[table])], holds="figures")
    assert analyse_only.screened(report, {0}, "").sections[0].blocks[0].rows == [rows[1]]


def test_the_length_of_a_questioned_text_does_not_tell_which_words_are_neighbours(client, project, owner):
    closed = shared({"P_One.txt": " ".join(POEM[:60]), "P_Two.txt": " ".join(POEM[60:120])})
    stored, seen = [], []
    for other in POEM[1:3]:
        pair = f"{POEM[0]} {other}"
        own = corpus_of(project, {"X_Bait.txt": f"{pair} " * 30, "Unknown_Two.txt": pair}, name=other)
        options = {"method": "delta", "distance": "manhattan", "word_list": pair.replace(" ", "\n")}
        run = ask(project, [closed, own], "attribute", **options)
        stored.append(Report.model_validate_json(run.result).data["validation"]["correct"])
        seen.append(run.report.model_dump_json())
    assert stored[0] != stored[1]
    for report in seen:
        assert "is closest to X" in report
        assert not re.search("right author|Accuracy|correct|onfusion", report)


def test_own_texts_cannot_move_the_segments_of_a_contrast_step_by_step(project):
    closed = shared({"P_Poem.txt": " ".join(POEM)})
    reports = []
    for length in (250, 300):
        files = {"P_Short.txt": "the " * length, "P_Long.txt": "of " * 5000, "X_Other.txt": "and " * 5000}
        own = corpus_of(project, files, name=str(length))
        reports.append(ask(project, [closed, own], "contrast", group="P", threshold=0).report)
    assert reports[0].data["preferred"].keys() == reports[1].data["preferred"].keys()
    assert ask(project, [closed, own], "contrast", segment=50).report.data["segment"] == 50
    with pytest.raises(Refusal, match="segment"):
        ask(project, [closed, own], "contrast", segment=100)
