from playwright.sync_api import expect

from tests.browser.test_corpus import new_corpus
from tests.building import prose


def test_the_evidence_for_a_late_text_comes_on_request(page, site):
    new_corpus(page, site)
    texts = {f"{'ABC'[style]}_Work {n}.txt": prose(style, n, 1500) for style in range(3) for n in range(3)}
    texts |= {f"Unknown_Note {n:02}.txt": prose(n % 3, 50 + n, 600) for n in range(14)}
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()
    ]
    page.get_by_label("Add texts").set_input_files(files)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("heading", name="Review the upload").wait_for()
    page.get_by_role("link", name="Ask a question").first.click()
    page.get_by_role("link", name="Who wrote this?").click()
    page.get_by_role("button", name="Run").click()

    picture = page.get_by_label("How well each text fits", exact=True)
    expect(picture.locator("svg .mark-symbol.role-mark path")).to_have_count(14, timeout=120_000)
    expect(page.get_by_text("Evidence for Unknown_Note 13")).to_have_count(0)
    page.get_by_label("Look closely at one text").select_option("Unknown_Note 13.txt")
    page.get_by_role("button", name="Show its evidence").dblclick()
    page.get_by_role("heading", name="Evidence for Unknown_Note 13").wait_for()
    expect(page.get_by_label("The answer", exact=True)).to_contain_text("to B")
    page.get_by_role("link", name="«").first.click()
    expect(page.locator("main mark").first).to_be_visible()
    page.go_back()
    page.get_by_role("link", name="Runs").click()
    expect(page.get_by_role("link", name="Unknown_Note 13.txt, from")).to_have_count(1)
