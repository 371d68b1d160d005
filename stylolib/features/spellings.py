"""Each language's contractions and pronoun cases, for Savoy's preparation of texts."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Spellings:
    contractions: dict[str, str] = field(default_factory=dict)
    # Endings that can be spelt out after any word.
    endings: dict[str, str] = field(default_factory=dict)
    # The lemmas of the articles that contractions hide.
    articles: dict[str, str] = field(default_factory=dict)
    pronouns: dict[str, str] = field(default_factory=dict)

    def expand(self, word: str) -> str:
        if word in self.contractions:
            return self.contractions[word]
        for ending, full in self.endings.items():
            if word.endswith(ending):
                return f"{word.removesuffix(ending)} {full}"
        return word


def _pairs(table: str) -> dict[str, str]:
    return dict(pair.strip().split("=") for pair in table.split(","))


SPELLINGS = {
    "en": Spellings(
        contractions=_pairs(
            """can't=can not, cannot=can not, won't=will not, shan't=shall not, ain't=is not, let's=let us,
            it's=it is, he's=he is, she's=she is, that's=that is, there's=there is, here's=here is,
            what's=what is, who's=who is, where's=where is, how's=how is"""
        ),
        endings=_pairs("n't=not, 'll=will, 've=have, 're=are, 'm=am, 'd=would"),
        pronouns=_pairs(
            "me=i, my=i, us=we, our=we, your=you, him=he, his=he, her=she, them=they, their=they, thee=thou"
        ),
    ),
    "de": Spellings(
        contractions=_pairs(
            """am=an dem, ans=an das, aufs=auf das, beim=bei dem, durchs=durch das, fürs=für das, im=in dem,
            ins=in das, hinterm=hinter dem, hinters=hinter das, überm=über dem, übers=über das, ums=um das,
            unterm=unter dem, unters=unter das, vom=von dem, vorm=vor dem, vors=vor das, zum=zu dem,
            zur=zu der"""
        ),
        endings=_pairs("'s=es"),
        articles=_pairs("dem=der, das=der"),
        pronouns=_pairs("mich=ich, mir=ich, dich=du, dir=du, ihn=er, ihm=er, uns=wir, euch=ihr, ihnen=sie"),
    ),
    "fr": Spellings(
        contractions=_pairs("au=à le, aux=à les, du=de le, auquel=à lequel, duquel=de lequel"),
        articles=_pairs("les=le"),
        pronouns=_pairs("j=je, me=je, m=je, moi=je, te=tu, toi=tu, eux=ils"),
    ),
}


def spellings(language: str) -> Spellings:
    return SPELLINGS.get(language, Spellings())
