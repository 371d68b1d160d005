"""The job form keeps what was chosen, and runs what it shows."""

import re

import pytest
from playwright.sync_api import expect

from stylolib.questions import specs
from stylosite import Client
from tests.building import prose


@pytest.fixture(scope="module")
def project(site, token, tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    for name, style in {"A_One": 0, "A_Two": 0, "B_Three": 1, "B_Four": 1, "Unknown_Five": 1}.items():
        (folder / f"{name}.txt").write_text(prose(style, len(name) + ord(name[-1])))
    made = Client(site.url, token).project("Forms")
    for name in ("Letters", "Drafts"):
        made.upload(folder, corpus=name, language="la")
    return made.id


@pytest.fixture
def spec_of_run(page, site, token):
    """Clicks Run, and gives the options that were run."""

    def ran():
        page.get_by_role("button", name="Run").click()
        page.wait_for_url(re.compile(r"/runs/\d+/$"))
        page.locator(".answer, .notice.error").first.wait_for()
        address = page.url.replace("/runs/", "/api/v1/runs/").rstrip("/")
        return page.request.get(address, headers={"Authorization": f"Bearer {token}"}).json()["spec"]

    return ran


def choose(page, method):
    page.get_by_label("Method", exact=True).select_option(method)
    expect(page.locator("[name=shown_method]")).to_have_value(method)


def test_back_reload_and_an_error_keep_the_method_and_its_options(page, site, project, spec_of_run):
    page.goto(f"{site.url}/projects/{project}/ask/attribute/")
    page.get_by_label("Drafts").uncheck()
    page.get_by_text("Method and options").click()
    choose(page, "zscore")
    page.get_by_label("Random seed").fill("5")
    wanted = specs.flatten(specs.parse("attribute", {"method": "zscore", "seed": 5}))
    assert spec_of_run() == wanted
    page.go_back()
    assert spec_of_run() == wanted

    page.go_back()
    choose(page, "delta")
    words = page.locator("[name=mfw]")
    page.get_by_text("Which terms to use").click()
    words.fill("0")
    page.reload()
    expect(words).to_have_value("0")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text(
        f"{page.locator('[for=id_mfw]').inner_text()} cannot be “0”"
    )
    words.fill("33")
    wanted = specs.flatten(specs.parse("attribute", {"method": "delta", "seed": 5, "mfw": 33}))
    assert spec_of_run() == wanted
    page.go_back()
    expect(words).to_have_value("33")
    expect(page.get_by_label("Drafts")).not_to_be_checked()

    page.go_forward()
    page.get_by_role("link", name="Run again with changes").click()
    for method in ("auto", "nsc"):
        choose(page, method)
    assert spec_of_run() == specs.flatten(specs.parse("attribute", {"method": "nsc", "seed": 5, "mfw": 33}))


def test_a_preset_a_file_and_an_ended_session_keep_the_rest(page, site, project, spec_of_run):
    page.goto(f"{site.url}/projects/{project}/ask/rolling/")
    page.get_by_label("Drafts").uncheck()
    page.get_by_label("Name of this run").fill("Mine")
    page.get_by_text("Method and options").click()
    page.locator("[name=window]").fill("200")
    page.get_by_role("link", name="Savoy's Delta").click()
    expect(page.locator("[name=mfw]")).to_have_value("150")
    page.locator("details.section:not([open]):has([name=stop_list_file]) > summary").click()
    with page.expect_file_chooser() as opened:
        page.locator("[name=stop_list_file]").click()
    opened.value.set_files({"name": "stop.txt", "mimeType": "text/plain", "buffer": "déjà".encode("utf-16")})
    expect(page.locator("[name=stop_list]")).to_have_value("déjà")

    page.context.clear_cookies(name=re.compile("session"))
    page.get_by_label("Method", exact=True).select_option("nsc")
    page.wait_for_url(re.compile("login"))
    held = page.url.partition("next=")[2].replace("%2F", "/")
    page.goto(site.stylosite("sign-in", "--site", site.url).stdout.strip())
    page.goto(site.url + held)
    page.get_by_role("button", name="Send it now").click()
    expect(page.get_by_label("Name of this run")).to_have_value("Mine")
    expect(page.get_by_label("Drafts")).not_to_be_checked()
    spec = spec_of_run()
    assert (spec["method"], spec["window"], spec["numbers"], spec["stop_list"]) == ("nsc", 200, True, "déjà")
