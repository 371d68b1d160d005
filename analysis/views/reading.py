"""A run's texts as it read them, and the tree of any sentence."""

from typing import Any

import numpy as np
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse

from analysis.models import RunText
from analysis.views.runs import get_run
from corpora.browsing.passages import Reader
from corpora.models import Text
from corpora.views.texts import get_text, text_page
from projects.access import Request, require
from stylolib.errors import Refusal
from stylolib.syntax import Grammar, Node, grammar_for, parse
from stylolib.text.tokens import Column, Tokens

LONGEST_SENTENCE = 2_000


def _get_run_text(request: Request, pk: int, position: int) -> RunText:
    texts = get_run(request, pk).texts.select_related("version").defer("version__content", "version__cuts")
    return get_object_or_404(texts, position=position)


def run_text(request: Request, pk: int, position: int) -> HttpResponse:
    text = _get_run_text(request, pk, position)
    reader = Reader(text.version, text.language, request.GET, can_read=text.can_read(request.user))
    context = {
        "run": text.run,
        "project": text.run.project,
        "text": text,
        "reader": reader,
        "present": Text.objects.for_user(request.user)
        .filter(corpus=text.version.corpus_id or 0, name=text.name)
        .first(),
    }
    return render(request, "analysis/run_text.html", context)


def run_sentence(request: Request, pk: int, position: int, at: int) -> HttpResponse:
    text = _get_run_text(request, pk, position)
    require(text.can_read(request.user))
    context = {"run": text.run, "project": text.run.project, "text": text}
    back = reverse("run-text", args=[pk, position])
    return render(request, "analysis/sentence.html", context | _sentence(text, at, back))


def sentence(request: Request, pk: int, at: int) -> HttpResponse:
    text = get_text(request, pk, to_read=True)
    return text_page(request, text, "analysis/sentence.html", _sentence(text, at, text.get_absolute_url()))


def _sentence(text: Text | RunText, at: int, back: str) -> dict[str, Any]:
    """The sentence that holds this character. Sentences are parsed independently, so only it is."""
    if at >= text.version.characters:
        raise Http404
    layer = Reader(text.version, text.language, {}, can_read=True).tagged
    if layer is None:
        return {"back": back, "problem": "This text has no tags yet, and its trees are built from them."}
    openings = layer.starts[layer.sentences]
    number = max(int(np.searchsorted(openings, at, "right")) - 1, 0)
    first, stop = np.append(layer.sentences, [len(layer)])[number : number + 2].tolist()
    own = slice(first, min(stop, first + LONGEST_SENTENCE))
    columns = {name: Column(column.strings, column.ids[own]) for name, column in layer.columns.items()}
    tokens = Tokens(layer.starts[own], layer.ends[own], columns, np.zeros(1, np.int32))
    context = {
        "back": f"{back}?start={tokens.starts[0]}&end={tokens.ends[-1]}#marked",
        "number": number + 1,
        "count": len(openings),
        "previous": f"{back}sentences/{openings[number - 1]}/" if number else "",
        "next": f"{back}sentences/{openings[number + 1]}/" if number + 1 < len(openings) else "",
        "tokens": list(
            zip(*(columns[name].values() for name in ("form", "lemma", "pos", "tag")), strict=True)
        ),
    }
    try:
        grammar = grammar_for(text.language)
    except Refusal:
        return context | {"problem": f"There is no grammar for the language “{text.language}”, so no tree."}
    parsed, forms = parse(tokens, grammar), columns["form"].values()
    labels = parsed.labels.values()
    return context | {
        "trees": [_drawn(node, forms, grammar) for node in parsed.trees(slice(0, len(tokens)))],
        "stream": labels,
        "rules": parsed.rules.values(),
        "legend": {label: grammar.describe(label) for label in sorted(set(labels))},
    }


def _drawn(node: Node, forms: list[str], grammar: Grammar) -> dict[str, Any]:
    return {
        "label": node.label,
        "meaning": grammar.describe(node.label),
        "word": "" if node.children else forms[node.start],
        "children": [_drawn(child, forms, grammar) for child in node.children],
    }


urlpatterns = [
    path("runs/<int:pk>/texts/<int:position>/", run_text, name="run-text"),
    path("runs/<int:pk>/texts/<int:position>/sentences/<int:at>/", run_sentence, name="run-sentence"),
    path("texts/<int:pk>/sentences/<int:at>/", sentence, name="sentence"),
]
