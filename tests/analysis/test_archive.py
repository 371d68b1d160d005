import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from analysis.archive.reading import import_project
from analysis.archive.writing import export_project
from analysis.comments import add_comment
from analysis.models import Run
from analysis.runs.submitting import chosen_texts, submit
from corpora.models import Annotation, Corpus, Selection, Text, Version
from projects.models import Project
from stylolib.errors import Refusal
from stylolib.reading import limits
from tests.building import add_files, finished_run, prose, work_off


def exported(project, owner):
    export_project(project=project, user=owner, to=(file := io.BytesIO()))
    return file.getvalue()


def members(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def test_an_imported_project_is_whole_and_gives_the_same_numbers(corpus, project, owner, outsider):
    add_files(corpus, {"A_One.txt": f"CHAPTER I\n\n{prose(0, 77)}", "m.csv": "file,year\nA_Two.txt,1847"})
    run = finished_run(corpus, owner, unit="lemma")
    add_comment(project=project, user=owner, on=run, body="Convincing.")
    add_comment(project=project, user=owner, on=corpus.texts.first(), body="A late copy.")
    Selection.objects.create(project=project, name="All").corpora.add(corpus)
    data = exported(project, owner)

    copy = import_project(data=data, user=outsider)
    assert copy.is_owner(outsider)
    assert copy.runs.get().result == run.result
    assert [(one.signed, one.body) for one in copy.comments.all()] == [
        ("owner", "Convincing."),
        ("owner", "A late copy."),
    ]
    assert copy.selections.get().texts().count() == 5
    again = members(exported(copy, outsider))
    assert again.keys() == members(data).keys()
    assert (
        json.loads(again["stylosite.json"])["corpora"]
        == json.loads(members(data)["stylosite.json"])["corpora"]
    )

    tagged = Annotation.objects.filter(layer="tagged").count()
    rerun = submit(
        project=copy, user=outsider, kind=run.kind, options=run.spec, texts=chosen_texts(copy.corpora.all())
    )
    work_off()
    assert Run.objects.get(pk=rerun.pk).result == run.result
    assert Annotation.objects.filter(layer="tagged").count() == tagged


def test_copies_are_found_in_an_imported_project(corpus, project, owner):
    add_files(corpus, {"Unknown_Copy.txt": corpus.texts.get(name="A_One.txt").version.content})
    copy = import_project(data=exported(project, owner), user=owner)
    cautions = finished_run(copy.corpora.get(), owner).report.data["cautions"]
    assert "100% of Unknown_Copy is in A_One" in cautions[0]


def test_a_project_may_have_more_files_than_an_upload(corpus, project, owner):
    spare = dict.fromkeys(map(str, range(limits.ARCHIVE_MEMBERS)), b"")
    copy = import_project(data=zipped(members(exported(project, owner)) | spare), user=owner)
    assert copy.corpora.get().texts.count() == 5


def test_texts_shared_for_analysis_only_stay_behind(corpus, project, owner, outsider):
    closed = Corpus.objects.create(name="In copyright", site_wide=True, analyse_only=True)
    add_files(closed, {"C_Six.txt": (secret := prose(2, 0))})
    submit(
        project=project,
        user=owner,
        kind="attribute",
        options={"method": "delta"},
        texts=chosen_texts([corpus, closed]),
    )
    work_off()
    data = exported(project, owner)
    assert not any(secret[:200].encode() in member for member in members(data).values())
    run = import_project(data=data, user=outsider).runs.get()
    assert "C" in run.report.data["results"][0]["scores"]
    assert not run.texts.get(name="C_Six.txt").can_read(outsider)


def test_an_archive_that_is_zipped_again_inside_its_folder_keeps_who_asked_and_resumes_tagging(
    corpus, project, owner, outsider
):
    finished_run(corpus, owner)
    again = zipped({f"letters/{name}": data for name, data in members(exported(project, owner)).items()})
    copy = import_project(data=again, user=outsider)
    assert copy.runs.get().asked_by == "owner"
    work_off()
    assert (
        Annotation.objects.filter(version__corpus__project=copy, layer="tagged").exclude(data=None).count()
        == 5
    )


def edited(change):
    def damage(files):
        manifest = json.loads(files["stylosite.json"])
        change(manifest)
        return zipped(files | {"stylosite.json": json.dumps(manifest)})

    return damage


def swap_layers(manifest):
    manifest["versions"][0]["layers"][0]["data"] = manifest["versions"][0]["content"]


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda files: zipped(files)[:-300], "damaged or incomplete"),
        (lambda files: zipped({"A_One.txt": "text"}), "not a Stylosite archive"),
        (lambda files: zipped(dict(list(files.items())[1:])), "is missing"),
        (lambda files: zipped(files | {list(files)[-2]: b"other"}), "has been altered"),
        (lambda files: zipped(files | {"stylosite.json": "[" * 100_000}), "do not fit together"),
        (edited(lambda manifest: manifest.update(format=99)), "newer Stylosite"),
        (edited(lambda manifest: manifest.pop("runs")), "runs: Field required"),
        (edited(lambda manifest: manifest["runs"][0]["texts"][0].update(version=99)), "do not fit together"),
        (edited(lambda manifest: manifest["runs"][0].update(name="x" * 999)), "do not fit together"),
        (edited(swap_layers), "tokens do not match"),
    ],
)
def test_a_damaged_archive_imports_nothing_and_says_why(corpus, project, owner, damage, reason):
    finished_run(corpus, owner)
    data = damage(members(exported(project, owner)))
    with pytest.raises(Refusal, match=reason):
        import_project(data=data, user=owner)
    assert (Project.objects.count(), Text.objects.count(), Version.objects.count()) == (1, 5, 5)
