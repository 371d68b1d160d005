"""Giving texts their authors and works."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from corpora.models import Author, Corpus, Text, Work

Label = tuple[str | None, str]


def lock(corpus: Corpus) -> None:
    """Changes to one corpus's catalogue take turns, until the transaction ends."""
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)


def works_for(corpus: Corpus, labels: Iterable[Label]) -> dict[Label, Work]:
    """The work for each (author, title), made where it is missing. No author means questioned."""
    labels = set(labels)
    names = {name for name, _ in labels if name is not None}
    Author.objects.bulk_create((Author(corpus=corpus, name=name) for name in names), ignore_conflicts=True)
    authors: dict[str | None, Author] = {
        author.name: author for author in corpus.authors.filter(name__in=names)
    }
    works = (Work(corpus=corpus, author=authors.get(name), title=title) for name, title in labels)
    Work.objects.bulk_create(works, batch_size=1000, ignore_conflicts=True)
    found = corpus.works.filter(title__in={title for _, title in labels}).select_related("author")
    return {(work.author.name if work.author else None, work.title): work for work in found}


def drop_unused(corpus: Corpus) -> None:
    corpus.works.filter(texts=None).delete()
    corpus.authors.filter(works=None).delete()


@transaction.atomic
def set_author(*, corpus: Corpus, texts: Sequence[Text], author: str | None) -> None:
    """Give the texts to an author or, with None, mark them as questioned."""
    lock(corpus)
    works = works_for(corpus, ((author, text.work.title) for text in texts))
    for text in texts:
        text.work = works[author, text.work.title]
    Text.objects.bulk_update(texts, ["work"], batch_size=500)
    drop_unused(corpus)
