"""The whole path, as a new user takes it, and every question's pages as axe-core sees them."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from stylolib.questions.registry import EXPERIMENTS
from tests.building import prose


def project_with_texts(page, name):
    """Three works each by A, B and C, and a letter in B's style that is filed under A."""
    page.get_by_role("link", name="New project").click()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Create project").click()
    project = page.url
    page.get_by_role("link", name="New corpus").click()
    page.get_by_label("Name").fill("Letters")
    page.get_by_role("button", name="Create corpus").click()
    texts = {f"{'ABC'[style]}_Work {n}.txt": prose(style, n, 4200) for style in range(3) for n in range(3)}
    texts["A_Letter.txt"] = prose(1, 9, 2400)
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()
    ]
    page.get_by_label("Add texts").set_input_files(files)
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("Tick A_Letter.txt").check()
    page.locator("select[name=change]").select_option("questioned")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("Marked")).to_be_visible()
    return project


def test_from_files_to_an_attribution(page):
    page.goto(project_with_texts(page, "The doubtful letter"))
    page.get_by_role("link", name="Ask a question").click()
    page.get_by_role("link", name="Who wrote this?").click()
    page.get_by_text("Method and options").click()
    page.get_by_label("Method", exact=True).select_option("pca")
    page.get_by_label("Axes", exact=True).fill("-1")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("Axes cannot be “-1”")
    page.get_by_label("Axes", exact=True).fill("2")
    page.get_by_label("Unit", exact=True).select_option("lemma")
    page.get_by_role("button", name="Run").click()

    page.get_by_role("progressbar").wait_for()
    page.get_by_text("“A_Letter” is closest to B").first.wait_for()
    plot = page.get_by_label("The first two principal components", exact=True)
    plot.scroll_into_view_if_needed()
    expect(plot.locator("svg .mark-symbol.role-mark path")).to_have_count(10, timeout=30_000)
    expect(page.get_by_text("named the right author for 9 of 9 known texts").last).to_be_visible()


def serious_findings(page):
    found = set()
    for scheme, width in (("light", 1200), ("dark", 375)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        for violation in Axe().run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found.add(f"{page.title()}, {scheme}: {violation['id']} at {violation['nodes'][0]['target']}")
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.add(f"{page.title()}: wider than a phone")
    return found


@pytest.mark.long
def test_every_question_is_answered_with_no_choices_on_accessible_pages(page):
    findings = serious_findings(page)
    project = project_with_texts(page, "Every question")
    findings |= serious_findings(page)
    runs = []
    for kind in EXPERIMENTS:
        page.goto(f"{project}ask/{kind}/")
        page.get_by_role("button", name="Run").click()
        page.wait_for_url(re.compile(r"/runs/\d+/$"), timeout=10_000)
        runs.append(page.url)
    for url in [*runs, project, f"{project}ask/", f"{project}ask/attribute/?method=svm"]:
        page.goto(url)
        if url in runs:
            page.locator(".answer, .notice.error").first.wait_for()
            expect(page.get_by_role("region", name="The answer")).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        findings |= serious_findings(page)
    assert sorted(findings) == []
