import io

import pytest
from django.urls import reverse

import stylosite
from analysis.archive.reading import import_project
from analysis.archive.writing import export_project
from analysis.runs.changes import changes
from analysis.storage.store import DatabaseStore
from corpora.curating import editing, labelling, pooling, removal, splitting
from corpora.curating.structure import structure_of
from corpora.models import Annotation, Text, Upload, Version
from stylolib.errors import Refusal
from stylolib.reading.metadata.joint import names_in
from stylolib.text.works import Works
from tests.building import add_files, corpus_of, finished_run, prose
from tests.plays import SCENES, as_tei, as_text, spoken

KNOWN = {f"{author}_{n}.txt": prose(style, n) for style, author in enumerate("AB") for n in range(2)}
NAMES = ["Act 1, scene 1", "Act 1, scene 2", "Act 2, scene 1"]


@pytest.fixture(params=["xml", "txt"])
def play(project, request):
    name = f"Unknown_Mill.{request.param}"
    corpus = corpus_of(project, {**KNOWN, name: as_tei() if request.param == "xml" else as_text()})
    return corpus.texts.get(name=name)


def split(text, user, **options):
    return splitting.split(text=text, user=user, seen=text.version_id, tag=False, **options)


def scenes(text):
    return [part.name for part in structure_of(text.version_id).parts() if "scene" in part.name]


def test_parts_take_the_place_of_the_text_until_that_is_undone(play, owner):
    corpus, parts = play.corpus, split(play, owner)
    assert [part.name for part in parts] == [f"Unknown_Mill {n} {name}" for n, name in enumerate(NAMES, 1)]
    assert [part.version.content.split() for part in parts] == [spoken([scene]) for scene in SCENES]
    assert set(corpus.texts.filter(work=play.work)) == set(parts)
    assert list(structure_of(parts[1].version_id).speakers) == ["Miller", "Old Widow"]
    run = finished_run(corpus, owner, form="verse-and-prose")
    labelling.set_author(corpus=corpus, texts=parts, author="A")

    whole = splitting.undo(part=parts[2], user=owner)
    assert (whole.pk, whole.version_id, whole.author_name) == (play.pk, play.version_id, "A")
    assert corpus.texts.count() == Text.including_parts.count() == 5
    assert [text.text.split() for text in DatabaseStore(list(run.texts.all())).documents][-1] == spoken(
        SCENES[2:]
    )


def test_parts_stay_one_work_under_different_authors(play, owner):
    first, second, _ = split(play, owner)
    labelling.set_author(corpus=play.corpus, texts=[first], author="A")
    labelling.set_author(corpus=play.corpus, texts=[second], author="B")
    documents = DatabaseStore(list(finished_run(play.corpus, owner).texts.all())).documents
    assert Works(documents).numbers.tolist() == [0, 1, 2, 3, 4, 4, 4]


def test_marks_move_to_the_start_of_a_word_and_a_part_can_be_split_again(play, owner):
    middle = split(play, owner)[1]
    place = middle.version.content.index("\n\n") + 3
    first, second = split(middle, owner, at=[place])
    assert first.version.content.split() == SCENES[1][0][1].split()
    assert second.version.content.split() == spoken([SCENES[1][1:]])
    assert play.corpus.texts.filter(whole=play).count() == 4
    assert splitting.undo(part=second, user=owner) == play


def test_a_text_splits_into_its_speakers_and_refuses_what_it_lacks(play, owner):
    with pytest.raises(Refusal, match=r"No chapters were found.*choose scenes, acts or speakers"):
        split(play, owner, into="chapters")
    assert split(play, owner, into="speakers")[1].version.content.split() == spoken(SCENES, "Old Widow")
    batch = add_files(play.corpus, {play.name: prose(0, 7)})
    assert "split into parts: undo that first" in batch.uploads.get().problem


def test_structure_follows_edits_and_restored_cuts(play):
    for reason in ("Speaker", "Stage direction"):
        editing.restore(text=play, seen=play.version_id, reason=reason)
        assert scenes(play) == NAMES
    second = structure_of(play.version_id).parts()[1]
    editing.cut(text=play, seen=play.version_id, start=second.start, end=second.end)
    assert scenes(play) == [NAMES[0], NAMES[2]]
    editing.restore(text=play, seen=play.version_id, reason="Cut by hand")
    assert scenes(play) == NAMES
    assert list(structure_of(play.version_id).speakers) == ["Miller", "Old Widow"]


def test_a_version_without_a_stored_structure_gains_it_and_stays_as_it_was(play):
    editing.cut(text=play, seen=play.version_id, start=0, end=20)
    stored, content = structure_of(play.version_id), play.version.content
    Annotation.objects.filter(layer="structure").delete()
    found = structure_of(play.version_id)
    assert (found.parts(), found.lines, found.speakers) == (stored.parts(), stored.lines, stored.speakers)
    assert Version.objects.get(pk=play.version_id).content == content


def test_an_archive_keeps_structure_and_splits(play, owner):
    editing.restore(text=play, seen=play.version_id, reason="Speaker")
    split(play, owner)
    export_project(project=play.corpus.project, user=owner, to=(file := io.BytesIO()))
    corpus = import_project(data=file.getvalue(), user=owner).corpora.get()
    assert corpus.texts.count() == 7
    whole = splitting.undo(part=corpus.texts.last(), user=owner)
    assert structure_of(whole.version_id).spans == structure_of(play.version_id).spans


@pytest.mark.parametrize("undone", [False, True])
def test_a_purge_leaves_the_words_nowhere(play, owner, undone):
    corpus, words = play.corpus, SCENES[0][0][1]
    before, parts = finished_run(corpus, owner), split(play, owner)
    assert "been split into parts" in changes(before)[0]
    (sample,) = pooling.pool(corpus=corpus, texts=parts[:2], words=250)
    finished_run(corpus, owner)
    with pytest.raises(Refusal, match="pooled"):
        splitting.undo(part=parts[2], user=owner)
    removal.delete_texts(corpus=corpus, user=owner, texts=[sample])
    gone = splitting.undo(part=parts[0], user=owner) if undone else parts[0]
    removal.delete_texts(corpus=corpus, user=owner, texts=[gone], purge=True)
    assert not Version.objects.filter(content__contains=words).exists()
    assert not Upload.objects.filter(name=play.name).exists()
    assert corpus.texts.count() == (4 if undone else 6)


def test_the_whole_goes_with_its_last_part(play, owner):
    removal.delete_texts(corpus=play.corpus, user=owner, texts=split(play, owner))
    assert Text.including_parts.count() == Version.objects.count() == 4


def test_marks_of_an_older_version_split_nothing(play, owner, client):
    client.force_login(owner)
    seen = play.version_id
    editing.cut(text=play, seen=seen, start=0, end=20)
    page = client.post(
        reverse("split-text", args=[play.pk]), {"seen": seen, "mark": 99, "into": "marks"}, follow=True
    )
    assert "has changed since you opened it" in page.text
    assert play.corpus.texts.count() == 5


def test_the_library_splits_as_the_site_does(play, owner, tmp_path):
    (tmp_path / play.name).write_bytes(play.version.upload.data)
    parts = stylosite.read(tmp_path).split()
    assert list(zip(parts.names, parts.texts, strict=True)) == [
        (part.name, part.version.content) for part in split(play, owner)
    ]
    assert len(set(parts.works)) == 1


@pytest.mark.parametrize(
    ("label", "number"),
    [("Doe; Roe", 2), ("Doe and Roe", 2), ("Doe+Roe", 2), ("Doe, Jo & Roe, Al; Poe", 3)]
    + [
        (label, 1) for label in ("Erckmann-Chatrian", "Ortega y Gasset", "AT&T", "Doe, Jo; 1775-1817", "Sand")
    ],
)
def test_names_in_a_label(label, number):
    assert len(names_in(label)) == number


def test_a_joint_work_is_never_a_known_sample(project, owner, tmp_path):
    header = "<teiHeader><titleStmt><author>A</author><author>B</author></titleStmt></teiHeader>"
    files = KNOWN | {
        "A & B_Name.txt": prose(0, 5),
        "Header.xml": f"<TEI>{header}<text><p>{prose(0, 6)}</p></text></TEI>",
        "Sheet.txt": prose(0, 7),
        "metadata.csv": "file,author,co-author\nSheet.txt,A,B\n",
    }
    run = finished_run(corpus_of(project, files), owner)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.warns(UserWarning, match="several authors"):
        here = stylosite.attribute(tmp_path, method="delta").data
    for data in (run.report.data, here):
        assert [(own["file"], sorted(own["scores"])) for own in data["results"]] == [
            (name, ["A", "B"]) for name in ("A & B_Name.txt", "Header.xml", "Sheet.txt")
        ]
        assert any(caution.startswith("By several authors") for caution in data["cautions"])
    assert not changes(run)


def test_a_file_s_own_tokens_are_split_and_archived_with_their_cuts(project, owner):
    def words(text):
        return "".join(f'<w lemma="{word}" pos="X">{word}</w>' for word in text.replace(".", "").split())

    chapters = (
        f'<div type="chapter"><head>{words("On it")}</head><p>{words(prose(0, n, 24))}</p></div>'
        for n in (1, 2)
    )
    text = corpus_of(project, {"A_Tale.xml": f"<TEI><text>{''.join(chapters)}</text></TEI>"}).texts.get()
    second = split(text, owner)[1].version
    assert second.annotations.get(layer="tagged").tokens()["lemma"].values() == second.content.split()
    export_project(project=project, user=owner, to=(file := io.BytesIO()))
    assert import_project(data=file.getvalue(), user=owner).corpora.get().texts.count() == 2
