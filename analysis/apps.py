from importlib import import_module

from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        for listener in ("corpora.intake.notices", "analysis.runs.notices", "analysis.runs.removal"):
            import_module(listener)
