import json

import pytest

from tests.stylolib.reading.messages.reading import gathered, read_one
from tests.stylolib.reading.samples import zipped

# 13 March 2021 at a quarter past nine in the evening.
STAMPS = [
    "13/03/2021, 21:15 - ",
    "3/13/21, 9:15\u202fPM - ",
    "13.03.21, 21:15 - ",
    "13/3/21 9:15 p. m. - ",
    "13-03-2021 21:15 - ",
    "2021-03-13 21:15 - ",
    "13/03/2021 à 21:15 - ",
    "13.3.2021 klo 21.15 - ",
    "2021/3/13 下午9:15 - ",
    "2021. 3. 13. 오후 9:15 - ",
    "١٣\u200f/٣\u200f/٢٠٢١، ٩:١٥ م - ",
    "[13/03/2021, 21:15:00] ",
    "[3/13/21, 9:15:00 PM] ",
    "[13.03.21, 21:15:00] ",
    "[21:15, 13/03/2021] ",
    "13/03/21 21:15:00: ",
]


@pytest.mark.parametrize("stamp", STAMPS)
def test_whatsapp_in_any_locale(stamp):
    lines = ["A created group", "A: see you  at 9: ok?\n\nor 10", "+44 7700 900123: 👍", "A: <Media omitted>"]
    first, second = read_one("export.txt", "\ufeff" + "".join(f"{stamp}{line}\r\n" for line in lines))
    assert (first.name, first.author, first.typed) == ("export.txt#1", "A", "see you  at 9: ok?\n\nor 10")
    assert (first.work, first.fields) == (
        "2021-03-13",
        {"date": "2021-03-13 21:15", "recipient": second.author},
    )
    assert (second.author, second.text) == ("+44 7700 900123", "👍")


def test_androids_own_lines_are_nobodys_text():
    lines = [
        "Messages and calls are end-to-end encrypted. Tap to learn more.",
        'A changed the subject from "x" to "news: today"',
        "A: <Medien ausgeschlossen>",
        "A: This message was deleted",
        "A: null",
        "A: IMG-20210313-WA0001.jpg (file attached)\nlook at this",
        "A: see you <This message was edited>",
        "B: <rolls eyes>",
        "B: he said\n[12/03, 10:00] C: not today",
    ]
    files = {"WhatsApp Chat with Mill.txt": "".join(f"{STAMPS[0]}{line}\n" for line in lines)}
    texts = read_one(*next(iter(files.items())))
    assert [text.text for text in texts] == ["look at this", "see you", "<rolls eyes>", "he said"]
    assert texts[0].fields["thread"] == "Mill"
    assert "5 lines for media" in gathered(files).notices[0]


def test_a_zipped_export_from_ios_gives_only_its_messages():
    stamp = "[13.03.21, 21:15:00] "
    chat = (
        f"{stamp}Mühle: \u200eNachrichten sind verschlüsselt.\n\u200e{stamp}A: \u200e<Anhang: 00000001-PHOTO.jpg>\n"
        f"\u200e{stamp}A: Plan.pdf • \u200e3 Seiten \u200eDokument weggelassen\n"
        f"\u200e{stamp}~\u202fB: schau mal \u200eBild weggelassen\n"
        f"{stamp}A: gut \u200e<Diese Nachricht wurde bearbeitet.>\n"
    )
    export = zipped(
        {"_chat.txt": chat, "00000001-PHOTO.jpg": b"\xff\xd8\xff", "00000002-Plan.txt": "Other words"}
    )
    assert [
        (text.name, text.author, text.text) for text in read_one("WhatsApp Chat - Mühle.zip", export)
    ] == [
        ("WhatsApp Chat - Mühle.zip/_chat.txt#1", "B", "schau mal"),
        ("WhatsApp Chat - Mühle.zip/_chat.txt#2", "A", "gut"),
    ]


def entry(number, sender, text, **more):
    said = {
        "id": number,
        "type": "message",
        "date": "2021-03-13T21:15:00",
        "from": sender,
        "from_id": "user1",
    }
    return said | {"text": text} | more


@pytest.mark.parametrize("whole_account", [False, True])
def test_telegram_in_json(whole_account):
    entries = [
        {"id": 1, "type": "service", "date": "2021-03-13T21:00:00", "actor_id": "user1", "text": ""},
        entry(2, "A", ["see ", {"type": "bold", "text": "this"}, "!"]),
        entry(3, "A", "", photo="photos/1.jpg"),
        entry(4, "A at work", "the news of the day", forwarded_from=None),
        entry(5, "A", [{"type": "blockquote", "text": "is it open?"}, "\nno"]),
        entry(6, None, "who am I", from_id="user2"),
    ]
    chat = {"name": "Mill", "type": "private_group", "id": 7, "messages": entries}
    texts = read_one(
        "result.json", json.dumps({"about": "", "chats": {"list": [chat]}} if whole_account else chat)
    )
    assert [(text.name[12:], text.author, text.text) for text in texts] == [
        ("2", "A", "see this!"),
        ("4", "A", ""),
        ("5", "A", "no"),
        ("6", "Deleted Account", "who am I"),
    ]
    assert texts[1].cuts == [("Forwarded message", "the news of the day")]
    assert (texts[0].work, texts[0].fields["thread"]) == ("2021-03-13", "Mill")


def test_telegram_in_html():
    date = '<div class="pull_right date details" title="02.03.2021 21:15:00 UTC+01:00">21:15</div>'
    page = f"""<!DOCTYPE html><html><body><div class="page_header"><div class="text bold">\nMill\n</div></div>
    <div class="history"> <div class="message service" id="message-1"><div class="body details">2 March</div></div>
    <div class="message default clearfix" id="message2"><div class="body">{date}<div class="from_name">\nA\n</div>
    <div class="text">\nsee <a href="x">this</a><br>now &amp; then\n </div></div></div>
    <div class="message default clearfix joined" id="message3"><div class="body">{date}<div class="forwarded body">
    <div class="from_name">News <span class="date details">1.1.21</span></div>
    <div class="text">theirs</div></div></div></div>
    <div class="message default clearfix joined" id="message4"><div class="body">{date}
    <div class="text">\n<blockquote>open?</blockquote><br>no</div></div></div></div></body></html>"""
    texts = read_one("messages.html", page)
    assert [(text.author, text.work, text.text) for text in texts] == [
        ("A", "2021-03-02", own) for own in ("see this\nnow & then", "", "no")
    ]
