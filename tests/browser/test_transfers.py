import psycopg
from playwright.sync_api import expect

from tests.browser.test_corpus import STORY, new_corpus
from tests.faults.live import Live


def test_a_slow_export_and_import_show_their_progress(page, site):
    new_corpus(page, site)
    file = {"name": "A_Tale.txt", "mimeType": "text/plain", "buffer": STORY.encode()}
    page.get_by_label("Add texts").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("heading", name="Review the upload").wait_for()
    page.get_by_role("link", name="Browsing").first.click()
    page.get_by_role("link", name="Settings").click()
    with psycopg.connect(Live(site).database_url) as database:
        database.execute("LOCK corpora_annotation")
        page.get_by_role("link", name="Export as one archive").dblclick()
        page.get_by_role("heading", name="Preparing your file").wait_for()
        with page.expect_download() as saving:
            database.rollback()
        assert saving.value.suggested_filename == "browsing.stylosite.zip"
        expect(page.get_by_role("heading", name="Your file is ready")).to_be_visible()

        page.goto(f"{site.url}/projects/import/")
        page.get_by_label("Archive").set_input_files(saving.value.path())
        database.execute("LOCK corpora_annotation")
        page.get_by_role("button", name="Import").dblclick()
        expect(page.get_by_role("status")).to_have_text("Reading the texts", timeout=60_000)
    page.get_by_role("link", name="Tales").wait_for()
