import io
from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpora.browsing.contents import contents
from corpora.browsing.passages import Reader, whole_number
from corpora.curating import cuts, editing, labelling, removal
from corpora.forms import TextForm
from corpora.models import Text, Upload
from corpora.tagging import with_tag_state
from corpora.views.scope import visible_project
from projects.access import Request, require
from projects.activity import record
from projects.views import refusal_shown
from stylolib.reading.messages.message import is_record, read_record

CUTS_A_PAGE = 50
LONGEST_TYPED = 300


def get_text(request: Request, pk: int, *, to_read: bool = False, to_edit: bool = False) -> Text:
    text = get_object_or_404(with_tag_state(Text.objects.for_user(request.user).with_labels()), pk=pk)
    require(not to_read or text.corpus.can_read(request.user))
    require(not to_edit or text.corpus.can_edit(request.user))
    return text


def text_page(request: Request, text: Text, template: str, context: dict[str, object]) -> HttpResponse:
    common = {
        "text": text,
        "corpus": text.corpus,
        "project": visible_project(request, text.corpus),
        "can_edit": text.corpus.can_edit(request.user),
    }
    return render(request, template, common | context)


def text(request: Request, pk: int) -> HttpResponse:
    text = get_text(request, pk)
    reader = Reader(text.version, text.language, request.GET, can_read=text.corpus.can_read(request.user))
    context: dict[str, object] = {"reader": reader}
    if reader.can_read:
        kinds = cuts.by_reason(text.version.cuts)
        context |= {
            "kinds": kinds,
            "words_before": text.version.word_count + sum(kind.words for kind in kinds),
            "earlier": text.earlier_versions.only("word_count", "created", "upload", "former_text").order_by(
                "-pk"
            ),
            "contents": text.version.is_running_text and contents(text.version, reader.marks),
            "parts": Text.including_parts.filter(pool=text).values_list("name", flat=True),
        }
    return text_page(request, text, "corpora/text.html", context)


def text_cuts(request: Request, pk: int) -> HttpResponse:
    text = get_text(request, pk, to_read=True)
    reason = request.GET.get("reason", "")
    found = [omission for omission in cuts.omissions(text.version.cuts) if reason in ("", omission.reason)]
    page = Paginator(found, CUTS_A_PAGE).get_page(request.GET.get("page"))
    return text_page(request, text, "corpora/cuts.html", {"page": page, "reason": reason})


def original(request: Request, pk: int) -> FileResponse:
    upload = get_object_or_404(Upload, versions=get_text(request, pk, to_read=True).version_id)
    if upload.container and upload.container.data:
        upload = upload.container
    name, data = upload.name.rpartition("/")[2], bytes(upload.data)
    if is_record(data):
        name, data = f"{name}.txt", read_record(data).as_typed.encode()
    return FileResponse(
        io.BytesIO(data), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


@transaction.atomic
def edit_text(request: Request, pk: int) -> HttpResponse:
    text = get_text(request, pk, to_edit=True)
    if request.method == "POST":
        labelling.lock(text.corpus)
        text = get_text(request, pk)
    form = TextForm(request.POST or None, text)
    if form.is_valid():
        labelling.set_labels(text=text, **form.labels())
        record(project=text.corpus.project, user=request.user, did="edited the labels of", what=text)
        return redirect(text)
    return text_page(request, text, "corpora/text_form.html", {"form": form})


def _edit(did: str) -> Callable[[Callable[[Request, Text, int], None]], Callable[..., HttpResponse]]:
    """Makes a view of a function that is given the text, and the version that the user was looking at."""

    def decorate(change: Callable[[Request, Text, int], None]) -> Callable[..., HttpResponse]:
        @require_POST
        @wraps(change)
        def view(request: Request, pk: int) -> HttpResponse:
            text = get_text(request, pk, to_edit=True)
            before = text.version.word_count
            # A refusal brings these back to their fields.
            typed = {
                name: request.POST[name][:LONGEST_TYPED]
                for name in ("opening", "closing")
                if name in request.POST
            }
            with refusal_shown(request):
                change(request, text, whole_number(request.POST.get("seen")))
                record(project=text.corpus.project, user=request.user, did=did, what=text)
                after = get_text(request, pk).version.word_count
                messages.success(request, f"The text had {before:,} words, and now has {after:,}.")
                typed = {}
            part = whole_number(request.POST.get("part"))
            return redirect(
                reverse("text", args=[pk], query=typed | ({"part": str(part)} if part > 1 else {}))
            )

        return view

    return decorate


@_edit("cut a passage from")
def cut(request: Request, text: Text, seen: int) -> None:
    if "start" in request.POST:
        start, end = (whole_number(request.POST.get(name)) for name in ("start", "end"))
        reaches = {"before": (0, start), "after": (end, text.version.characters)}
        start, end = reaches.get(request.POST.get("reach", ""), (start, end))
        editing.cut(text=text, seen=seen, start=start, end=end)
    else:
        opening, closing = (request.POST.get(name, "").strip() for name in ("opening", "closing"))
        editing.cut_between(text=text, seen=seen, opening=opening, closing=closing)


@_edit("restored a cut in")
def restore(request: Request, text: Text, seen: int) -> None:
    numbers = set(map(whole_number, request.POST.getlist("number")))
    editing.restore(text=text, seen=seen, numbers=numbers, reason=request.POST.get("reason"))


@_edit("went back to an earlier version of")
def go_back(request: Request, text: Text, seen: int) -> None:
    editing.go_back(text=text, seen=seen, version=whole_number(request.POST.get("version")))


@require_POST
def unpool(request: Request, pk: int) -> HttpResponse:
    text = get_text(request, pk, to_edit=True)
    if count := Text.including_parts.filter(pool=text).count():
        removal.delete_texts(corpus=text.corpus, user=request.user, texts=[text])
        messages.success(request, f"The {count:,} parts of {text.name} are separate texts again.")
    return redirect("corpus-texts", text.corpus_id)
