"""The dates of a file's messages, in one form. Whether day or month comes first is decided for the whole file."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate
from typing import NamedTuple

TIME = r"(?:(?:[^\W\d]{1,2}\.? ?[^\W\d]{0,4}\.? ?)?\d\d?[:.]\d\d(?:[:.]\d\d)?(?: ?[^\W\d][\w. ]{0,11})?)"
NUMERIC_DATE = r"(\d{1,4})(?:[./-] ?|[年년] ?)(\d\d?)(?:[./-] ?|[月월] ?)(\d{1,4})[.日일]?"
AMBIGUOUS = "The dates do not show whether day or month comes first, so they are kept as written."

_NUMERIC = re.compile(rf"{NUMERIC_DATE}(?!\d)(.*)")
_CLOCK = re.compile(r"(?<![\d+-])(\d\d?)[:.](\d\d)(?:[:.](\d\d))?")
_CLOCK_AND_ZONE = re.compile(r"[,T ]*(?:at |um |à )?\d\d?:\d\d[\d:.]*(?: ?[AaPp]\.? ?[Mm]\.?)?")
_AFTERNOON = re.compile(r"(?i)p\.? ?m|nachm|abends|下午|晚上|午後|오후|μ\.μ|م|ÖS")
_MORNING = re.compile(r"(?i)a\.? ?m|vorm|morgens|上午|凌晨|午前|오전|π\.μ|ص|ÖÖ")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}){0,3}(?:\.\d+)?")
_SPREADSHEET_DAYS = re.compile(r"[34]\d{4}(?:[.,]\d+)?")
# The places of year, month and day.
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = (2, 1, 0), (2, 0, 1), (0, 1, 2)


class Date(NamedTuple):
    """`day` is "" if the date does not tell one."""

    shown: str
    day: str


def read_dates(written: Sequence[str]) -> tuple[list[Date], list[str]]:
    """The dates, and the notices on them. One that is not understood is kept as written."""
    numeric = {text: found for text in set(written) if (found := _NUMERIC.fullmatch(text))}
    has_points = all(text[found.end(1)] == "." for text, found in numeric.items())
    days = _days([numeric[text].groups()[:3] for text in written if text in numeric], has_points)
    dates = {}
    for text in set(written):
        if not (found := numeric.get(text)):
            dates[text] = _other(text)
        elif day := days.get(found.groups()[:3]):
            dates[text] = Date(f"{day} {_time(found[4])}".strip(), day)
        else:
            dates[text] = Date(text, text[: found.start(4)])
    return [dates[text] for text in written], [AMBIGUOUS] if numeric and not days else []


def of_moment(moment: datetime) -> Date:
    """By the sender's own clock."""
    shown = moment.replace(tzinfo=None).isoformat(" ", "seconds")
    return Date(shown.removesuffix(":00"), shown[:10])


def _days(written: Sequence[tuple[str, ...]], has_points: bool) -> dict[tuple[str, ...], str]:
    """By the one order that makes every date valid or, failing that, the one that makes them follow in time."""
    distinct = list(dict.fromkeys(written))
    readings = dict.fromkeys(
        tuple(_day(parts, order) for parts in distinct) for order in (_DAY_FIRST, _MONTH_FIRST)
    )
    fewest = min(days.count("") for days in readings)
    valid = [days for days in readings if days.count("") == fewest]
    if has_points:
        valid = valid[:1]  # those who write 02.03.2021 put the day first
    elif len(valid) > 1:
        valid = [days for days in valid if list(days) in (sorted(days), sorted(days, reverse=True))]
    return dict(zip(distinct, valid[0], strict=True)) if len(valid) == 1 else {}


def _day(parts: tuple[str, ...], order: tuple[int, int, int]) -> str:
    year, month, day = (int(parts[at]) for at in (_YEAR_FIRST if len(parts[0]) == 4 else order))
    try:
        return (
            datetime(year + (0 if year > 99 else 1900 if year > 68 else 2000), month, day).date().isoformat()
        )
    except ValueError:
        return ""


def _time(text: str) -> str:
    if not (clock := _CLOCK.search(text)):
        return ""
    hour = int(clock[1])
    if hour <= 12 and ((is_late := _AFTERNOON.search(text)) or _MORNING.search(text)):
        hour = hour % 12 + (12 if is_late else 0)
    return f"{hour:02}:{int(clock[2]):02}:{int(clock[3] or 0):02}".removesuffix(":00")


def _other(text: str) -> Date:
    if unix := _UNIX_TIME.fullmatch(text):
        return of_moment(datetime.fromtimestamp(int(unix[1]), UTC))
    if _SPREADSHEET_DAYS.fullmatch(text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        date = of_moment(datetime(1899, 12, 30) + timedelta(seconds=seconds))
        return Date(date.shown.removesuffix(" 00:00"), date.day)
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"\d{8}(?:T.*)?", text):
            date = of_moment(datetime.fromisoformat(text))
            return Date(date.shown.removesuffix(" 00:00"), date.day)
        # Twitter puts the year last.
        if not _AFTERNOON.search(text) and (parts := parsedate(re.sub(r"[+-]\d{4} (?=\d{4}$)", "", text))):
            return of_moment(datetime(*parts[:6]))
    day = _CLOCK_AND_ZONE.split(text)[0].strip()
    return Date(text, day if len(re.findall(r"\d+", day)) > 1 and len(day) > 7 else "")
