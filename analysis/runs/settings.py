"""A run's spec, in the job form's words."""

from typing import Any

from analysis.models import Run
from stylolib.questions.registry import EXPERIMENTS, METHODS, REPLICATIONS


def settings_of(run: Run) -> dict[str, str]:
    """It does not parse the spec: a run must stay readable after its method's options have changed."""
    experiment, method = (EXPERIMENTS | REPLICATIONS).get(run.kind), METHODS.get(run.spec.get("method"))
    fields = {
        key: field for owner in (method, experiment) if owner for key, field in owner.model_fields.items()
    }
    settings = {"Question": experiment.question if experiment else run.kind}
    if method:
        settings["Method"] = method.title
    for key, value in sorted(run.spec.items()):
        if not (key == "method" and method):
            settings[f"{fields[key].title} ({key})" if key in fields and fields[key].title else key] = _shown(
                value
            )
    return settings


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return "none" if value in ("", None) else str(value)
