import io
import re

from analysis.archive.reading import import_project
from analysis.archive.writing import export_project
from analysis.exports import methods
from corpora.curating import editing, splitting
from tests.building import add_files, corpus_of, finished_run, prose
from tests.editions import regularised_tei


def test_regularised_forms_outlast_a_cut_a_split_and_an_archive(client, project, owner):
    corpus = corpus_of(project, regularised_tei())
    tale = corpus.texts.get(name="Unknown_Tale.xml")
    editing.cut(text=tale, seen=tale.version_id, start=0, end=100)
    tale.refresh_from_db()
    splitting.split(text=tale, user=owner, seen=tale.version_id, tag=False)
    export_project(project=project, user=owner, to=(archive := io.BytesIO()))
    corpus = import_project(data=archive.getvalue(), user=owner).corpora.get()

    run = finished_run(corpus, owner)
    assert [result["author"] for result in run.report.data["results"]] == ["B", "B"]
    assert "regularised forms of the TEI in 6 texts" in methods.sections(run)[0].blocks[0].text
    client.force_login(owner)
    assert "regularised forms that the TEI gives for every text" in client.get(run.get_absolute_url()).text
    printed = run.texts.get(position=5).version.content
    assert all(word.endswith("e") for word in re.findall(r"\w+", printed))

    add_files(corpus, {"A_Plain.txt": prose(0, 7)})
    page = client.get(finished_run(corpus, owner).get_absolute_url()).text
    assert "for 6 of the 7 texts, and they were not used" in page
