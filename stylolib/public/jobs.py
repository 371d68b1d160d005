"""One function for every job type in the registry."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from inspect import Parameter, signature
from os import PathLike
from typing import Any

from stylolib.public.folders import paper_folders, path_of, read, read_beside
from stylolib.public.inputs import (
    BadInput,
    as_documents,
    column,
    gathered,
    is_missing,
    jointly_questioned,
    labelled,
)
from stylolib.public.parameters import TextOptions, help_text, keywords, plain
from stylolib.public.results import Result
from stylolib.questions import specs
from stylolib.questions.base import Experiment, MethodExperiment, Study
from stylolib.questions.registry import DEFAULT_METHOD, EXPERIMENTS, METHODS
from stylolib.reading.intake import label
from stylolib.text.documents import Document

TEXTS_HELP = """
    texts : corpus, path or list of str
        A path is read with `stylosite.read`. The keys of a dict of strings are their names.
    authors : list, optional
        One for each text, with None for a questioned one. Texts that were read have their own.
    groups : list, optional
        Each text's work. By default a string is a work by itself.
    questioned : corpus, path or list of str, optional
        The texts in question. If it is given, those of `texts` that have no author play no part.
"""
METHOD_HELP = f"""
    method : str or classifier, default={DEFAULT_METHOD.name!r}
        A classifier such as `stylosite.Delta(mfw=300)`, or a name followed by the method's own options:
        {", ".join(METHODS)}.
"""


def run(
    kind: str,
    texts: Any,
    authors: Any = None,
    *,
    groups: Any = None,
    questioned: Any = None,
    language: str = "",
    **options: Any,
) -> Result:
    """Run the job type of this name, as its own function does."""
    experiment = specs.parse(kind, job_options(options))
    language = language or getattr(options.get("method"), "language", "")
    documents = _documents(texts, language, "text" if questioned is None else "known text")
    documents = labelled(
        documents, None if authors is None else author_names(authors, len(documents)), groups
    )
    documents = list(map(jointly_questioned, documents))
    if questioned is not None:
        documents = [document for document in documents if document.author is not None]
        if isinstance(questioned, str | PathLike):
            questioned = read_beside(documents, questioned, language, True, {})
        documents += [
            replace(text, author=None) for text in _documents(questioned, language, "questioned text")
        ]
    study = Study(gathered(documents))
    experiment.check(study)
    report = experiment.run(study)
    return Result(report, specs.flatten(experiment), lambda number: study.documents[number].text)


def replicate(paper: str, folder: str | PathLike[str], **options: Any) -> Result:
    """The tables of the paper "savoy" or "bronte" beside ours, from its corpora in the folder."""
    folders = paper_folders(path_of(folder), specs.experiment_class(paper).folders)
    return run(paper, [text for own in folders for text in read(own)], **options)


def job_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """One flat mapping. A classifier stands for its method and its parameters."""
    method = options.get("method")
    if isinstance(method, type) and hasattr(method, "job_options"):
        method = method()
    if method is not None and hasattr(method, "job_options"):
        options = method.job_options() | {key: value for key, value in options.items() if key != "method"}
    every = [*EXPERIMENTS.values(), *METHODS.values()]
    return plain(options, {name: field for spec in every for name, field in spec.model_fields.items()})


def author_names(authors: Any, texts: int) -> list[str | None]:
    """As on the site, a label such as "Unknown" marks a questioned text."""
    if isinstance(authors, str | PathLike):
        raise BadInput(
            "The second argument is the list of authors: give the texts in question as questioned=."
        )
    return list(map(_author_name, column(authors, "authors", texts)))


def _author_name(author: Any) -> str | None:
    if is_missing(author):
        return None
    if isinstance(author, str):
        return label(author, "")[0]
    # One missing value turns a column of whole numbers into floats.
    return str(int(author) if isinstance(author, float) and author.is_integer() else author)


def function_name(kind: str) -> str:
    return kind.replace("-", "_")


def _documents(texts: Any, language: str, noun: str) -> list[Document]:
    if isinstance(texts, str | PathLike):
        return list(read(texts, language=language))
    return as_documents(texts, language, noun=noun)


def _function(experiment: type[Experiment]) -> Callable[..., Result]:
    def ask(*arguments: Any, **options: Any) -> Result:
        return run(experiment.name, *arguments, **options)

    fields, takes_method = specs.fields_of(experiment), issubclass(experiment, MethodExperiment)
    _, *common, rest = signature(run).parameters.values()
    method = (
        [Parameter("method", Parameter.KEYWORD_ONLY, default=DEFAULT_METHOD.name)] if takes_method else []
    )
    parameters = [*common, *method, *keywords(fields), *([rest] if takes_method else [])]
    ask.__signature__ = signature(run).replace(parameters=parameters)  # type: ignore[attr-defined]
    ask.__name__ = ask.__qualname__ = function_name(experiment.name)
    ask.__doc__ = help_text(
        f"{experiment.question}\n\n{experiment.description()}",
        {**TextOptions.model_fields, **fields},
        first=TEXTS_HELP.rstrip() + (METHOD_HELP if takes_method else ""),
    )
    return ask


JOBS = {function_name(kind): _function(experiment) for kind, experiment in EXPERIMENTS.items()}
# Where pickle looks for them.
globals().update(JOBS)
