import json

from playwright.sync_api import expect

from tests.building import prose


def test_the_band_has_tooltips_downloads_and_opens_its_passage(page, site, tmp_path):
    for style, name in enumerate("AB"):
        for work in range(2):
            (tmp_path / f"{name}_{work}.txt").write_text(prose(style, work, 1200))
    second = prose(1, 9, 1200)
    (tmp_path / "Unknown_Joint.txt").write_text(f"{prose(0, 9, 1200)} {second}")
    done = site.stylosite("run", "rolling", str(tmp_path), "--method", "delta", "--language", "en", "--json")
    page.goto(f"{site.url}/runs/{json.loads(done.stdout)['run']}/")

    with page.expect_download() as download:
        page.get_by_role("link", name="The hands in Unknown_Joint as SVG").click()
    assert "Words from the start" in download.value.path().read_text()
    page.get_by_text("For a journal").first.click()
    page.get_by_label("Greyscale").first.check()
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    assert 'width="85.00mm"' in download.value.path().read_text()
    assert "#0072B2" not in download.value.path().read_text()

    title = page.locator(".chart text", has_text="Words from the start")
    for scheme, ink in (("dark", "#e6e3dc"), ("light", "#22252a")):
        page.emulate_media(color_scheme=scheme)
        expect(title).to_have_attribute("fill", ink)
    stretch = page.locator(".chart .mark-rect.role-mark").first.locator("path").nth(1)
    stretch.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("2,400")
    stretch.click()
    expect(page.locator("mark")).to_contain_text(second[1000:])
