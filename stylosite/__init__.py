"""Find out who wrote a text: `read` a folder, then ask a question such as `attribute`, or fit `Auto`.

`dir(stylosite)` lists the job types, the scikit-learn classifiers and transformers, and the `Client` of a server.
Each is imported on first use, so the `stylosite` command and the site never wait for them.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

_SINGLE = {
    "read": "public.folders",
    "Corpus": "public.corpus",
    "run": "public.jobs",
    "replicate": "public.jobs",
    "Result": "public.results",
    "WorkSplitter": "public.splitting",
    "Client": "public.client",
    "Refusal": "errors",
}
# Tables that follow from the registry and the catalogue. The quickest to import comes first.
_DERIVED = {"JOBS": "public.jobs", "CLASSIFIERS": "public.classifiers", "TRANSFORMERS": "public.transformers"}


def __getattr__(name: str) -> Any:
    if name in _SINGLE:
        return _imported(_SINGLE[name], name)
    if name == "__all__":
        return [*_SINGLE, *(key for table, module in _DERIVED.items() for key in _imported(module, table))]
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    # Python asks here before it imports a submodule.
    if name.isidentifier() and not name.startswith("_") and not find_spec(f"{__name__}.{name}"):
        for table, module in _DERIVED.items():
            if name in (found := _imported(module, table)):
                return found[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __getattr__("__all__")


def _imported(module: str, name: str) -> Any:
    return getattr(import_module(f"stylolib.{module}"), name)
