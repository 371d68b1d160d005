from playwright.sync_api import expect

from tests.building import prose

STORY = "An editor 🌑 wrote this. The old dogs ran into the garden, and they did not come back to the house."


def new_corpus(page, site):
    page.goto(f"{site.url}/projects/new/")
    page.get_by_label("Name").fill("Browsing")
    page.get_by_label("Name").press("Enter")
    page.get_by_role("link", name="New corpus").click()
    page.get_by_label("Name").fill("Tales")
    page.get_by_role("button", name="Create corpus").click()


def drop(page, path):
    """As the desktop does, so that a folder arrives as a folder."""
    box = page.locator("form.drop").bounding_box()
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send(
            "Input.dispatchDragEvent", {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": data}
        )


def test_a_dropped_folder_is_reviewed_and_relabelled(page, site, tmp_path):
    folder = tmp_path / "lettres été"
    (folder / "inner").mkdir(parents=True)
    for number in range(110):
        (folder / "inner" / f"A_Note {number}.txt").write_text(prose(0, number, 24))
    (folder / "empty.txt").touch()
    (folder / "metadata.csv").write_text("file,language\n" + "".join(f"A_Note {n},la\n" for n in range(111)))
    new_corpus(page, site)
    drop(page, folder)
    page.get_by_role("heading", name="Review the upload").wait_for()
    expect(page.get_by_text("lettres été/empty.txt")).to_be_visible()
    expect(page.get_by_text("does not list: A_Note 110")).to_be_visible()
    page.get_by_text("No two texts share").wait_for()

    page.get_by_label("all 110, on every page").check()
    page.get_by_label("Value").fill("Zoë")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Gave 110 texts to Zoë.")).to_be_visible()


def test_selected_words_are_cut_and_a_sentence_opens_its_tree(page, site):
    new_corpus(page, site)
    page.get_by_label("Add texts").set_input_files(
        {"name": "A_Tale.txt", "mimeType": "text/plain", "buffer": STORY.encode()}
    )
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="A_Tale.txt").click()
    for _ in range(120):
        if page.locator("[data-note]").count():
            break
        page.wait_for_timeout(500)
        page.reload()
    page.locator("#reader").get_by_text("dogs").hover()
    expect(page.get_by_role("tooltip")).to_have_text("dog · NOUN · NNS")
    page.get_by_role("link", name="Tree of this sentence").last.click()
    expect(page.get_by_text("nx -> dt jj nns")).to_be_visible()
    page.get_by_role("link", name="See it in the text").click()

    page.locator("#reader").get_by_text("old", exact=True).dblclick()
    page.get_by_role("button", name="Cut all before them").click()
    expect(page.locator("#reader")).to_have_text(STORY[STORY.index("old") :])
    page.get_by_role("button", name="Restore: Cut by hand").click()
    expect(page.locator("#reader")).to_have_text(STORY)
