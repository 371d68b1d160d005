"""The parts of one message that its sender did not write for it: quotations, forwards and stock endings."""

import re
from collections.abc import Iterator
from itertools import accumulate

from stylolib.reading.reading import Cut

QUOTED, FORWARDED, SIGNATURE, DISCLAIMER = "Quoted reply", "Forwarded message", "Signature", "Disclaimer"

_LONGEST_MARKER = 300
_FORWARD_WORDS = (
    "forwarded (?:message|by .*)|weitergeleitete[nr]? (?:nachricht|e-mail)|message (?:transféré|réexpédié)"
    "|mensaje reenviado|messaggio inoltrato|mensagem encaminhada|doorgestuurd bericht|vidarebefordrat meddelande"
    "|пересылаемое сообщение|转发的?邮件|転送メッセージ"
)
_REPLY_WORDS = (
    "original[ -]?(?:message|nachricht|appointment)|reply message|ursprüngliche nachricht|message d['’]origine"
    "|(?:message|mensaje|mensagem) original|messaggio originale|(?:oorspronkelijk|origineel) bericht"
    "|исходное сообщение|原始邮件|元のメッセージ"
)
_SEPARATOR = re.compile(
    rf"(?i)(?:[-_—]{{2,}}+ ?|(?:begin|anfang der|début du|inicio del|inizio) )(?:({_FORWARD_WORDS})|{_REPLY_WORDS})"
    r" ?(?:[-_—]*+|:)"
)
_WROTE = re.compile(
    r"(?i)(?:\b(?:wrote|writes|a écrit|escribió|ha scritto|escreveu|geschrieben|geschreven|napisał\S*|писал\S*"
    r"|написал\S*|пишет|kirjoitti|yazdı)|写道|\b(?:schrieb|schreef|skrev)\b.*|^\d{4}\D.*@.*>)\s?[:：]$"
)
_OPENS_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Il|Em|Op|Den|W dniu) .*\d")
_DATED = re.compile(r"\S@\S|\d[:.h]\d\d.*\d{4}|\d{4}.*\d[:.h]\d\d|\d[./]\d\d?[./]\d\d")
_FROM = "from|von|de|da|van|från|fra|od|от|от кого|发件人|差出人"
_HEADER = re.compile(
    rf"(?i)\*?(?:({_FROM})|to|cc|bcc|sent|sent by|date|subject|an|gesendet|datum|betreff|à|envoyé|objet|para"
    r"|enviado(?: el)?|enviada em|fecha|asunto|assunto|a|inviato|data|oggetto|aan|verzonden|onderwerp|кому"
    r"|отправлено|дата|тема|收件人|发送时间|主题|宛先|送信日時|件名)\s?[:：]"
)
# Lotus Notes names the earlier writer, with a date, above the headers.
_NOTES_DATE = re.compile(r"\d\d?/\d\d?/\d{2,4} \d\d?:\d\d(?::\d\d)?(?: [AP]M)?$")
_RULE = re.compile(r"[-_=*]{5,}")
_QUOTE_MARK = re.compile(r">(?:$|[\s>])")
_RETWEET = re.compile(r"(?<!\S)RT @\w+:?\s")
_PROGRAM = re.compile(
    r"(?i)(?:sent (?:from|via|with|using) (?:my )?|get (?=outlook for)|von meinem (?=.* gesendet)"
    r"|gesendet (?:von|mit) (?:meinem |der )?|envoyé (?:de|depuis) (?:mon )?|enviado d(?:esde|e|o) (?:mi |meu )?"
    r"|inviato da(?:l mio)? |verstuurd vanaf mijn |verzonden vanaf mijn |отправлено (?:с|из) )"
    r"((?:\S+ ){0,3}?(?:i(?:phone|pad|pod)|android|blackberry|samsung|galaxy|huawei|xperia|pixel|outlook|mail\b"
    r"|gmail|proton ?mail|windows|smartphone|mobile|phone|tablet)[^\n,;!?]{0,50}?)(?: gesendet)?\.?"
    r"(?: ?<http\S+>)?"
)
_ABOUT_MAIL = re.compile(
    r"e-?mail|message|communication|transmission|nachricht|courriel|mensaje|correo|messaggio|mensagem|bericht"
)
_LEGAL_PHRASES = re.compile(
    r"(?:is|are|be|contains?) (?:\w+ ){0,3}?confidential|privileged|intended (?:recipient|solely|only)"
    r"|addressee|in error|notify (?:the sender|us)|prohibited|unauthori[sz]ed|for viruses|no liability"
    r"|vertrauliche|irrtümlich|richtige adressat|nicht gestattet|unbefugte"
    r"|confidentiel|par erreur|destinataires?\b|interdite?\b"
    r"|confidencial|por (?:error|engano)|destinat[aá]ri|pro[h]?ibid"
    r"|riservat|per errore|vietat|vertrouwelijk|geadresseerde|abusievelijk"
)
_STOCK_NOTICE = re.compile(
    r"\W*(?:please consider the environment before printing|you received this message because you are subscribed"
    r"|this e-?mail has been (?:checked|scanned) for viruses|to unsubscribe(?: from this|, ))"
)
_HEADING_OF_NOTICE = re.compile(r"(?i)[-_=*]{5,}|\W*(?:\w+ )?(?:disclaimer|notice|confidential\w*)\W*")
_PARAGRAPH = re.compile(r"\S(?:[^\n]++|\n(?![ \t]*+(?:\n|$)))*+")
_MOST_SIGNATURE_LINES = 15


def borrowed(body: str, *, is_mail: bool) -> tuple[list[Cut], str]:
    """The cuts, which do not overlap, and the device or program that the message says it was sent from."""
    if "RT @" in body and not is_mail and (retweet := _RETWEET.search(body)):
        return [Cut(retweet.start(), len(body), FORWARDED)], ""
    if "\n" not in body and not is_mail:
        return [], ""
    raw = body.split("\n")
    lines, starts = (
        [line.strip() for line in raw],
        list(accumulate((len(line) + 1 for line in raw), initial=0)),
    )
    reasons = [""] * len(lines)
    _mark_quotations(lines, reasons, is_mail)
    program = _mark_signatures(raw, lines, reasons)
    cuts = list(_cuts(lines, starts, reasons))
    return sorted([*cuts, *_disclaimers(body, cuts)]), program


def _mark_quotations(lines: list[str], reasons: list[str], is_mail: bool) -> None:
    """Answers may stand between lines that are marked as quoted. An unmarked quotation runs to the end."""
    for at, line in enumerate(lines):
        if line[:1] == ">":
            # In a chat or a post, >_< is a face and ">be me" the writer's own.
            is_mail = is_mail or bool(_QUOTE_MARK.match(line))
            reasons[at] = QUOTED if is_mail else ""
        elif line and len(line) < _LONGEST_MARKER and (found := _introduction(lines, at)):
            first, reason, runs_on = found
            while first and _RULE.fullmatch(lines[first - 1]):
                first -= 1
            stop = len(lines) if runs_on else at + 1
            reasons[first:stop] = [reason] * (stop - first)
            is_mail = True
            if runs_on:
                return


def _introduction(lines: list[str], at: int) -> tuple[int, str, bool] | None:
    """If this line introduces another message: where that begins, its kind, and whether it may be unmarked."""
    line = lines[at]
    if separator := _SEPARATOR.fullmatch(line):
        return at, FORWARDED if separator[1] else QUOTED, True
    if line[-1] in ":：":
        is_wrapped = at and not _OPENS_ATTRIBUTION.match(line) and _OPENS_ATTRIBUTION.match(lines[at - 1])
        whole = f"{lines[at - 1][:_LONGEST_MARKER]} {line}" if is_wrapped else line
        if _WROTE.search(whole):
            is_marked = next(filter(None, lines[at + 1 : at + 5]), "").startswith(">")
            if is_marked or _DATED.search(whole):
                return at - bool(is_wrapped), QUOTED, not is_marked
    if header := _HEADER.match(line):
        block = [own for own in lines[at : at + 8] if _HEADER.match(own)]
        if len(block) < 3 - (not header[1]):
            return None
        if header[1]:
            # A traveller's From, To and Date name no address and no subject.
            is_mail = len(block) > 3 or "@" in "".join(block) or block[-1].lower().startswith("subject")
            return (at, QUOTED, True) if is_mail else None
        for above in range(at - 1, max(at - 5, -1), -1):
            if date := _NOTES_DATE.search(lines[above][-40:]):
                return above - (above > 0 and date[0] == lines[above]), QUOTED, True
    return None


def _mark_signatures(raw: list[str], lines: list[str], reasons: list[str]) -> str:
    program = ""
    for at, line in enumerate(lines):
        if reasons[at] or not 1 < len(line) < 120:
            continue
        if line == "--" and at:
            stop = next((below for below in range(at, len(lines)) if reasons[below]), len(lines))
            # Without its space the mark may only be a writer's way to part paragraphs.
            block = list(filter(None, lines[at + 1 : stop]))
            if raw[at] == "-- " or (len(block) <= _MOST_SIGNATURE_LINES and not any(map(is_sentence, block))):
                reasons[at:stop] = [SIGNATURE] * (stop - at)
                program = next(
                    (found[1] for own in block if (found := _PROGRAM.fullmatch(own[:120]))), program
                )
        elif found := _PROGRAM.fullmatch(line):
            reasons[at], program = SIGNATURE, found[1]
    return program


def is_sentence(line: str) -> bool:
    words = line.split()
    return sum(word.islower() and word.strip(".,!?").isalpha() for word in words) > (
        0 if line.endswith((".", "?", "!")) and len(words) > 1 else 4
    ) or line.endswith(tuple("。？！"))


def _cuts(lines: list[str], starts: list[int], reasons: list[str]) -> Iterator[Cut]:
    """Lines that have one reason make one cut, with the blank ones between them."""
    start = end = 0
    current = ""
    for at, (line, reason) in enumerate(zip(lines, reasons, strict=True)):
        if line and reason != current:
            if current:
                yield Cut(start, end, current)
            start, current = starts[at], reason
        if line:
            end = starts[at + 1] - 1
    if current:
        yield Cut(start, end, current)


def _disclaimers(body: str, cuts: list[Cut]) -> Iterator[Cut]:
    """Never a message's first line, which may well be about a confidential message."""
    position = body.find("\n", len(body) - len(body.lstrip())) % (len(body) + 1)
    for cut in [*cuts, Cut(len(body), len(body), "")]:
        for paragraph in _PARAGRAPH.finditer(body, position, cut.start) if cut.start - position > 40 else ():
            if _is_disclaimer(paragraph[0]):
                yield Cut(paragraph.start() + _first_legal_line(paragraph[0]), paragraph.end(), DISCLAIMER)
        position = max(position, cut.end)


def _is_disclaimer(paragraph: str) -> bool:
    text = " ".join(paragraph[:3000].lower().split())
    if _STOCK_NOTICE.match(text):
        return True
    is_impersonal = " i " not in f" {text}" and " i'" not in text
    return bool(is_impersonal and _ABOUT_MAIL.search(text) and len(set(_LEGAL_PHRASES.findall(text))) > 1)


def _first_legal_line(paragraph: str) -> int:
    """No blank line need part a disclaimer from the writer's own lines. A full line above runs on into it."""
    lines = paragraph.split("\n")
    first = next((at for at, line in enumerate(lines) if _LEGAL_PHRASES.search(line.lower())), 0)
    while first and (
        _HEADING_OF_NOTICE.fullmatch(above := lines[first - 1].strip())
        or (len(above) > 50 and not above.endswith((".", "?", "!")))
    ):
        first -= 1
    return sum(len(line) + 1 for line in lines[:first])
