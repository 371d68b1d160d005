"""Personal, possessive and reflexive pronouns, which follow a narrative's point of view more than its author."""

from stylolib.errors import Refusal


def _declined(stems: str, endings: str) -> str:
    return " ".join(stem + ending for stem in stems.split() for ending in endings.split(","))


_PRONOUNS = {
    "en": """i me my mine myself we us our ours ourselves you your yours yourself yourselves thou thee thy thine
        thyself ye he him his himself she her hers herself it its itself they them their theirs themselves""",
    "de": "ich mich mir du dich dir er ihn ihm sie ihnen es wir uns euch sich euer "
    + _declined("mein dein sein ihr unser unsr eur", ",e,em,en,er,es"),
    "fr": """je j me m moi tu te t toi il ils elle elles lui eux se s soi nous vous leur leurs mon ma mes ton ta
        tes son sa ses notre nos votre vos nôtre nôtres vôtre vôtres """
    + _declined("mien tien sien", ",s,ne,nes"),
    "es": """yo me mí mi mis tú te ti tu tus él ella ellos ellas le les se sí su sus usted ustedes nos nosotros
        nosotras os vos vosotros vosotras conmigo contigo consigo """
    + _declined("mí tuy suy nuestr vuestr", "o,a,os,as"),
    "it": """io me mi tu te ti egli ella lui lei esso essa essi esse noi ci voi vi loro si sé miei tuoi suoi """
    + _declined("mi tu su", "o,a,e")
    + " "
    + _declined("nostr vostr", "o,a,e,i"),
    "nl": """ik mij me mijn jij je jou jouw u uw gij ge hij hem zijn zij ze haar wij we ons onze jullie hen hun
        zich zichzelf""",
    "pl": """ja mnie mi mną ty ciebie cię tobie ci tobą on jego go jemu mu niego niemu nim ona jej ją niej nią
        ono my nas nam nami wy was wam wami oni one ich im nich nimi je mój twój swój nasz wasz """
    + _declined("moj twoj swoj", "a,e,ego,ej,emu,ą")
    + " "
    + _declined("mo two swo", "i,im,ich,imi")
    + " "
    + _declined("nasz wasz", "a,e,ego,ej,emu,ą,ym,ych,ymi"),
    "la": "ego mei mihi me tu tui tibi te nos nobis vos uos vobis uobis sui sibi se noster vester uester "
    + _declined("me tu su nostr vestr uestr", "us,a,um,i,ae,o,am,os,as,is,orum,arum"),
}


def pronouns(language: str) -> set[str]:
    if language not in _PRONOUNS:
        raise Refusal(f"There is no list of pronouns for the language {language}: give them as a stop list.")
    return set(_PRONOUNS[language].split())
