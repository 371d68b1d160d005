"""Texts and records for tests."""

import numpy as np

from analysis.runs.submitting import submit
from corpora.intake.importing import receive
from corpora.models import Corpus
from projects.jobs.runner import work_once
from projects.models import Membership, User
from stylolib.reading.batches import Entry
from stylolib.text.documents import MemoryStore

WORDS = """the of and to that it with for not be have which this but from they by at you upon while whilst house
river letter morning garden said came knew very rather indeed perhaps always never old small good""".split()  # noqa: SIM905


def prose(style, seed, words=600):
    """Random sentences. Each style favours its own words; the seed varies the text within a style."""
    weights = np.random.default_rng(1000 + style).dirichlet(np.full(len(WORDS), 2.0))
    drawn = np.random.default_rng([style, seed]).choice(WORDS, words, p=weights)
    return " ".join(f"{' '.join(drawn[at : at + 12]).capitalize()}." for at in range(0, words, 12))


def documents(authors=3, works=3, questioned=(), words=600):
    """Known texts by authors A, B, ..., and a questioned text in each of the styles given."""
    store = MemoryStore()
    known = [
        store.add(prose(style, work, words), name=f"{chr(65 + style)}_{work}.txt", author=chr(65 + style))
        for style in range(authors)
        for work in range(works)
    ]
    return known + [
        store.add(prose(style, 100 + n, words), name=f"q{n}.txt") for n, style in enumerate(questioned)
    ]


def work_off():
    """Do the queued work in this process, where it sees the test's transaction."""
    while work_once():
        pass


def member(project, role):
    user = User.objects.create_user(role)
    Membership.objects.create(project=project, user=user, role=role)
    return user


def add_files(corpus, files, **options):
    entries = [Entry(name, text.encode() if isinstance(text, str) else text) for name, text in files.items()]
    batch = receive(corpus=corpus, entries=entries, **{"language": "en", "tag": False, **options})
    work_off()
    return batch


def corpus_of(project, files, name="Letters", **options):
    corpus = Corpus.objects.create(project=project, name=name)
    add_files(corpus, files, **options)
    return corpus


def finished_run(corpus, user, kind="attribute", **options):
    if kind in ("attribute", "evaluate"):
        options.setdefault("method", "delta")
    run = submit(
        project=corpus.project, user=user, kind=kind, options=options, texts=corpus.texts.with_labels()
    )
    work_off()
    return type(run).objects.get(pk=run.pk)
