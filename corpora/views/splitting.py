"""Splitting a text from its page. The places that the user has marked are kept in the page's address."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpora.browsing.passages import MOST_MARKS, marks_in, whole_number
from corpora.curating import editing, splitting
from corpora.models import Text
from corpora.views.texts import LONGEST_TYPED, get_text
from projects.access import Request
from projects.views import refusal_shown
from stylolib.errors import Refusal
from stylolib.text.works import PART_OF


def _back(
    text: Text, data: QueryDict, marks: list[int], fragment: str | None = None, **query: Any
) -> HttpResponse:
    query |= {"mark": sorted(set(marks)), "seen": text.version_id} if marks else {}
    query |= {"part": page} if (page := whole_number(data.get("part"))) > 1 else {}
    return redirect(reverse("text", args=[text.pk], query=query, fragment=fragment))


@require_POST
def mark(request: Request, pk: int) -> HttpResponse:
    """Add a place, from a selection or from its first words."""
    text, data = get_text(request, pk, to_edit=True), request.POST
    marks, typed = marks_in(data, text.version), data.get("begins", "").strip()[:LONGEST_TYPED]
    with refusal_shown(request):
        if whole_number(data.get("seen")) != text.version_id:
            raise Refusal(editing.CHANGED)
        if "start" not in data and not typed:
            raise Refusal("Type the words with which the part begins.")
        if len(marks) == MOST_MARKS:
            raise Refusal(f"A split takes {MOST_MARKS} marks: split the text now, and then its last part.")
        place = editing.place_of(text.version, typed) if typed else whole_number(data["start"])
        return _back(text, data, [*marks, place], "split")
    return _back(text, data, marks, begins=typed)


@require_POST
def split(request: Request, pk: int) -> HttpResponse:
    text, data = get_text(request, pk, to_edit=True), request.POST
    marks, seen = marks_in(data, text.version), whole_number(data.get("seen"))
    with refusal_shown(request):
        parts = splitting.split(
            text=text, user=request.user, seen=seen, into=data.get("into", "")[:20], at=marks
        )
        messages.success(
            request, f"{text.name} is now {len(parts):,} parts. The page of any part can undo this."
        )
        query = {f"field:{PART_OF}": parts[0].fields[PART_OF]}
        return redirect(reverse("corpus-texts", args=[text.corpus_id], query=query))
    return _back(text, data, marks)


@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    text = get_text(request, pk, to_edit=True)
    with refusal_shown(request):
        text = splitting.undo(part=text, user=request.user)
        messages.success(request, f"{text.name} is one text again.")
    return redirect(text)
