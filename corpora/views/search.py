"""The concordance, frequency lists and exports, for a corpus or a selection."""

import io
from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.text import slugify

from corpora.browsing import exports
from corpora.browsing.downloads import export_texts
from corpora.browsing.passages import whole_number
from corpora.search.concordance import Concordance
from corpora.search.concordance import concordance as find
from corpora.search.frequencies import frequencies as count
from corpora.search.phrases import COLUMNS, Phrase
from corpora.search.segments import StillIndexing
from corpora.views.scope import Scope
from projects.access import Request, require
from projects.views.transfers import download
from stylolib.errors import Refusal
from stylolib.reports.exports.spreadsheets import csv_bytes

LINES_A_PAGE = 40
TERMS_A_PAGE = 100
AUTHORS_SHOWN = 100
MOST_LINES_DOWNLOADED = 20_000


def _column(request: Request) -> str:
    return request.GET["by"] if request.GET.get("by") in COLUMNS else "form"


def _page(scope: Scope, tab: str, context: dict[str, Any]) -> HttpResponse:
    return scope.page(tab, tab, {"columns": COLUMNS, "column": _column(scope.request), **context})


def _file_name(scope: Scope, suffix: str) -> str:
    return f"{slugify(scope.record.name, allow_unicode=True)[:60] or 'corpus'}-{suffix}"


def concordance(request: Request, pk: int, kind: str) -> HttpResponseBase:
    scope = Scope.of(request, kind, pk)
    typed = request.GET.get("q", "").replace("\0", "").strip()
    context: dict[str, Any] = {"typed": typed}
    try:
        if typed:
            found = find(scope.texts, Phrase.parse(typed, _column(request)), closed=scope.closed)
            if "download" in request.GET:
                require(not found.closed)
                name = _file_name(scope, "concordance.csv")
                return FileResponse(io.BytesIO(_lines_as_csv(found)), as_attachment=True, filename=name)
            page = Paginator(found, LINES_A_PAGE).get_page(request.GET.get("page"))
            context |= {
                "found": found,
                "page": page,
                "snippets": found.snippets() if found.closed else [],
                "authors": found.by_author()[:AUTHORS_SHOWN],
                "left_out": scope.texts.count() - len(found.searched),
                "most_downloaded": MOST_LINES_DOWNLOADED,
            }
    except Refusal as refusal:
        context["problem"] = str(refusal)
    except StillIndexing as indexing:
        context["job"] = indexing.job
    return _page(scope, "concordance", context)


def _lines_as_csv(found: Concordance) -> bytes:
    rows = (
        [entry.name, entry.author, line.span.start, line.before, line.found, line.after]
        for entry, line in found[slice(0, MOST_LINES_DOWNLOADED)]
    )
    return csv_bytes([["Text", "Author", "Character", "Before", "Found", "After"], *rows])


def frequencies(request: Request, pk: int, kind: str) -> HttpResponse:
    scope = Scope.of(request, kind, pk)
    first = max(whole_number(request.GET.get("page")) - 1, 0) * TERMS_A_PAGE
    try:
        found = count(scope.texts, _column(request), slice(first, first + TERMS_A_PAGE))
    except StillIndexing as indexing:
        return _page(scope, "frequencies", {"job": indexing.job})
    context = {
        "found": found,
        "page": Paginator(range(found.term_count), TERMS_A_PAGE).get_page(first // TERMS_A_PAGE + 1),
        "left_out": scope.texts.count() - found.text_count,
    }
    return _page(scope, "frequencies", context)


def export(request: Request, pk: int, kind: str) -> HttpResponseBase:
    scope = Scope.of(request, kind, pk)
    running = scope.texts.running().count()
    is_closed = scope.texts.filter(corpus__in=scope.closed).exists()
    context = {
        "formats": exports.FORMATS,
        "count": running,
        "left_out": scope.texts.count() - running,
        "is_closed": is_closed,
    }
    if chosen := exports.FORMATS.get(request.GET.get("format", "")):
        require(not is_closed)
        arguments = {"kind": kind, "pk": pk, "form": request.GET["format"], "column": _column(request)}
        arguments["criteria"] = scope.criteria.model_dump()
        name, back = _file_name(scope, chosen.suffix), f"{request.path}?{scope.criteria.to_query()}"
        try:
            return download(request, export_texts, arguments, name=name, back=back)
        except Refusal as refusal:
            context["problem"] = str(refusal)
    return _page(scope, "export", context)
