"""Tells single quotation marks from apostrophes, which look the same."""

import re

# A mark inside a word is always an apostrophe.
_OUTER_MARK = re.compile(r"'(?:(?<!\w')|(?!\w))")
_CLIPPED_START = re.compile(
    r"(?:t(?:is|was|were|will|would|wouldn|ain|isn|wasn|il|ill)?|e[emr]?|im|un|ud|ere|ave|ad|cause|cept"
    r"|bout|neath|tween|twixt|u?ll|at(?=['’]s)|s|n|ne|nen|nem|\d0s)\b",
    re.IGNORECASE,
)
# Dialect for "that", but also the first word of many a quotation.
_AT = re.compile(r"at\b")
_CLIPPED_END = re.compile(r"\b(?:o|(?<= )i|an|wi|th|t|ha|\w+(?<![aeou])(?<!\bwith)(?<!\bcous)in)$")
_BEFORE_OPENING = frozenset(' \n([—"')
_ENDS_SPEECH = frozenset(",.;:!?…—)\"'")


def unify_single_quotes(text: str) -> str:
    """Write single quotation marks as " and apostrophes as '."""
    straight = text.replace("’", "'").replace("‘", "'")
    pieces, position = [], 0
    for at in _quotation_marks(f"\n{text}\n", f"\n{straight}\n") if "'" in straight else ():
        pieces.append(straight[position : at - 1])
        position = at
    return '"'.join([*pieces, straight[position:]])


def _quotation_marks(text: str, straight: str) -> list[int]:
    """Marks that pair up within a paragraph, or whose place leaves no doubt."""
    marks: list[int] = []
    opened = 0  # an opening mark that waits for its partner
    doubtful = 0  # the best partner so far: a mark after a letter, as in "the boys' hats"
    paragraph_end = 0

    def may_be_clipped(at: int) -> bool:
        return bool(_CLIPPED_START.match(text, at + 1) or _AT.match(text, at + 1))

    def settle() -> None:
        nonlocal opened, doubtful
        if doubtful:
            marks.extend((opened, doubtful))
        elif opened and (
            (text[opened] == "‘" and not may_be_clipped(opened))
            or (text[opened - 1] == "\n" and text[opened + 1].isupper())
        ):
            marks.append(opened)  # a speech of several paragraphs opens each and closes only the last
        opened = doubtful = 0

    for mark in _OUTER_MARK.finditer(straight):
        at = mark.start()
        if at > paragraph_end:
            settle()
            paragraph_end = text.find("\n\n", at) % len(text)
        before, after = straight[at - 1], straight[at + 1]
        if before in _BEFORE_OPENING and (after.isalnum() or (before in " \n" and not after.isspace())):
            if text[at] == "‘" or (text[at] == "'" and not _CLIPPED_START.match(text, at + 1)):
                # Editions often curl an elision's mark the wrong way, as in ‘em.
                dropped_letter = may_be_clipped(at) or (text[opened] == "'" == text[at] and after.islower())
                if opened and not doubtful and dropped_letter:
                    continue  # it stands inside a speech
                settle()
                opened = at
        elif opened == at - 1 and _CLIPPED_START.match(text, at + 1):
            continue  # a speech that begins with an elision, as in ‘’Tis
        elif before in _ENDS_SPEECH or text[at] == "‘":
            marks.extend((opened, at) if opened else (at,))
            opened = doubtful = 0
        elif opened and not before.isspace() and (not doubtful or text[doubtful - 1] == "s" != before):
            doubtful = doubtful if _CLIPPED_END.search(text, max(at - 20, 0), at) else at
    settle()
    return marks
