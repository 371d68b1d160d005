"""Why `auto` withholds a verdict, in a scholar's words."""

from collections.abc import Mapping

from stylolib.methods.answers import Doubt
from stylolib.methods.subjects import Coverage
from stylolib.wording import listed

MORE_MESSAGES = "More messages by the same writer, judged together."
UNUSUAL = Doubt(
    "unlike the known texts",
    "The text uses common words more unusually than the known texts do, as happens with another genre, an imitation "
    "or an outsider: add known texts of its kind.",
    "Known texts of its genre and period.",
)
OUTSIDER_POSSIBLE = Doubt(
    "an outsider could score as well",
    "An author who is not a candidate could have scored as well. More candidates of the same genre and period would "
    "test that better.",
    "More candidates of the same genre and period, or other evidence that rules outsiders out.",
)
OUTSIDER_LIKELY = Doubt(
    "fits no candidate",
    "Even the best candidate fits as poorly as outsiders do, and known texts hardly ever.",
    "Further candidates.",
)
NOBODY_ON_SUBJECT = Doubt(
    "no candidate on this subject",
    "No candidate writes on the text's subject, so outsiders who do are untested: add texts on it, by the candidates "
    "and by others.",
    "Texts on its subject, by the candidates and by others.",
)
NOT_PROSE = Doubt(
    "not the writer's own sentences",
    "Much of the text is a list, or is quoted from another message, and anybody could have pasted that: cut it and "
    "ask again.",
    "The text without its lists and quotations.",
)
TYPING_LOST = Doubt(
    "typing lost",
    "The known texts keep their writers' typing, but this text's format loses spacing and shapes of marks: upload "
    "it as it was written, or say that an editor did the typing.",
    "The text in the format in which it was written.",
)


def second_work(author: str) -> str:
    return f"A second known work by {author}."


def longer_text(words: float) -> str:
    return f"A longer text: about {float(f'{words:.1g}'):,.0f} words that leaned the same way."


def too_close(least: float, remedy: str) -> Doubt:
    return Doubt(
        "candidates too close",
        f"The best candidate is not clear enough of the others: that takes a probability of {least:.0%}. A longer "
        "text, or more known works, may settle it.",
        remedy,
    )


def too_short(fewest: int) -> Doubt:
    return Doubt(
        "too short",
        f"A text of under {fewest} words is too short to be given a probability.",
        "A longer text.",
    )


def disagreement(best: str, others: Mapping[str, str]) -> Doubt:
    """`others` says whom each line that differs points to."""
    return Doubt(
        "lines of evidence disagree",
        f"The lines of evidence disagree: the text as a whole points to {best}, but "
        f"{listed([f'its {line} to {author}' for line, author in others.items()])}. An imitation, a collaboration, "
        "an editor or a shared subject can do that.",
        "Known texts of its genre and edition. If it may be a collaboration, ask where the hand changes.",
    )


def alone_on_subject(author: str) -> Doubt:
    return Doubt(
        "no rival on this subject",
        f"Only {author} writes on the text's subject, so an outsider who does is untested and could have scored as "
        "well: add texts on that subject by other authors.",
        f"Rivals who write on {author}'s subject.",
    )


def in_spite_of_subject(author: str, coverage: Coverage) -> str:
    """A caution for a text that fits well enough all the same."""
    if coverage == "exclusive":
        return (
            f"Only {author} writes on the subject, so outsiders who do are untested. The fit is as close as that of "
            f"{author}'s own works, but texts on that subject by other authors would test it better."
        )
    return NOBODY_ON_SUBJECT.text if coverage == "absent" else ""
