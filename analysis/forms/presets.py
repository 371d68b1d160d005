"""Each paper's settings, for the job form."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Preset:
    title: str
    options: dict[str, Any]


_SAVOY = {"punctuation": True, "numbers": True, "contractions": "expand", "protocol": "leave-one-out"}
_HIRST = {"method": "svm", "block": 1000, "protocol": "k-fold"}

# A preset's protocol applies only where the job type has one to choose.
PRESETS = {
    "savoy-zscore": Preset("Savoy's Z-score", {**_SAVOY, "method": "zscore", "level": False}),
    "savoy-delta": Preset("Savoy's Delta", {**_SAVOY, "method": "delta", "mfw": 150}),
    "savoy-pca": Preset("Savoy's PCA", {**_SAVOY, "method": "pca", "mfw": 100, "axes": 5}),
    "hirst-bigrams": Preset("Hirst and Feiguina's label bigrams", {**_HIRST, "features": ["label-bigrams"]}),
    "hirst-all": Preset("Hirst and Feiguina's full feature set", {**_HIRST, "features": ["all"]}),
}
