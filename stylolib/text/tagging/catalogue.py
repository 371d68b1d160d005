"""spaCy's own models that tag without a graphics card, with the sizes and licences that it publishes."""

from typing import NamedTuple

SIZES = {"sm": "small", "md": "medium", "lg": "large"}

_MIT, _GPL = "MIT", "GPL 3.0"
_SHARE_ALIKE, _NON_COMMERCIAL = "CC BY-SA 4.0", "CC BY-NC-SA 3.0 (non-commercial)"


class Offer(NamedTuple):
    """A language's models. `megabytes` are those of their downloads, by `SIZES`, and `needs` are Python packages."""

    code: str
    language: str
    licence: str
    megabytes: tuple[int, int, int]
    needs: tuple[str, ...] = ()
    on_conda_forge: bool = True

    @property
    def models(self) -> dict[str, int]:
        genre = "web" if self.code in ("en", "zh") else "news"
        return dict(zip((f"{self.code}_core_{genre}_{size}" for size in SIZES), self.megabytes, strict=True))


OFFERS = {
    offer.code: offer
    for offer in (
        Offer("ca", "Catalan", _GPL, (18, 46, 547)),
        Offer("zh", "Chinese", _MIT, (46, 74, 575), ("spacy-pkuseg>=1",)),
        Offer("hr", "Croatian", _SHARE_ALIKE, (12, 64, 220)),
        Offer("da", "Danish", _SHARE_ALIKE, (11, 40, 540)),
        Offer("nl", "Dutch", _SHARE_ALIKE, (12, 40, 541)),
        Offer("en", "English", _MIT, (12, 31, 382)),
        Offer("fi", "Finnish", _SHARE_ALIKE, (13, 65, 220)),
        Offer("fr", "French", "LGPL-LR", (15, 43, 545)),
        Offer("de", "German", _MIT, (13, 42, 541)),
        Offer("it", "Italian", _NON_COMMERCIAL, (12, 40, 541)),
        Offer("ja", "Japanese", _SHARE_ALIKE, (11, 40, 529), ("sudachipy", "sudachidict-core"), False),
        Offer("ko", "Korean", _SHARE_ALIKE, (13, 65, 220)),
        Offer("lt", "Lithuanian", _SHARE_ALIKE, (12, 40, 541)),
        Offer("mk", "Macedonian", _SHARE_ALIKE, (17, 42, 310)),
        Offer("el", "Modern Greek", _NON_COMMERCIAL, (12, 40, 542)),
        Offer("nb", "Norwegian Bokmål", _MIT, (11, 40, 542)),
        Offer("pl", "Polish", _GPL, (19, 47, 547)),
        Offer("pt", "Portuguese", _SHARE_ALIKE, (12, 40, 541)),
        Offer("ro", "Romanian", _SHARE_ALIKE, (12, 40, 542)),
        Offer("ru", "Russian", _MIT, (14, 39, 489), ("pymorphy3",), False),
        Offer("sl", "Slovenian", _SHARE_ALIKE, (13, 64, 221)),
        Offer("es", "Spanish", _GPL, (12, 40, 541)),
        Offer("sv", "Swedish", _SHARE_ALIKE, (12, 63, 218)),
        Offer("uk", "Ukrainian", _MIT, (14, 65, 220), ("pymorphy3", "pymorphy3-dicts-uk"), False),
    )
}


def offer_of(model: str) -> Offer | None:
    return next((offer for offer in OFFERS.values() if model in offer.models), None)
