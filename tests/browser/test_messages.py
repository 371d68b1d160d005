from playwright.sync_api import expect

from tests.browser.test_corpus import new_corpus
from tests.building import prose
from tests.stylolib.reading.messages.reading import mail, mailbox


def test_messages_are_uploaded_and_a_sheets_columns_are_changed(page, site, tmp_path):
    rows = [f"r{n},Writer {'AB'[n % 2]},phone {n},{prose(n % 2, n, 12)}" for n in range(4)]
    (sheet := tmp_path / "phone.csv").write_text("\n".join(["Ref,<b>Who</b>,User,Message", *rows]))
    (box := tmp_path / "Inbox").write_text(mailbox(mail("It is shut.\n\nOn 4/1/21, B wrote:\n> Is it open?")))
    new_corpus(page, site)
    with page.expect_file_chooser() as chooser:
        page.get_by_label("Add texts").click()
    chooser.value.set_files([sheet, box])
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("heading", name="Review the upload").wait_for()
    expect(page.get_by_role("row", name="Inbox#1")).to_contain_text("Quoted reply")
    expect(page.get_by_label("Role of User")).to_have_value("author")

    page.get_by_label("Role of <b>Who</b>").select_option("Author")
    page.get_by_label("Role of User").select_option("A field")
    page.get_by_label("Role of Ref").select_option("Id")
    page.get_by_role("button", name="Read it again").dblclick()
    expect(page.get_by_role("row", name="phone.csv#r1")).to_contain_text("Writer B", timeout=60_000)
    expect(page.get_by_label("Role of User")).to_have_value("")

    page.go_back()
    page.get_by_role("link", name="Texts", exact=True).click()
    expect(page.locator("table.texts tbody tr")).to_have_count(5)
