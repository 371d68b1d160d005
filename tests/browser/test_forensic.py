"""The steps of docs/guides/forensic.md."""

import hashlib
import json
import mailbox
from email.message import EmailMessage

import pypdfium2
import pytest
from playwright.sync_api import expect

import stylosite
from tests.building import prose

WRITERS = [f"Writer {letter}" for letter in "ABCDEF"]


def mail(sender, number, body):
    message = EmailMessage()
    message["From"] = f"{sender} <{sender[-1].lower()}@example.org>"
    message["To"], message["Subject"] = "all@example.org", f"Matter {sender[-1]}{number}"
    message["Date"] = f"{number + 1} Mar 2021 09:00:00 +0000"
    message.set_content(f"{body}\n\n> Has anyone seen the keys?\n\n-- \n{sender}, extension 7\n")
    return message


def upload(page, file):
    with page.expect_file_chooser() as opened:
        page.get_by_label("Add texts").click()
    opened.value.set_files(file)
    page.get_by_label("Language").first.fill("en")
    page.get_by_role("button", name="Upload").click()
    page.get_by_text("Review the upload").wait_for()


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    # A slow file comes by way of a page of its own.
    if "job=" in page.url:
        page.get_by_role("link", name="Go back").click()
    return download.value.path()


def text_of(pdf):
    return " ".join(
        " ".join(own.get_textpage().get_text_range() for own in pypdfium2.PdfDocument(pdf)).split()
    )


def test_from_a_mailbox_to_a_courts_report(page, site, tmp_path):
    files = office, anonymous = tmp_path / "office.mbox", tmp_path / "anonymous.eml"
    box = mailbox.mbox(office)
    for style, writer in enumerate(WRITERS):
        for number in range(4):
            box.add(mail(writer, number, prose(style, number, 240)))
    box.close()
    anonymous.write_bytes(bytes(mail("Nobody X", 9, prose(1, 9, 240))))

    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill("The anonymous message")
    page.get_by_role("button", name="Create project").click()
    page.get_by_role("link", name="New corpus").click()
    page.get_by_label("Name").fill("Mail")
    page.get_by_role("button", name="Create corpus").click()
    corpus = page.url
    upload(page, office)
    page.goto(corpus)
    page.get_by_label("These texts are all questioned").check()
    upload(page, anonymous)
    page.get_by_role("link", name="Ask a question").click()
    page.get_by_role("link", name="Did this author write it?").click()
    page.get_by_label("Candidate").select_option("Writer B")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("region", name="The answer")).to_contain_text(
        "support for Writer B", timeout=90_000
    )
    number = page.url.split("/")[-2]

    page.get_by_role("link", name="Report for a court").click()
    expect(page.get_by_text("This is a draft")).to_be_visible()
    page.get_by_role("link", name="Enter the case's details").click()
    details = {"Case reference": "R 17/2", "Analyst": "The analyst", "Background information": "One.\nTwo."}
    for label, value in (details | {"Relevant population": "The office's staff."}).items():
        page.get_by_label(label, exact=True).fill(value)
    page.reload()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("R 17/2")).to_be_visible()
    expect(page.get_by_text("This is a draft")).to_have_count(0)
    printed = text_of(downloaded(page, "Download the report"))
    assert "support for the proposition that Writer B wrote it" in printed
    assert all(hashlib.sha256(file.read_bytes()).hexdigest() in printed for file in files)
    assert all(cut in printed for cut in ("Has anyone seen the keys?", "Writer B, extension 7"))
    assert "Writer C, extension 7" not in printed
    archive = downloaded(page, "Download the run's archive")

    (tmp_path / "case.toml").write_text('reference = "R 18/3"')
    done = site.stylosite("report", number, tmp_path / "report.pdf", "--case", tmp_path / "case.toml")
    assert (done.returncode, done.stderr) == (0, "")
    assert "R 18/3 · The analyst" in text_of(tmp_path / "report.pdf")

    page.goto(f"{site.url}/projects/import/")
    page.get_by_label("Archive").set_input_files(archive)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("main").get_by_role("link", name="Did this author write it?").click()
    page.get_by_role("button", name="Repeat").click()
    expect(page.get_by_text("every number agrees")).to_be_visible(timeout=90_000)


@pytest.mark.long
def test_a_batch_of_claims_against_another_corpus_s_writers(page, site, token, tmp_path):
    """Each writer is known from one text, and one reference text is a copy of an essay."""
    claims = {"own": (0, "A"), "bought": (5, "B")}
    essays = [f'{name},{claimed},"{prose(style, 50)}"' for name, (style, claimed) in claims.items()]
    files = {"asked/essays.csv": "\n".join(["id,Claimed author,text", *essays])}
    files |= {f"known/pupils/{name}_Exam.txt": prose(style, 0) for style, name in enumerate("AB")}
    files |= {f"known/others/R{style}_Exam.txt": prose(style, 0) for style in range(2, 12)}
    files["known/others/Z_Copy.txt"] = prose(0, 50)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    project = stylosite.Client(site.url, token).project("Essays")
    project.upload(tmp_path / "known/others", corpus="Others", language="en")
    project.upload(tmp_path / "known/pupils", corpus="Class", language="en")
    project.upload(tmp_path / "asked", corpus="Class", language="en")
    command = "run", "verify", tmp_path / "known", tmp_path / "asked", "--language=en", "--json"
    for data in (project.verify().data, json.loads(site.stylosite(*command).stdout)):
        results = {(each["file"], each["candidate"]): each for each in data["results"]}
        own, bought = results.pop(("essays.csv#own", "A")), results.pop(("essays.csv#bought", "B"))
        assert not results
        assert bought["likelihood_ratio"] < 2 < own["likelihood_ratio"]
        assert {*own["reference"]} == {"B", *(f"R{style}" for style in range(2, 12))}

    page.goto(f"{site.url}/projects/{project.id}/")
    page.get_by_role("link", name="Ask a question").first.click()
    page.get_by_role("link", name="Did this author write it?").first.click()
    page.get_by_role("button", name="Run").click()
    answer = page.get_by_role("region", name="The answer")
    expect(answer).to_contain_text("support for A", timeout=90_000)
    expect(page.get_by_text("left out of that text's reference: Z_Copy")).to_be_visible()
    page.get_by_label("Look closely at one text").select_option("essays.csv#bought")
    page.get_by_role("button", name="Show its evidence").click()
    expect(page.get_by_text("Patterns that weigh most for and against B").first).to_be_visible(timeout=90_000)
    expect(answer).not_to_contain_text("essays.csv#own")
    page.get_by_role("link", name="Report for a court").click()
    expect(page.get_by_text("chose one of the 2 questioned texts")).to_be_visible()
