import numpy as np
import pytest

import stylosite
from analysis.runs.submitting import submit
from analysis.storage.store import DatabaseStore
from corpora.intake.importing import receive
from corpora.models import Corpus, Upload
from stylolib.reading.batches import folder_entries
from tests.building import prose, work_off
from tests.shared import CORPORA, needs_shared
from tests.stylolib.reading.samples import tei, zipped

CONLLU = "1\tKatzen\tKatze\tNOUN\tNN\t_\t_\t_\t_\t_\n2\tschlafen\tschlafen\tVERB\tVVFIN\t_\t_\t_\t_\t_\n\n"
FILES = {
    "Austen_Emma.txt": f"CHAPTER I\n\n“{prose(0, 0)}”",
    "letters/Austen_Letters_1.txt": prose(0, 1),
    "letters/Burney_Letters_1.txt": prose(1, 1),
    "Unknown_Note.txt": prose(1, 2),
    "plain.txt": prose(1, 3),
    "Roe_Play.xml": tei(f"<p>{prose(2, 0)}</p>"),
    "Weber_Katzen.conllu": CONLLU * 20,
    "more.zip": zipped({"Doe_Tale.txt": prose(2, 1), "plain.txt": prose(2, 2)}),
    "table_with_frequencies.txt": '"Poe_Raven" "Poe_Bells"\n"the" 5 4\n"of" 2.5 2\n',
    "metadata.csv": "file,author,work,genre\nplain.txt,Burney,Evelina,novel\n",
    "empty.txt": "",
    "picture.txt": b"\x89PNG\r\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path


def facts(document):
    content = document.store.text(document)
    labels = document.name, document.author, document.work, document.language, document.fields
    return *labels, content, document.word_count, document.is_running_text


def assert_read_as_uploaded(path, project):
    corpus = Corpus.objects.create(project=project, name="Uploaded")
    batch = receive(corpus=corpus, entries=folder_entries(path), tag=False)
    work_off()
    run = submit(
        project=project,
        user=project.memberships.get().user,
        kind="describe",
        options={},
        texts=corpus.texts.with_labels(),
    )
    with pytest.warns(UserWarning, match="Skipped|lists files"):
        read = stylosite.read(path)
    assert list(map(facts, read)) == list(map(facts, DatabaseStore(list(run.texts.all())).documents))
    assert read.skipped == dict(
        batch.uploads.filter(outcome=Upload.Outcome.REFUSED).values_list("name", "problem")
    )
    return read


def test_a_folder_is_read_as_it_would_be_uploaded(folder, project):
    corpus = assert_read_as_uploaded(folder, project)
    assert corpus.skipped.keys() == {"empty.txt", "picture.txt", "plain.txt"}
    assert corpus.questioned.names == ["Unknown_Note.txt"]
    assert corpus["Austen_Emma.txt"].text == f'"{prose(0, 0)}"'
    assert corpus.table().loc["plain.txt", ["author", "work", "genre"]].tolist() == [
        "Burney",
        "Evelina",
        "novel",
    ]
    assert len(set(corpus[["letters/Austen_Letters_1.txt", "letters/Burney_Letters_1.txt"]].works)) == 2
    lemmas = stylosite.WordFrequencies(unit="lemma", language="la").fit(corpus[["Weber_Katzen.conllu"]])
    assert lemmas.get_feature_names_out().tolist() == ["katze", "schlafen"]


@needs_shared
def test_real_files_are_read_as_they_would_be_uploaded(project):
    assert len(assert_read_as_uploaded(CORPORA / "formats", project)) > 15


@pytest.mark.filterwarnings("ignore:Skipped")
def test_a_corpus_is_indexed_as_a_list_an_array_and_a_mapping(folder):
    corpus = stylosite.read(folder)
    austen = corpus[corpus.table()["author"] == "Austen"]
    assert austen.names == ["Austen_Emma.txt", "letters/Austen_Letters_1.txt"]
    assert corpus[np.array([1, 0])].names == corpus[1::-1].names == [corpus[1].name, corpus[0].name]
    assert (austen + stylosite.read(folder / "letters", questioned=True)).authors == ["Austen"] * 2 + [
        None
    ] * 2


def test_what_would_mislabel_the_texts_is_not_passed_over(tmp_path):
    with pytest.raises(stylosite.Refusal, match="holds no text"):
        stylosite.read(tmp_path)
    (tmp_path / "A_One.txt").write_text(prose(0, 0))
    (tmp_path / "metadata.csv").write_text("file,author\nA_Two.txt,B\n")
    with pytest.warns(UserWarning, match="A_Two.txt"):
        stylosite.read(tmp_path)
    (tmp_path / "metadata.csv").write_text("nothing of use")
    with pytest.raises(stylosite.Refusal, match="no header row"):
        stylosite.read(tmp_path)
