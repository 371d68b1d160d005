"""WhatsApp's exported chats. Each message begins with a date and time, written as the phone's locale has them."""

import re
from collections import Counter

from stylolib.reading import limits
from stylolib.reading.formats.grids import cell_text
from stylolib.reading.messages.chats import PLACEHOLDER, chat_file
from stylolib.reading.messages.dates import NUMERIC_DATE
from stylolib.reading.messages.message import Message, MessageFile
from stylolib.reading.messages.quotations import QUOTED
from stylolib.reading.reading import Cut

_MARKS = "\u200e\u200f\ufeff"
_DATE = NUMERIC_DATE.replace(r"(\d", r"(?:\d").replace("[./-]", "\u200f?[./-]")
_CLOCK = r"\d\d?[:.h]\d\d(?:[:.]\d\d)?"
_STAMP = rf"[{_MARKS}]?{_DATE}[^\d\n\]]{{1,14}}{_CLOCK}[^\d\n\]:–-]{{0,14}}?"
_TIME_FIRST = rf"{_CLOCK}[^\d\n\]]{{1,10}}{_DATE}"
# iOS, Android, older iOS, and what is copied from the screen.
_OPENINGS = [
    re.compile(rf"^([{_MARKS}]*){pattern}", re.M)
    for pattern in (rf"\[({_STAMP})\] ", rf"({_STAMP}) [-–] ", rf"({_STAMP}): ", rf"\[({_TIME_FIRST})\] ")
]
_SENDER = re.compile(r"([^\n:\"“„«]{1,60}?) ?:(?: |$|(?=\n))")
_PASTED = re.compile(
    rf"^\[(?:{_STAMP}|{_TIME_FIRST}|\d\d?[./]\d\d?\.?,? {_CLOCK}[^\]\n]{{0,6}})\] .{{1,60}}?: ", re.M
)
_MEDIA_WORDS = (
    "m[eéí]di|omit|omis|omess|weggel|ausgeschl|ocult|attach|anhang|jointe|adjunto|allegat|anex|bijlage|edit|bearbeit"
    "|modifi|bewerkt|медиа|медіа|изменен|medya|πολυμ|媒体|媒體|メディア|미디어|وسائط|מדיה|मीडिया"
)
_IN_BRACKETS = re.compile(rf"[{_MARKS}]?<([^<>\n\d][^<>\n]{{2,200}})>$", re.M)
_NAMES_MEDIA = re.compile(rf"(?i){_MEDIA_WORDS}")
_WHOLE_LINE = re.compile(
    rf"(?i)[{_MARKS}]?(?:[^\n]{{1,200}}\.\w{{2,5}} "
    r"\((?:file|datei|fichier|archivo|arquivo|ficheiro|bestand|файл) [^()\n]+\)"
    r"|(?:IMG|VID|AUD|PTT|STK|DOC)-\d{8}-WA\d+\S* \([^()\n]+\)"
    r"|(?:image|video|audio|sticker|gif|document|contact card|bild) (?:omitted|weggelassen)"
    r"|[^\n:]{1,20}: https://maps\.google\.com/\S+"
    r"|(?:this message was deleted|you deleted this message|diese nachricht wurde gelöscht"
    r"|du hast diese nachricht gelöscht|ce message a été supprimé|vous avez supprimé ce message"
    r"|se eliminó este mensaje|este mensaje fue eliminado|eliminaste este mensaje|questo messaggio è stato eliminato"
    r"|hai eliminato questo messaggio|mensagem apagada|es[st]a mensagem foi apagada|você apagou es[st]a mensagem"
    r"|dit bericht is verwijderd|u hebt dit bericht verwijderd|данное сообщение удалено|вы удалили данное сообщение"
    r"|missed (?:group )?(?:voice|video) call|verpasster (?:sprach|video)anruf|appel (?:vocal|vidéo) manqué"
    r"|(?:video)?llamada (?:de voz )?perdida|live location shared|waiting for this message"
    r"|messages and calls are end-to-end encrypted[^\n]*|(?-i:null|POLL:\n.*))\.?) *(?=\n|$)",
    re.S,
)
_CHAT_NAME = re.compile(
    r"(?i)(?:whatsapp[ -]chat (?:with|mit|met|-)|(?:chat de|chat|conversa do|discussion) whatsapp (?:con|com|avec)"
    r"|чат whatsapp с) (.+?)\.(?:txt|zip)"
)


def is_chat(name: str, opening: str) -> bool:
    """A diary's entries may be dated alike, but name no sender."""
    if not (pattern := _opening_of(opening)):
        return False
    signed = [bool(_SENDER.match(opening, found.end())) for found in pattern.finditer(opening)]
    return "chat" in name.lower() or (sum(signed) > 1 and sum(signed) >= len(signed) / 3)


def _opening_of(text: str) -> re.Pattern[str] | None:
    return next((pattern for pattern in _OPENINGS if pattern.match(text[:200].lstrip())), None)


def read_chat(name: str, text: str) -> MessageFile:
    pattern = _opening_of(text)
    assert pattern
    _, *parts = pattern.split(text.lstrip())
    limits.check_messages(len(parts) // 3)
    is_ios = pattern is not _OPENINGS[1]
    bracketed = Counter(found[1] for found in _IN_BRACKETS.finditer(text) if " " in found[1])
    messages, dates = [], []
    for mark, stamp, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        sender = _SENDER.match(rest)
        body = rest[sender.end() :].rstrip("\n") if sender else ""
        message = Message(body, sender=cell_text(sender[1]).lstrip("~ ") if sender else "")
        message.cuts = _placeholders(body, is_ios, is_marked=bool(mark.strip("\ufeff")), bracketed=bracketed)
        if "] " in body and not message.cuts and (pasted := _PASTED.search(body)):
            message.cuts = [Cut(pasted.start(), len(body), QUOTED)]
        messages.append(message)
        dates.append(
            re.sub(rf"^({_CLOCK}\D*?),? (\d.*)", r"\2 \1", stamp) if pattern is _OPENINGS[3] else stamp
        )
    title = _CHAT_NAME.search(name)
    return chat_file(
        [(title[1] if title else "", messages)],
        [date if date.isascii() else cell_text(date) for date in dates],
    )


def _placeholders(body: str, is_ios: bool, *, is_marked: bool, bracketed: Counter[str]) -> list[Cut]:
    """iOS puts a left-to-right mark before its own words, in any language. Android's must be known."""
    if is_ios and (at := body.find("\u200e")) >= 0:
        if at == 0 or (is_marked and (" • " in body or re.fullmatch(r"[^\n]*\.\w{2,4} ", body[:at]))):
            return [Cut(0, len(body), PLACEHOLDER)]
        if is_marked:
            return [Cut(body.rfind("\u200e"), len(body), PLACEHOLDER)]
    cuts = [Cut(0, whole.end(), PLACEHOLDER)] if (whole := _WHOLE_LINE.match(body)) else []
    for found in _IN_BRACKETS.finditer(body, cuts[0].end if cuts else 0) if ">" in body else ():
        is_alone = found.start() == 0 and bracketed[found[1]] > 2
        if found[0][0] in _MARKS or is_alone or ("@" not in found[1] and _NAMES_MEDIA.search(found[1])):
            cuts.append(Cut(*found.span(), PLACEHOLDER))
    return cuts
