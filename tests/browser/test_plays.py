from playwright.sync_api import expect

from tests.browser.test_corpus import new_corpus
from tests.plays import as_tei, scene, verse


def test_a_play_goes_from_upload_to_a_figure_and_is_split_at_a_mark(page, site):
    texts = {f"{'AB'[style]}_Poem {n}.txt": verse(style, n, 250) for style in range(2) for n in range(2)}
    texts["A & B_The Mill.xml"] = as_tei([scene(style, n, 30) for n, style in enumerate([0, 1, 1])])
    new_corpus(page, site)
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()
    ]
    page.get_by_label("Add texts").set_input_files(files)
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="A & B_The Mill.xml").click()
    play = page.url
    expect(page.get_by_text("Structure: 3 parts, 2 speakers, 100% verse")).to_be_visible()

    page.get_by_role("link", name="Browsing").first.click()
    page.get_by_role("link", name="Ask a question").first.click()
    page.get_by_role("link", name="Where does the hand change?").click()
    page.get_by_text("Method and options").click()
    page.get_by_label("Use parts of speech").uncheck()
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_text("A begins; B takes over with Act 1, scene 2.")).to_be_visible(timeout=60_000)
    band = page.get_by_label("The hands in A & B_The Mill", exact=True)
    band.scroll_into_view_if_needed()
    expect(band.get_by_text("2.1", exact=True)).to_be_visible(timeout=30_000)

    page.goto(play)
    page.evaluate(
        """() => {
          const first = document.createTreeWalker(document.getElementById("reader"), NodeFilter.SHOW_TEXT);
          let left = 400;
          while (first.nextNode().length <= left) left -= first.currentNode.length;
          getSelection().setBaseAndExtent(first.currentNode, left, first.currentNode, left + 1);
        }"""
    )
    page.get_by_role("button", name="Begin a part here").click()
    page.get_by_role("button", name="Split into scenes, and at the mark").dblclick()
    page.get_by_role("link", name="The Mill 2 Act 1, scene 1, part 2").click()
    page.get_by_text("Part of A & B_The Mill.xml").click()
    page.get_by_role("button", name="Undo the split").click()
    expect(page).to_have_url(play)
