from typing import Any

from django import template
from django.db.models import F, Prefetch, Q
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from analysis.comments import MENTION, mentioned
from analysis.models import Run
from corpora.models import Text
from projects.activity import mark_read
from projects.models import Membership, Project

register = template.Library()


@register.inclusion_tag("analysis/_discussion.html", takes_context=True)
def discussion(context: Any, subject: Run | Text) -> dict[str, Any]:
    """A thread for each of the reader's projects that has the run or uses the text."""
    user = context["user"]
    projects = Project.objects.for_user(user).annotate(role=F("memberships__role"))
    if isinstance(subject, Run):
        projects = projects.filter(pk=subject.project_id)
    else:
        mark_read(user=user, path=subject.get_absolute_url())
        if not (corpus := subject.corpus).site_wide:
            projects = projects.filter(Q(pk=corpus.project_id) | Q(pk__in=corpus.shared_with.values("pk")))
    threads = projects.prefetch_related(
        Prefetch("comments", subject.comments.all(), to_attr="thread"),
        Prefetch("memberships", Membership.objects.select_related("user").order_by("user__username")),
    )
    return {"projects": threads, "subject": subject, "on_run": isinstance(subject, Run), "user": user}


@register.filter
def with_mentions(body: str, project: Project) -> SafeString:
    members = {membership.user.username.casefold() for membership in project.memberships.all()}

    def shown(number: int, part: str) -> str:
        if number % 2 == 0:
            return part
        name = mentioned(part, members)
        return format_html('<b class="mention">@{}</b>{}', name, part[len(name) :]) if name else f"@{part}"

    return format_html_join("", "{}", ([shown(*numbered)] for numbered in enumerate(MENTION.split(body))))
