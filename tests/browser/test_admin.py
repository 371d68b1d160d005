"""The admin must allow evaluated script, so nothing that a user wrote may reach what is evaluated."""

import json
from pathlib import Path

import pytest

from tests.access.routes import ADMIN
from tests.access.test_routes import url_of
from tests.access.world import MARKUP
from tests.building import prose
from tests.servers import environment_for, serving

FILLING = """
import json
from projects.models import Job, User
from corpora.models import Author
from tests.access.world import MARKUP, build
ids = build().ids
User.objects.filter(pk=ids["user"]).update(username=MARKUP, first_name=MARKUP, is_staff=True)
Author.objects.filter(pk=ids["author"]).update(name=MARKUP)
Job.objects.update(error=MARKUP)
print(json.dumps(ids))
"""
# Elements made from the markup, and attributes that Alpine, htmx or the browser would run.
ESCAPES = """() => {
    const within = root => [...root.querySelectorAll("*")].flatMap(
        e => e.matches("template") ? [e, ...within(e.content)] : [e]);
    const runs = a => /^(x-|@|:|hx-|on)/.test(a.name) || /^\\s*javascript:/i.test(a.value);
    return within(document).filter(e =>
        e.matches("img[src=x]")
        || (e.matches("script, style") && e.textContent.includes("alert"))
        || [...e.attributes].some(a => a.name.includes("'") || (runs(a) && a.value.includes("alert")))
    ).map(e => e.outerHTML.slice(0, 300));
}"""


@pytest.fixture
def site(tmp_path):
    with serving(environment_for(tmp_path), "--no-workers") as running:
        yield running


def test_a_curator_uploads_with_the_file_chooser(site, page, tmp_path):
    files = [tmp_path / name for name in ("De Quincey_Essay.txt", "Lamb_Letter.txt")]
    for seed, file in enumerate(files):
        file.write_text(prose(0, seed))
    page.goto(f"{site.url}/admin/corpora/corpus/add/")
    page.locator("[name=name]").fill("Essays")
    page.locator("[name=_save]").click()
    with page.expect_file_chooser() as opened:
        page.locator("[name=uploads]").click()
    opened.value.set_files(files)
    assert page.locator("[name=language]").input_value() == ""
    page.get_by_role("button", name="Upload").click()
    page.get_by_text("Lamb_Letter.txt").first.wait_for()
    work = "from tests.building import work_off; work_off(); from corpora.models import Text; "
    listing = "print(*Text.objects.values_list('work__author__name', 'language'))"
    done = site.stylosite(
        "manage", "shell", "--no-imports", "-c", work + listing, cwd=Path(__file__).parents[2]
    )
    assert done.stdout.strip() == "('De Quincey', 'en') ('Lamb', 'en')"


@pytest.mark.long
def test_what_users_wrote_stays_text_throughout_the_admin(site, page):
    filled = site.stylosite("manage", "shell", "--no-imports", "-c", FILLING, cwd=Path(__file__).parents[2])
    ids = json.loads(filled.stdout)
    page.set_default_timeout(15_000)

    def check(shows=False):
        page.wait_for_load_state()
        assert page.evaluate(ESCAPES) == [], page.url
        assert not shows or MARKUP in page.locator("body").text_content(), page.url

    def visit(path, shows=False):
        page.goto(site.url + path)
        check(shows)

    def submit(button):
        with page.expect_navigation():
            page.locator(button).first.click()
        check(shows=True)

    for model in ("corpus", "text", "author", "work"):
        visit(f"/admin/corpora/{model}/{ids[model]}/change/", shows=True)
        submit("[name=_continue]")
    for route in ADMIN:
        if route.name.startswith("admin:") and route.requests.get("get") == {}:
            search = f"?q={MARKUP}" if route.name.endswith("changelist") else ""
            visit(url_of(route, ids) + search)
    for model in ("corpus", "text"):
        visit(f"/admin/corpora/{model}/{ids[model]}/delete/", shows=True)
    for model, action in (("text", "set_field"), ("author", "merge")):
        visit(f"/admin/corpora/{model}/?corpus__id__exact={ids['corpus']}", shows=True)
        for box in page.locator("[name=_selected_action]").all()[: 1 if model == "text" else 2]:
            box.check()
        page.locator("[name=action]").select_option(action)
        submit("[name=index]")
        page.locator("[name=name]").fill(MARKUP)
        submit("form:has([name=answered]) [type=submit]")

    visit(f"/admin/projects/project/{ids['project']}/change/", shows=True)
    page.locator(".select2-selection").first.click()
    page.locator(".select2-results__option", has_text=MARKUP).wait_for()
    check()

    # The check can fail.
    page.evaluate("""markup => document.body.setAttribute("x-unused", markup)""", MARKUP)
    assert len(page.evaluate(ESCAPES)) == 1
