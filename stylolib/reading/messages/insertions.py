"""What a mail server or program puts among the sender's words: a warning above them, and stand-ins for pictures."""

import re

from stylolib.reading.reading import Cut, kept_stretches

WARNING, PLACEHOLDER = "Warning of the mail server", "Placeholder of the mail program"

_OPENING = 200  # characters
# An anonymous message comes from outside and the known ones do not, so it alone would carry such a warning.
_WARNINGS = [
    r"(?:you|some people who received this message) don['’]t often get e-?mail from \S+\s+learn\s+why\s+this\s+is"
    r"\s+important(?:\s+at\s+\S+| ?<\S+>)?(?: ?\])?",
    r"(?:(?:caution|warning|attention|notice|external(?: \w+)?)\W{1,5})?this (?:e-?mail|message) (?:originated"
    r"|(?:came|is|comes|was sent) from|was received) (?:from )?(?:outside|an external|a source outside)[^.\n]{0,80}\."
    r"(?:\s+(?:please )?(?:do not|don['’]t|use caution|exercise caution|be cautious)\b[^.]{0,200}\.){0,2}",
    r"(?:(?:caution|warning)\W{1,5})?external(?: e-?mail| sender)?(?:\W{1,5}use caution)?[^\w\n]*(?=\n)",
    r"(?:achtung|vorsicht)\W{1,5}diese (?:e-?mail|nachricht) (?:stammt|kommt) von (?:außerhalb|eine\w extern)[^\n]*",
    r"attention\W{1,5}ce(?:t e-?mail| courriel| message) provient d(?:e l['’]extérieur|['’]une? \w+ externe)[^\n]*",
]
_WARNING = re.compile(rf"(?i)(?:\W{{0,200}}?(?:{'|'.join(_WARNINGS)}))+")
_PLACEHOLDER = re.compile(
    r"\[(?:cid:|image: )[^\[\]]{1,300}\]|<(?:mailto|tel):[^<>\s]+>|(?<=\w) ?<https?://[^<>\s]+>|\ufffc"
)


def insertions(body: str, cuts: list[Cut]) -> list[Cut]:
    """Those that lie outside the cuts that are made already."""
    found = []
    for _, start, end in kept_stretches(body, cuts):
        if start < _OPENING and (warning := _WARNING.match(body, start, end)):
            found.append(Cut(*warning.span(), WARNING))
            start = warning.end()
        found += (
            Cut(own.start() + own[0].startswith(" "), own.end(), PLACEHOLDER)
            for own in _PLACEHOLDER.finditer(body, start, end)
        )
    return found
