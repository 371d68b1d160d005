"""Which spaCy model tags which language, and where that model lies on disk."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from stylolib import downloads
from stylolib.errors import Refusal
from stylolib.text.tagging.catalogue import offer_of

SPACY_SERIES = "3.8"
RELEASES = "https://github.com/explosion/spacy-models/releases/download"
BUILT_IN = {"en": "en_core_web_sm", "fr": "fr_core_news_md", "de": "de_core_news_sm"}
SHA256 = {
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "fr_core_news_md": "39a8d255a1a028cd8e29317a53837d66669e72609676aedfe171bcf4229d5cab",
    "de_core_news_sm": "5b21a34874c4b6c77b34f3df43e5c95c6215551d92961ddaaf208f4887ab9dfc",
}

_added: Mapping[str, str] = {}


def use_added_models(models: Mapping[str, str]) -> None:
    """Those that a site's superuser has chosen, in place of any given before."""
    global _added
    _added = models


def configured_models() -> dict[str, str]:
    """For each language that can be tagged, a model's name or folder."""
    return {**BUILT_IN, **_added, **models_in_environment()}


def models_in_environment() -> dict[str, str]:
    models = {}
    for entry in filter(str.strip, os.environ.get("STYLOSITE_MODELS", "").split(",")):
        language, _, model = map(str.strip, entry.partition("="))
        if not language or not model:
            raise Refusal(
                f"STYLOSITE_MODELS holds “{entry.strip()}”: write each entry as language=model, "
                "such as nl=nl_core_news_sm."
            )
        models[language.lower()] = model
    return models


def can_tag(language: str) -> bool:
    return language in configured_models()


def model_for(language: str) -> str:
    if (model := configured_models().get(language)) is None:
        raise Refusal(
            f"There is no tagger for the language “{language}”: use word forms, "
            "or add a spaCy model for it, in a site's admin or in STYLOSITE_MODELS."
        )
    return model


def model_folder(model: str) -> Path:
    """The folder that `spacy.load` reads. A model that is neither installed nor cached is fetched."""
    package = (_installed(model) or _cached(model)) if model.isidentifier() else Path(model).expanduser()
    # A model's Python package keeps the pipeline one level down.
    for config in (package / "config.cfg", *package.glob("*/config.cfg")):
        if config.is_file():
            return config.parent
    raise Refusal(f"{package} holds no spaCy model: correct its entry in STYLOSITE_MODELS.")


def _installed(model: str) -> Path | None:
    spec = find_spec(model)
    return Path(spec.origin).parent if spec and spec.origin else None


def _cached(model: str) -> Path:
    cache = downloads.cache()
    package = cache / "models" / f"{model}-{SPACY_SERIES}"
    try:
        if not package.is_dir():
            package.parent.mkdir(parents=True, exist_ok=True)
            with package.with_name(f"{model}.lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not package.is_dir():
                    _download(model, package, lock.fileno())
    except OSError as error:
        raise Refusal(
            f"The spaCy model {model} cannot be kept in {package.parent} ({error.strerror}): "
            "set STYLOSITE_CACHE to another folder."
        ) from error
    return package


def _download(model: str, package: Path, lock: int) -> None:
    partial = package.with_name(f"{model}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    host, source = _source(model)
    # The child shares the lock, so it keeps others out of `partial` even if it outlives this process.
    child = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("download.py"), source, partial],
        capture_output=True,
        text=True,
        pass_fds=[lock],
    )
    if child.returncode:
        raise Refusal(
            f"The spaCy model {model} could not be fetched from {host} ({' '.join(child.stderr.split())}): "
            "check the name and the connection, or name a folder that holds the model in STYLOSITE_MODELS."
        )
    # One rename, so that an interrupted download is never taken for a model.
    (partial / "package" / "site-packages" / model).rename(package)
    shutil.rmtree(partial)


def _source(model: str) -> tuple[str, str]:
    """Who has the model, and what to ask them for."""
    if (offer := offer_of(model)) and not offer.on_conda_forge:
        release = f"{model}-{SPACY_SERIES}.0"
        return "spaCy's releases", f"{RELEASES}/{release}/{release}-py3-none-any.whl"
    pin = f"[sha256={SHA256[model]}]" if model in SHA256 else ""
    return "conda-forge", f"spacy-model-{model} {SPACY_SERIES}.*{pin}"
