import random
from email.message import EmailMessage

import pytest

from tests.stylolib.reading.messages.reading import gathered, mail, mailbox, read_all, read_one

OWN = "The mill is shut,  I think.\nCome tomorrow instead!"
CLEANED = OWN.replace("  ", " ")
THEIRS = "Is the mill open today?"
LEGAL = (
    "This e-mail and any attachments are confidential and may be privileged. If you\n"
    "are not the intended recipient, please notify the sender and delete it."
)
ENDINGS = [
    ("Quoted reply", f"On Mon, 4 Jan 2021 at 09:00, Writer B <b@example.org> wrote:\n> {THEIRS}\n>\n> B"),
    ("Quoted reply", f"On Mon, Jan 4, 2021 at 9:00 AM Writer B <\nb@example.org> wrote:\n\n> {THEIRS}"),
    ("Quoted reply", f"On 4 Jan 2021, at 09:00, Writer B wrote:\n\n{THEIRS}"),
    ("Quoted reply", f"Am 04.01.21 um 09:00 schrieb Writer B:\n> {THEIRS}"),
    ("Quoted reply", f"Le 4 janv. 2021 à 09:00, Writer B a écrit\xa0:\n>{THEIRS}"),
    ("Quoted reply", f"-----Original Message-----\nFrom: B\nSent: Monday\n\n{THEIRS}"),
    ("Quoted reply", f"{'_' * 32}\nVon: B\nGesendet: Montag\nAn: A\nBetreff: Mühle\n\n{THEIRS}"),
    ("Quoted reply", f"Writer B\n01/04/2001 09:00 AM\nTo: Writer A/HOU\ncc:\nSubject: mill\n\n{THEIRS}"),
    ("Forwarded message", f"---------- Forwarded message ---------\nFrom: B\n\n{THEIRS}"),
    (
        "Forwarded message",
        f"---------------------- Forwarded by Writer A/HOU on 01/04/2001\n09:00 AM ---\n{THEIRS}",
    ),
    ("Forwarded message", f"Begin forwarded message:\n\n{THEIRS}"),
    ("Signature", "-- \nWriter A\nWe grind all kinds of corn."),
    ("Signature", "Best wishes,\nWriter"),
    ("Signature", "Sent from my iPhone"),
    ("Disclaimer", LEGAL),
]


@pytest.mark.parametrize(("reason", "ending"), ENDINGS, ids=range(len(ENDINGS)))
def test_what_the_sender_did_not_write_is_cut(reason, ending):
    (text,) = read_one("a.eml", mail(f"{OWN}\n\n{ending}"))
    assert (text.text, text.typed) == (CLEANED, f"{OWN}\n\n{ending}")
    assert [own for own, _ in text.cuts] == [reason]


@pytest.mark.parametrize(
    "warning",
    [
        "CAUTION: This email originated from outside of the organization. Do not click links\nor open attachments.",
        "[You don't often get email from a@example.org. Learn why this is important at https://example.org/x ]",
        "You don't often get email from a@example.org. Learn why this is important<https://example.org>\n[EXTERNAL]",
        "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Bitte keine Links anklicken.",
    ],
)
def test_a_servers_warning_is_cut(warning):
    (text,) = read_one("a.eml", mail(f"{warning}\n\n{OWN}"))
    assert (text.text, [reason for reason, _ in text.cuts]) == (CLEANED, ["Warning of the mail server"])


def test_a_programs_stand_ins_for_links_and_pictures_are_cut():
    body = "Caution: see the sheet <https://example.org/x> and [image: a.png] ask b@x.org<mailto:b@x.org>, please."
    (text,) = read_one("a.eml", mail(f"{body}\n\nBest wishes,\nWriter\n[cid:logo]"))
    assert text.text == "Caution: see the sheet and ask b@x.org, please."


@pytest.mark.parametrize("seed", range(10))
def test_any_pile_of_endings_leaves_the_writers_words(seed):
    chance = random.Random(seed)
    stock = chance.sample(
        [ending for reason, ending in ENDINGS if reason in ("Signature", "Disclaimer")][1:], 2
    )
    quoted = chance.choice(ENDINGS[:11])[1]
    body = "\n\n".join([OWN, *stock, quoted])
    assert read_one("a.eml", mail(body).replace("\n", chance.choice(["\n", "\r\n"])))[0].text == CLEANED


@pytest.mark.parametrize(
    "body",
    [
        "As my father once wrote:\nnever trust a miller",
        "My journey\nFrom: Leeds\nTo: York\nDate: Monday\nand then home",
        "Hello\n\nThis message is confidential, and I sent the last one in error.",
        "We waited\nSent from the mill to the house",
        "First this\n\nThanks,\nand more to come later on in the week",
    ],
)
def test_the_writers_own_lines_stay(body):
    assert read_one("a.eml", mail(body))[0].text == body


def test_answers_between_quoted_lines_stay():
    body = "On 4/1/21, B wrote:\n> Is it open?\nNo.\n\n> And tomorrow?\n\nPerhaps so."
    assert read_one("a.eml", mail(body))[0].text == "No.\n\nPerhaps so."


def test_an_ending_that_recurs_is_a_signature_of_that_sender_only():
    block = "the old mill\nCorn and Flour | 01632 960000"
    bodies = [f"Note number {n} is about the {thing}." for n, thing in enumerate(["wheel", "corn", "roof"])]
    other = mail(f"I saw this on a van:\n{block}", "b@example.org")
    texts = read_one("box", mailbox(*(mail(f"{body}\n{block}") for body in bodies), other))
    assert [text.text for text in texts] == [*bodies, f"I saw this on a van:\n{block}"]


def test_a_letter_that_is_sent_to_many_is_no_signature():
    letter = "Pay what you owe by Friday.\nOr else we will come for it."
    texts = read_one("box", mailbox(*(mail(f"Dear {name},\n{letter}") for name in "BCD")))
    assert all(text.text.endswith(letter) for text in texts)


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
def test_the_body_is_decoded_and_the_headers_become_labels(encoding, charset):
    message, body = EmailMessage(), "I don’t think the café  will open. " * 4 + "Sorry"
    headers = {"From": "Zoë <Z@Example.org>", "To": "B <b@example.org>, c@example.org", "Subject": "Re: café"}
    for name, value in (headers | {"Date": "4 Jan 2021 23:30 -0500", "User-Agent": "Mutt/2"}).items():
        message[name] = value
    message.set_content(body, charset=charset, cte=encoding)
    message.add_alternative("<p>Other words</p>", subtype="html")
    message.add_attachment("Somebody else's words", filename="notes.txt")
    (text,) = read_one("Smith_1.eml", bytes(message))
    assert (text.name, text.author, text.work, text.typed) == ("Smith_1.eml", "Zoë", "2021-01-04", body)
    assert text.fields == {
        "address": "z@example.org",
        "date": "2021-01-04 23:30",
        "program": "Mutt/2",
        "recipient": "b@example.org, c@example.org",
        "subject": "Re: café",
    }
    assert gathered({"a.eml": bytes(message)}).notices == ["a.eml: Not read: attachments."]


def test_html_and_flowed_bodies_are_read_as_they_were_typed():
    html = (
        "<style>p {}</style><div>It is shut,&nbsp; I think.</div><div><br></div><div>Come <b>later</b></div>"
        '<div class="gmail_signature">The mill</div><div>On 4/1/21, B wrote:</div><blockquote>Open?</blockquote>'
    )
    (text,) = read_one("a.eml", mail(html, Content_Type="text/html"))
    assert text.text == "It is shut, I think.\n\nCome later"
    assert text.typed.startswith("It is shut,  I")
    flowed = mail("one long \nline\n From me\n> a \n> b", Content_Type="text/plain; format=flowed")
    assert read_one("a.eml", flowed)[0].typed == "one long line\nFrom me\n> a b"


def test_a_mailbox_is_split_only_at_its_own_lines():
    box = mailbox(
        mail("Hello\n\nFrom here on it is 10:30 daily\nso come\n>From me"), mail("Bye\n\nSent from my iPad")
    )
    first, second = read_one("Inbox", box)
    assert (first.name, first.text) == (
        "Inbox#1",
        "Hello\n\nFrom here on it is 10:30 daily\nso come\nFrom me",
    )
    assert (second.text, second.fields["program"]) == ("Bye", "iPad")


def test_an_address_is_one_author_and_namesakes_are_two():
    senders = [
        "Writer A <a@x.org>",
        "A@x.org",
        '"A, Writer" <a@x.org>',
        "Writer A <a@x.org>",
        "B <b@x.org>",
        "B <b@y.org>",
    ]
    texts = read_all({f"{n}.eml": mail("Hello there", sender) for n, sender in enumerate(senders)})
    assert [text.author for text in texts] == [*["Writer A"] * 4, "B <b@x.org>", "B <b@y.org>"]
    assert read_one("Unknown_letter.eml", mail("Hello there"))[0].author is None


def test_a_thread_is_a_work_and_other_mail_belongs_to_its_day():
    def sent(day, subject, **headers):
        return mail(f"Words of day {day}", Date=f"{day} Jan 2021 10:00 +0000", Subject=subject, **headers)

    box = mailbox(
        sent(1, "The mill", Message_ID="<1@x>"),
        sent(2, "Other words", Message_ID="<2@x>", References="<1@x>"),
        sent(3, "AW: The mill"),
        sent(4, "Hello", Message_ID="<4@x>"),
        sent(5, "Hello", Message_ID="<5@x>"),
        sent(6, "Away", Auto_Submitted="auto-replied"),
    )
    assert [text.work for text in read_one("a.mbox", box)] == [*["The mill"] * 3, "2021-01-04", "2021-01-05"]


@pytest.mark.parametrize("seed", range(3))
def test_a_damaged_mailbox_is_read_or_refused_with_a_cause(seed):
    chance = random.Random(seed)
    headers = {
        "Subject": "=?utf-8?b?Y2Fmw6k=?=",
        "Content_Type": "text/plain; charset=utf-8",
        "Message_ID": "<1@x>",
    }
    whole = mailbox(*(mail(f"{OWN}\n\n{ending}", **headers) for _, ending in ENDINGS[:4])).encode()
    for _ in range(30):
        data = bytearray(whole)
        for at in chance.sample(range(len(data)), 25):
            data[at] = chance.choice(b'\0\n\xff\xc3"<>=?(:;')
        assert not any("Error" in cause for cause in gathered({"a.mbox": bytes(data)}).skipped.values())
