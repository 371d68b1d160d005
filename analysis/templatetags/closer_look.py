from typing import Any

from django import template

from analysis.models import Run
from analysis.runs.closer_look import offers_closer_look

# Any other can be typed.
MOST_OFFERED = 2000

register = template.Library()


@register.inclusion_tag("analysis/_closer_look.html")
def closer_look(run: Run) -> dict[str, Any]:
    if not offers_closer_look(run):
        return {}
    names = list(run.texts.filter(author="").values_list("name", flat=True)[: MOST_OFFERED + 1])
    return {
        "run": run,
        "names": names[:MOST_OFFERED] if len(names) > 1 else [],
        "are_all": len(names) <= MOST_OFFERED,
    }
