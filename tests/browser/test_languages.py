import pytest
from playwright.sync_api import expect

from tests.browser.test_corpus import new_corpus

POLISH = "Rybacy wrócili wieczorem do domu, a ich dzieci czekały na brzegu z psami. Kobiety naprawiały sieci."


@pytest.mark.long
def test_a_language_is_added_to_a_running_site(page, site):
    new_corpus(page, site)
    corpus = page.url
    file = {"name": "A_Brzeg.txt", "mimeType": "text/plain", "buffer": POLISH.encode()}
    page.get_by_label("Add texts").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("link", name="A_Brzeg.txt")).to_be_visible(timeout=60_000)
    page.goto(corpus)
    page.get_by_role("link", name="add it").click()
    row = page.get_by_role("row", name="Polish")
    expect(row).to_contain_text("GPL 3.0")
    row.get_by_role("button", name="Add 47 MB").dblclick()
    expect(row).to_contain_text("pl_core_news_md is in use", timeout=300_000)
    for _ in range(100):
        page.goto(corpus)
        if page.get_by_text("1 tagged").count():
            break
        page.wait_for_timeout(300)
    page.goto(f"{corpus}frequencies/?by=lemma")
    expect(page.get_by_role("link", name="dziecko", exact=True)).to_be_visible(timeout=60_000)
