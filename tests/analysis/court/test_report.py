import csv
import hashlib
import io
import json
import zipfile

import pypdfium2
import pytest
from django.urls import reverse

from analysis.archive.one_run import export_run
from analysis.archive.reading import import_project
from analysis.archive.writing import export_project
from analysis.court import report
from analysis.court.case import Case
from analysis.models import Run
from analysis.runs import actions
from analysis.runs.repeating import agreement, repeat
from analysis.runs.submitting import submit
from corpora.curating import editing, pooling, removal
from corpora.models import Text
from projects.services import create_project
from stylolib.errors import Refusal
from stylosite.api.models import Token
from tests.building import add_files, corpus_of, prose, work_off

MARKUP = '#panic("x") *bold* $x$ <label> @ref \\ ] `raw` //'
GUTENBERG = "\n\n*** END OF THE PROJECT GUTENBERG EBOOK LETTER ***\n\nLicensed to quagmires everywhere."
LETTER = f"Xylophone {prose(0, 50)}{GUTENBERG}"
FILES = {f"{author}_Work {n}.txt": prose(style, n) for style, author in enumerate("ABCDEF") for n in range(3)}
FILES["Unknown_Letter.txt"] = LETTER
CASE = Case(reference="R 17/2", analyst="The analyst", background=MARKUP, population="The office's staff.")


def ask(project, user, texts, kind="verify", *, finish=True, **options):
    options = {"candidate": "A", "verifier": "imposters"} | options if kind == "verify" else options
    run = submit(project=project, user=user, kind=kind, options=options, texts=texts.with_labels())
    if finish:
        work_off()
    return Run.objects.get(pk=run.pk)


@pytest.fixture
def letters(project):
    return corpus_of(project, FILES, language="la")


@pytest.fixture
def run(letters, project, owner):
    return ask(project, owner, letters.texts)


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def content(run):
    """What the PDF is set from, which spares most tests the setting."""
    return report._content(Run.objects.get(pk=run.pk))


def told(run, title=""):
    """Each paragraph and row, of the sections with this in their titles."""
    whole = content(run)
    blocks = [
        b for own in whole["sections"] + whole["appendix"] if title in own["title"] for b in own["blocks"]
    ]
    rows = [" | ".join(cell for cell, _ in row) for block in blocks for row in block.get("rows", [])]
    return [*(block["text"] for block in blocks if "text" in block), *rows]


def test_the_pdf_holds_all_that_an_expert_signs_for(client, letters, project, owner, viewer):
    letter = letters.texts.get(name="Unknown_Letter.txt")
    editing.cut(text=letter, seen=letter.version_id, start=0, end=9)
    run = ask(project, owner, letters.texts)
    actions.set_case(run=run, user=owner, case=CASE)
    client.force_login(viewer)
    data = client.get(reverse("court-pdf", args=[run.pk])).getvalue()
    pdf = pypdfium2.PdfDocument(data)
    pages = [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]
    whole, ratio = " ".join(pages), run.report.data["results"][0]["likelihood_ratio"]

    assert ratio > 2
    assert "support for the proposition that A wrote it, rather than that another writer" in pages[0]
    assert pages[0].index("likelihood ratio of") < pages[0].index("Case and analyst")
    assert all("R 17/2" in page and f"{n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    assert all(sha256(text) in whole for text in FILES.values())
    for part in (
        MARKUP,
        "Q1 (Unknown_Letter.txt) was written by A.",
        "It was written not by A, but by another writer",
        "Cut by hand 9 Xylophone",
        "Licensed to quagmires",
        "5 reference writers",
        f"({ratio / 10 / (1 + ratio / 10):.0%})",
        "Tippett plot",
        "no other run on these texts",
        "Signature",
    ):
        assert part in whole
    assert "DRAFT" not in whole
    files = {own.get_name(): bytes(own.get_data()) for own in map(pdf.get_attachment, range(3))}
    (row,) = csv.DictReader(io.StringIO(files["ratios.csv"].decode("utf-8-sig")))
    assert float(row["Likelihood ratio"]) == ratio
    assert sha256(LETTER).encode() in files["exhibits.csv"]


def test_no_run_on_these_texts_can_be_hidden(letters, project, owner):
    gone = ask(project, owner, letters.texts, candidate="B")
    actions.delete_run(run=gone, user=owner)
    actions.cancel(run=ask(project, owner, letters.texts, finish=False, seed=7), user=owner)
    run = ask(project, owner, letters.texts)
    known = {name: prose(n, 70 + n) for n, name in enumerate(["G_One.txt", "H_Two.txt"])}
    disguised = corpus_of(project, known | {"Unknown_Note.txt": f"Dear all. {LETTER[200:2400]}"}, "Copy")
    later = ask(project, owner, disguised.texts, "attribute", method="delta")
    erased = corpus_of(project, known | {"Unknown_Memo.txt": LETTER}, "Erased")
    actions.delete_run(run=ask(project, owner, erased.texts, "attribute", method="delta"), user=owner)
    removal.delete_corpus(corpus=erased, user=owner, purge=True)
    other = corpus_of(project, known | {"Unknown_Secret.txt": prose(1, 99)}, "Another case")
    unrelated = ask(project, owner, other.texts, "attribute", method="delta")

    summary, rest, deleted, cancelled, copy, purged = told(run, "Every run")
    assert "4 other runs" in summary
    assert "2 from before this one and 2 from after it" in summary
    assert all(
        part in deleted for part in ("deleted by owner", "(candidate): B", "Q1: a ratio of 1/", "for B")
    )
    assert all(part in cancelled for part in ("(seed): 7", "Cancelled"))
    assert all(
        part in copy
        for part in (f"Run {later.pk}", "another version of Q1 (Unknown_Note.txt)", "closest to G")
    )
    assert all(part in purged for part in ("deleted by owner", "Unknown_Memo.txt: ", "closest to G"))
    assert f"run {unrelated.pk} (attribute" in rest
    assert "Secret" not in json.dumps(content(run))

    for export, subject, runs in ((export_run, {"run": run}, 4), (export_project, {"project": project}, 4)):
        export(**subject, user=owner, to=(archive := io.BytesIO()))
        imported = import_project(data=archive.getvalue(), user=owner).runs.get(created=run.created)
        assert f"{runs} other runs" in told(imported, "Every run")[0]
        assert "This server did not compute it" in " ".join(told(imported, "Conclusion"))


def test_restored_cuts_replaced_files_and_pooling_are_changes(letters, project, owner):
    letter = letters.texts.get(name="Unknown_Letter.txt")
    editing.restore(text=letter, seen=letter.version_id, numbers=[0])
    add_files(letters, {"A_Work 0.txt": prose(0, 60)}, language="la")
    add_files(letters, {f"A_Note {n}.txt": prose(0, 80 + n, 120) for n in range(2)}, language="la")
    pooling.pool(corpus=letters, texts=list(letters.texts.all()), words=200)
    run = ask(project, owner, letters.texts)
    export_run(run=run, user=owner, to=(archive := io.BytesIO()))
    assert f"files/{sha256(prose(0, 81, 120))}" in zipfile.ZipFile(archive).namelist()
    whole = "\n".join(told(run))
    assert "Q1 | Put back by hand, 1 of the cuts" in whole
    assert f"this run did not read it: SHA-256 {sha256(FILES['A_Work 0.txt'])}" in whole
    assert "Pooled from 2 texts: A_Note 0.txt, A_Note 1.txt" in whole
    assert f"A_Note 1.txt | {sha256(prose(0, 81, 120))}" in whole


def test_a_run_without_a_supposed_author_or_details_says_so(letters, project, owner):
    run = ask(project, owner, letters.texts, candidate="")
    assert "it tried 6 authors in turn" in " ".join(told(run, "Conclusion"))
    assert len(told(run, "Other authors")) == 5
    assert content(run)["court"]["head"].startswith("DRAFT")


def test_a_run_without_a_ratio_has_a_report_that_gives_the_reason(letters, project, owner):
    run = ask(project, owner, letters.texts.filter(name__regex="Letter|[AB]_Work 0"))
    assert run.report.data["results"][0]["doubt"] in content(run)["answer"][0]
    assert report.as_pdf(run).startswith(b"%PDF")


def test_a_purged_text_leaves_no_word_or_digest(run, letters, owner):
    removal.delete_texts(
        corpus=letters, user=owner, texts=[letters.texts.get(name="Unknown_Letter.txt")], purge=True
    )
    whole = json.dumps(content(run))
    assert "incomplete for Q1 (purged)" in whole
    assert "quagmires" not in whole
    assert sha256(LETTER) not in whole
    with pytest.raises(Refusal, match="purged"):
        export_run(run=Run.objects.get(pk=run.pk), user=owner, to=io.BytesIO())


def test_texts_for_analysis_only_show_no_cut_file_or_digest(letters, outsider):
    theirs = create_project(owner=outsider, name="Theirs")
    letters.analyse_only = True
    letters.save()
    letters.shared_with.add(theirs)
    run = ask(theirs, outsider, letters.texts)
    guess = corpus_of(theirs, {"G_Guess.txt": LETTER, "H_Two.txt": prose(1, 7)}, "Guess")
    ask(theirs, outsider, guess.texts, "describe")
    whole = json.dumps(content(run))
    assert "not open to this project" in whole
    assert "no other run on these texts" in whole
    assert not [
        own
        for own in ("quagmires", sha256(LETTER), *letters.versions.values_list("digest", flat=True))
        if own in whole
    ]
    with pytest.raises(Refusal, match="not this project's to copy"):
        export_run(run=run, user=outsider, to=io.BytesIO())


def test_a_run_of_an_earlier_release_is_offered_again(client, run, owner):
    stored = json.loads(run.result)
    del stored["data"]["results"][0]["calibration_id"]
    Run.objects.update(result=json.dumps(stored))
    client.force_login(owner)
    page = client.get(reverse("court-pdf", args=[run.pk]), follow=True).text
    assert "made by an earlier release" in page
    assert f"ask/verify/?from={run.pk}" in page


def test_the_api_keeps_details_and_gives_the_report_and_a_repeat(client, run, owner):
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {Token.issue(user=owner, name='test')[1]}"
    url = f"/api/v1/runs/{run.pk}"
    stale = client.get(f"{url}/case")["ETag"]
    for change in ({"analyst": "The analyst"}, {"reference": "R 1"}):
        case = client.patch(f"{url}/case", change, "application/json").json()
    assert (case["analyst"], case["reference"]) == ("The analyst", "R 1")
    assert client.patch(f"{url}/case", {}, "application/json", headers={"If-Match": stale}).status_code == 412
    for wrong in ({"analyst": "a\0"}, {"judge": "x"}, {"reference": "x" * 201}):
        assert client.patch(f"{url}/case", wrong, "application/json").status_code == 422
    assert client.get(f"{url}/court-report").getvalue().startswith(b"%PDF")
    again = client.post(f"{url}/repeat").json()["id"]
    work_off()
    assert client.get(f"/api/v1/runs/{again}/agreement").json()["agrees"]
    assert "The analyst" not in client.get(actions.publish(run=run, user=owner)).text


def test_an_archive_has_the_texts_as_they_were_read_and_a_forged_ratio_is_found(
    run, letters, owner, outsider
):
    add_files(letters, {"Unknown_Letter.txt": prose(3, 50), "G_Private.txt": prose(6, 0)}, language="la")
    export_run(run=run, user=owner, to=(archive := io.BytesIO()))
    assert b"Private" not in zipfile.ZipFile(archive).read("stylosite.json")
    imported = import_project(data=archive.getvalue(), user=outsider).runs.get()
    again = repeat(run=imported, user=outsider)
    work_off()
    assert agreement(Run.objects.get(pk=again.pk))[0]
    assert any(sha256(LETTER) in row for row in told(again, "Items"))
    assert Text.objects.filter(corpus__project=imported.project).count() == len(FILES)

    forged = json.loads(imported.result)
    forged["data"]["results"][0]["likelihood_ratio"] *= 1.001
    Run.objects.filter(pk=imported.pk).update(result=json.dumps(forged))
    agrees, sentence = agreement(Run.objects.get(pk=again.pk))
    assert not agrees
    assert "results[0].likelihood_ratio" in sentence


def test_an_archive_leaves_out_the_messages_that_the_run_did_not_read(project, owner):
    rows = [f"{name[0]},{text}" for name, text in FILES.items() if text != LETTER]
    sheet = "\n".join(["author,text", *rows, f",{prose(0, 50)}", "Counsel,This is privileged advice."])
    messages = corpus_of(project, {"chat.csv": sheet}, language="la")
    run = ask(project, owner, messages.texts.exclude(work__author__name="Counsel"))
    assert any(f"chat.csv | {sha256(sheet)}" in row for row in told(run, "Items"))
    export_run(run=run, user=owner, to=(data := io.BytesIO()))
    archive = zipfile.ZipFile(data)
    assert not any(b"privileged" in archive.read(name) for name in archive.namelist())


def test_another_server_reproduces_the_numbers_from_the_archive(letters, project, owner, site, tmp_path):
    run = ask(project, owner, letters.texts, verifier="lines")
    with (tmp_path / "run.zip").open("wb") as archive:
        export_run(run=run, user=owner, to=archive)
    done = site.stylosite("reproduce", tmp_path / "run.zip")
    assert done.returncode == 0, done.stderr
    assert f"{run.summary} This repeats run" in " ".join(done.stdout.split())
    assert "every number agrees" in done.stdout
