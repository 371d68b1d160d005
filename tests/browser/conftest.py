import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    """For one module at a time: Django refuses to query while Playwright's event loop runs."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert path, "browser tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(browser):
    """Opens pages that share no cookies. The test fails if any of them logs a script or policy error."""
    contexts, errors = [], []

    def opened():
        contexts.append(browser.new_context())
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="session")
def cookies():
    """Each site's latest. A new sign-in link takes seconds to get."""
    return {}


@pytest.fixture
def page(new_page, site, cookies):
    """A page on which the site's local user is signed in."""
    page = new_page()
    page.context.add_cookies(cookies.get(site.url, []))
    page.goto(site.url)
    if "/accounts/login/" in page.url:
        page.goto(site.stylosite("sign-in", "--site", site.url).stdout.strip())
        cookies[site.url] = page.context.cookies()
    return page
