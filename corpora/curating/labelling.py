"""Giving texts their authors, works, languages and fields. Callers check who may."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from django.db import transaction

from corpora.models import Annotation, Author, Corpus, Text, Work
from corpora.models.content import IMPORTED
from corpora.tagging import tag_in_background
from stylolib.errors import Refusal
from stylolib.reading.intake import Label, label

NOT_FIELDS = ("author", "work", "title", "language", "file")


def field_name(typed: str) -> str:
    """In lower case, as a sheet's headings are."""
    if (name := " ".join(typed.lower().split())) in NOT_FIELDS:
        raise Refusal(f"“{name}” is not a free field: set it under its own name.")
    return name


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


def save(texts: Sequence[Text]) -> None:
    """Store changed labels. Tags that came with a file follow it into its corrected language."""
    Text.including_parts.bulk_update(texts, ["work", "language", "fields"], batch_size=500)
    languages = {text.version_id: text.language for text in texts}
    layers = Annotation.objects.filter(version__in=languages, layer=Annotation.Layer.TAGGED)
    present = set(layers.values_list("version", "language"))
    lacking = [version for version, language in languages.items() if (version, language) not in present]
    for layer in layers.filter(version__in=lacking, tool=IMPORTED).order_by("version").distinct("version"):
        layer.pk, layer.language = None, languages[layer.version_id]
        layer.save()


@transaction.atomic
def set_author(*, corpus: Corpus, texts: Sequence[Text], author: str | None) -> None:
    """Give the texts to an author or, with None, mark them as questioned."""
    _move(corpus, _locked(corpus, texts, parts=True), lambda text: label(author, text.work.title))


@transaction.atomic
def set_work(*, corpus: Corpus, texts: Sequence[Text], title: str) -> None:
    """Each author's texts among these become one work."""
    _move(corpus, _locked(corpus, texts), lambda text: label(text.author_name, title))


@transaction.atomic
def merge_authors(*, corpus: Corpus, authors: Sequence[Author], name: str) -> None:
    set_author(corpus=corpus, texts=list(Text.including_parts.filter(work__author__in=authors)), author=name)


@transaction.atomic
def set_language(*, corpus: Corpus, texts: Sequence[Text], language: str) -> None:
    changed = _locked(corpus, texts, parts=True)
    for text in changed:
        text.language = language
    save(changed)
    tag_in_background(corpus.texts.filter(pk__in=[text.pk for text in texts]))


@transaction.atomic
def set_field(*, corpus: Corpus, texts: Sequence[Text], name: str, value: str) -> None:
    """An empty value removes the field."""
    name, changed = field_name(name), _locked(corpus, texts)
    for text in changed:
        text.fields = {key: own for key, own in (text.fields | {name: value}).items() if own}
    save(changed)


@transaction.atomic
def set_labels(
    *, text: Text, author: str | None, work: str, language: str, fields: Mapping[str, str]
) -> None:
    corpus = text.corpus
    fields = {field_name(name): value for name, value in fields.items() if value}
    set_author(corpus=corpus, texts=[text], author=author)
    set_work(corpus=corpus, texts=[text], title=work)
    if language != text.language:
        set_language(corpus=corpus, texts=[text], language=language)
    corpus.texts.filter(pk=text.pk).update(fields=fields)
    text.refresh_from_db()


def _locked(corpus: Corpus, texts: Sequence[Text], *, parts: bool = False) -> list[Text]:
    """The texts as they are now, so that one change never undoes another's."""
    lock(corpus)
    pks = [text.pk for text in texts]
    own = Text.including_parts.filter(corpus=corpus).with_labels()
    return [*own.filter(pk__in=pks), *own.filter(pool__in=pks if parts else []).exclude(pk__in=pks)]


def _move(corpus: Corpus, texts: Sequence[Text], label_of: Callable[[Text], Label]) -> None:
    works = works_for(corpus, map(label_of, texts))
    for text in texts:
        text.work = works[label_of(text)]
    save(texts)
    drop_unused(corpus)
