from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from corpora.models import Text
from corpora.passages import Passage
from projects.access import Request, require


def text(request: Request, pk: int) -> HttpResponse:
    text = get_object_or_404(Text.objects.for_user(request.user).with_labels(), pk=pk)
    require(text.corpus.can_read(request.user))
    context = {"text": text, "corpus": text.corpus, "project": text.corpus.project}
    return render(
        request, "corpora/text.html", context | {"passage": Passage.asked_for(text.version, request.GET)}
    )
