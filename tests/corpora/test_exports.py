import io
import zipfile

import conllu
import pandas as pd
import pytest
from django.urls import reverse

from corpora.models import Corpus
from stylolib.reading.batches import entries
from tests.building import add_files, corpus_of

FILES = {"Brontë_One.txt": "The cat saw the dog.", "in/=B_Two.txt": "The dog didn't, the end."}


@pytest.fixture
def download(client, viewer):
    client.force_login(viewer)

    def get(corpus, name):
        response = client.get(reverse("corpus-export", args=[corpus.pk]), {"format": name})
        return io.BytesIO(b"".join(response)) if response.streaming else response.context["problem"]

    return get


def test_exported_texts_import_as_they_were(project, download):
    corpus = corpus_of(project, {"x.txt": "Who wrote it?", "m.csv": "file,author,year\nx.txt,A/B: c,1850"})
    add_files(corpus, {"one/A_T.txt": "First.", "two/A_T.txt": "Second.", "Unknown_Q.txt": "Third."})
    copy = Corpus.objects.create(project=project, name="Copy")
    add_files(copy, {entry.name: entry.data for entry in entries("t.zip", download(corpus, "texts").read())})

    def facts(own):
        return {t.version.content: (t.author_name, t.work.title, t.fields) for t in own.texts.all()}

    assert facts(copy) == facts(corpus)


def test_frequency_tables(project, download):
    corpus = corpus_of(project, FILES)
    table = pd.read_csv(download(corpus, "csv"), index_col="Text")
    assert list(table.columns[:5]) == ["Author", "Work", "Words", "the", "dog"]
    assert table.loc["Brontë_One.txt", ["the", "cat", "end"]].tolist() == [40, 20, 0]
    assert table.loc["in/=B_Two.txt", "Author"] == "'=B"

    archive = zipfile.ZipFile(download(corpus, "stylo"))
    table = pd.read_csv(archive.open("table_with_frequencies.txt"), sep=" ")
    assert table["Brontë_One"].to_dict() == {
        "the": 40,
        "dog": 20,
        "cat": 20,
        "didn^t": 0,
        "end": 0,
        "saw": 20,
    }
    assert archive.read("wordlist.txt").decode().splitlines()[2:] == list(table.index)


def test_conllu(project, download):
    assert "no lemmas or tags" in download(corpus_of(project, FILES), "conllu")
    corpus = corpus_of(project, {"A_One.txt": "The cats ran. Dogs didn't."}, tag=True)
    first, second = conllu.parse(zipfile.ZipFile(download(corpus, "conllu")).read("A_One.conllu").decode())
    assert [(t["form"], t["lemma"], t["upos"], t["xpos"], t["misc"]) for t in first[1:3]] == [
        ("cats", "cat", "NOUN", "NNS", None),
        ("ran", "run", "VERB", "VBD", {"SpaceAfter": "No"}),
    ]
    assert second.metadata["text"] == "Dogs didn't."
