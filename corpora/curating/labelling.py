"""Giving texts their authors, works, languages and fields. Callers check who may."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from django.contrib.postgres.aggregates import ArrayAgg
from django.db import transaction

from corpora.binary_rows import update
from corpora.models import Annotation, Author, Corpus, Text, Work
from corpora.models.content import IMPORTED
from corpora.tagging import tag_in_background
from stylolib.errors import Refusal
from stylolib.reading.intake import Label, label
from stylolib.wording import listed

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
    if not texts:
        return
    corpus, before = texts[0].corpus, _texts_by_author(texts[0].corpus)
    update(Text, texts, ["work", "language", "fields"])
    new_names = {own: name for name, own in _texts_by_author(corpus).items() if name not in before}
    follow_authors(corpus, {name: new_names[own] for name, own in before.items() if own in new_names})
    languages = {text.version_id: text.language for text in texts}
    layers = Annotation.objects.filter(version__in=languages, layer=Annotation.Layer.TAGGED)
    present = set(layers.values_list("version", "language"))
    lacking = [version for version, language in languages.items() if (version, language) not in present]
    for layer in layers.filter(version__in=lacking, tool=IMPORTED).order_by("version").distinct("version"):
        layer.pk, layer.language = None, languages[layer.version_id]
        layer.save()


def _texts_by_author(corpus: Corpus) -> dict[str, tuple[int, ...]]:
    texts = Text.including_parts.filter(corpus=corpus).exclude(work__author=None).order_by()
    return {
        name: tuple(own)
        for name, own in texts.values_list("work__author__name").annotate(own=ArrayAgg("pk", order_by="pk"))
    }


def follow_authors(corpus: Corpus, renamed: Mapping[str, str]) -> None:
    """Saved selections name their authors, and must keep those who are renamed or merged."""
    if not renamed:
        return
    for selection in corpus.selections.select_for_update(of=["self"], no_key=True).order_by("pk"):
        if renamed.keys() & (names := selection.criteria.get("authors", [])):
            elsewhere = Author.objects.filter(corpus__selections=selection).exclude(corpus=corpus)
            kept = elsewhere.filter(name__in=names).values_list("name", flat=True)
            selection.criteria["authors"] = list(dict.fromkeys([*(renamed.get(n, n) for n in names), *kept]))
            selection.save(update_fields=["criteria"])


@transaction.atomic
def set_author(*, corpus: Corpus, texts: Sequence[Text], author: str | None) -> None:
    """Give the texts to an author or, with None, mark them as questioned."""
    _move(corpus, _locked(corpus, texts, parts=True), lambda text: label(author, text.work.title))


@transaction.atomic
def set_work(*, corpus: Corpus, texts: Sequence[Text], title: str) -> None:
    texts = _locked(corpus, texts)
    if len(authors := {text.author_name or "questioned" for text in texts}) > 1:
        raise Refusal(
            f"A work's texts have the same author, and these are of {listed(sorted(authors))}: choose one's texts."
        )
    _move(corpus, texts, lambda text: label(text.author_name, title))


@transaction.atomic
def merge_authors(*, corpus: Corpus, authors: Sequence[Author], name: str) -> None:
    set_author(corpus=corpus, texts=list(Text.including_parts.filter(work__author__in=authors)), author=name)
    if kept := label(name, "")[0]:
        follow_authors(corpus, {author.name: kept for author in authors})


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
