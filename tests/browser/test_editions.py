"""From editions that differ to an answer that allows for them."""

from playwright.sync_api import expect

from tests.editions import composed, old_spelling


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_editions_are_shown_and_the_users_lists_are_kept(page):
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill("Old plays")
    page.get_by_role("button", name="Create project").click()
    project = page.url
    page.get_by_role("link", name="New corpus").click()
    page.get_by_label("Name").fill("Plays")
    page.get_by_role("button", name="Create corpus").click()
    texts = {"Unknown_Scene.txt": old_spelling(composed(1, 9))}
    for style, author in enumerate("ABC"):
        for work, title in enumerate(["One", "Two", "Three"]):
            texts[f"{author}_{title}.txt"] = (str if style else old_spelling)(composed(style, work))
    page.get_by_label("Add texts").set_input_files([text_file(*pair) for pair in texts.items()])
    page.get_by_role("button", name="Upload").click()
    row = page.locator("#editions").get_by_role("row").filter(has_text="“u” for “v”")
    row.get_by_role("link").first.click()
    expect(page.locator("td.found").first).to_contain_text("u")

    page.goto(f"{project}ask/attribute/")
    page.get_by_label("The author is certainly one of the candidates").check()
    page.get_by_text("Method and options").click()
    page.get_by_label("Use parts of speech").uncheck()
    page.get_by_text("Editions", exact=True).click()
    page.get_by_label("Replacement table", exact=True).fill("haue, have\nthree words here")
    page.get_by_label("Stop list, from a file").set_input_files(text_file("stop.txt", "exit\nexeunt"))
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("line 2 of the replacement table")
    page.get_by_label("Replacement table", exact=True).fill("haue, have\nvertue, virtue")
    page.get_by_role("button", name="Run").click()
    page.get_by_text("“Unknown_Scene” is attributed to B").first.wait_for()
    expect(page.get_by_role("group", name="Differences between the editions")).to_contain_text("“u” for “v”")

    report = page.request.get(f"{page.url}report.html").text()
    assert "a table of 2 replacements" in report
    assert "2 stop words masked" in report
    assert "taken to be one of the candidates" in report
    assert "replacements=@replacements.txt" in report
    assert ">vertue, virtue<" in report
    page.get_by_role("link", name="Run again with changes").click()
    expect(page.get_by_label("The author is certainly one of the candidates")).to_be_checked()
    expect(page.get_by_label("Replacement table", exact=True)).to_have_value("haue, have\nvertue, virtue")
    expect(page.get_by_label("Stop list", exact=True)).to_have_value("exit\nexeunt")
