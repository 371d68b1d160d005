"""Which column of a table holds the messages, which their senders, and so on."""

import re
from collections.abc import Iterable, Mapping, Sequence

from stylolib.errors import Refusal
from stylolib.reading.cleaning.characters import fold
from stylolib.wording import listed

Rows = Sequence[Sequence[str]]
# By role, the heading of the column that has it, or "" if none is to.
Choices = Mapping[str, str]

# The headings understood for each role, best first.
HEADINGS = {
    role: list(map(fold, headings.split()))
    for role, headings in {
        "text": "fulltext text body message content tweet post texte messagetext messagebody messagecontent"
        " tweettext textbody bodytext selftext rawcontent contents msg sms nachricht inhalt mensaje texto"
        " contenido contenu messaggio testo mensagem bericht tekst wiadomość treść текст сообщение 内容 文本 本文"
        " comment reviewtext review essay letter",
        "author": "author sender from authorname sendername fromname screenname userscreenname username"
        " userusername authorusername user writer speaker handle auteur expéditeur de autor autorin verfasser"
        " absender von autore autora mittente remitente remetente afzender nadawca автор отправитель 作者 发送者"
        " 著者 送信者 senderaddress fromaddress senderemail account poster participant authorid senderid userid",
        "id": "id idstr messageid msgid tweetid postid textid commentid docid smsid exhibit exhibitid",
        "date": "date datetime timestamp createdat created sent datesent sentat sentdate time createdutc postedat"
        " timestampms datum zeitstempel fecha data дата 日期 日時",
        "thread": "thread threadid conversation conversationid work linkid fil hilo",
        "recipient": "recipient recipients to receiver destinataire empfänger an destinatario получатель",
        "program": "program source client device app mailer xmailer useragent gerät appareil",
        "language": "language langue sprache lingua idioma taal",
    }.items()
}
ROLES = tuple(HEADINGS)
ROWS_AS_EVIDENCE = 200

_FILE_NAME = re.compile(r"\.(?:txt|xml|html?|docx?|odt|pdf|epub|rtf|md|eml|tei|vrt|conllu)$", re.I)


def is_message(cell: str) -> bool:
    """As against a name, a title or a figure."""
    words = cell[:500].split()
    return not _FILE_NAME.search(cell[-10:]) and (
        len(words) > 7
        or len(cell) > 100
        or cell.rstrip().endswith(tuple("!?。！？"))
        or (cell.rstrip().endswith(".") and len(words) > 1 and words[-1].islower())
        or sum(word[0].islower() for word in words) > max(len(words) / 2, 1)
    )


def cells_of(rows: Rows, column: int) -> list[str]:
    """The first that are filled."""
    return [row[column] for row in rows[:ROWS_AS_EVIDENCE] if column < len(row) and row[column].strip()]


def share_of_messages(cells: Sequence[str]) -> float:
    return sum(map(is_message, cells)) / max(len(cells), 1)


def headed_roles(header: Sequence[str], rows: Rows) -> dict[str, int]:
    """The place of each role's column, as far as the headings say."""
    places = {fold(heading): at for at, heading in reversed(list(enumerate(header)))}
    roles = {}
    for role, headings in HEADINGS.items():
        found = [places[heading] for heading in headings if heading in places]
        if role == "text":
            # "post" may number the posts whose words are under "comment".
            found = [at for at in found if re.search(r"[^\d\s.,%eE+-]", "".join(cells_of(rows, at)))]
            found.sort(key=lambda at: share_of_messages(cells_of(rows, at)) < 0.25)
        elif role == "author":
            found.sort(key=lambda at: not cells_of(rows, at))
        if found:
            roles[role] = found[0]
    return roles


def wordiest(rows: Rows, width: int) -> int | None:
    """The column of sentences with the most characters, if there is one."""
    columns = {at: cells for at in range(width) if share_of_messages(cells := cells_of(rows, at)) > 0.5}
    return max(columns, key=lambda at: sum(map(len, columns[at])), default=None)


def chosen_roles(header: Sequence[str], understood: Mapping[str, int], choices: Choices) -> dict[str, int]:
    """A column that is chosen for one role loses the role that it was understood to have."""
    places = {heading.casefold(): at for at, heading in enumerate(header)}
    for heading in filter(None, map(choices.get, ("text", "author"))):
        if heading.casefold() not in places:
            raise Refusal(f"There is no column “{heading}”: the file has {listed(header)}.")
    chosen = {role: places[own.casefold()] for role, own in choices.items() if own.casefold() in places}
    kept = {role: at for role, at in understood.items() if role not in choices and at not in chosen.values()}
    return kept | chosen


def parsed_choices(settings: Iterable[str]) -> dict[str, str]:
    """From settings such as "author=From"."""
    parts = [setting.partition("=") for setting in settings if setting.strip()]
    if unparted := [role for role, equals, _ in parts if not equals]:
        raise Refusal(f"A column is chosen as ROLE=HEADING, such as author=From, and not as “{unparted[0]}”.")
    return checked_choices({role.strip().lower(): heading.strip() for role, _, heading in parts})


def checked_choices(choices: Choices) -> dict[str, str]:
    if unknown := sorted(choices.keys() - ROLES):
        raise Refusal(f"“{unknown[0]}” is no role of a column: the roles are {listed(ROLES)}.")
    if not choices.get("text", "?"):
        raise Refusal("Choose the column that holds the messages.")
    headings = [heading.casefold() for heading in choices.values() if heading]
    if len(set(headings)) < len(headings):
        raise Refusal("A column can have only one role.")
    return {role: heading.replace("\0", "") for role, heading in choices.items()}
