import pytest
from playwright.sync_api import Expect

from tests.building import prose

expect = Expect()
expect.set_options(timeout=120_000)

PASSWORD = "a long enough phrase"
STYLES = {"A_One.txt": 0, "A_Two.txt": 0, "B_Three.txt": 1, "B_Four.txt": 1, "Unknown_Five.txt": 1}


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def follow(page, name):
    press(page, name, "link")


@pytest.mark.long
def test_two_people_go_from_an_invitation_to_a_discussed_result(page, new_page):
    owner, colleague, reviewer = page, new_page(), new_page()
    follow(owner, "New project")
    owner.get_by_label("Name").fill("The <i>fifth</i> letter")
    owner.get_by_label("Question").fill("Is it by A or by B?")
    press(owner, "Create project")
    follow(owner, "Team")
    press(owner, "Make an invitation link")
    invitation = owner.locator("#invitation-link").inner_text()

    colleague.goto(invitation)
    colleague.get_by_label("Username").fill("colleague")
    colleague.locator("[name=password1]").fill(PASSWORD)
    colleague.locator("[name=password2]").fill(PASSWORD)
    press(colleague, "Make my account and join")
    expect(colleague.get_by_role("heading", level=1)).to_have_text("The <i>fifth</i> letter")
    project = colleague.url
    follow(colleague, "New corpus")
    colleague.get_by_label("Name").fill("Letters")
    press(colleague, "Create corpus")
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": prose(style, seed).encode()}
        for seed, (name, style) in enumerate(STYLES.items())
    ]
    colleague.locator("[name=uploads]").set_input_files(files)
    colleague.get_by_label("Language").fill("English")
    press(colleague, "Upload")
    expect(colleague.get_by_role("link", name="Unknown_Five.txt")).to_be_visible()
    colleague.goto(f"{project}ask/attribute/?method=delta")
    press(colleague, "Run")
    expect(colleague.get_by_label("The answer")).to_contain_text("is closest to B")
    colleague.get_by_label("Your comment").fill("@admin it looks like <b>B</b>.")
    press(colleague, "Comment")
    expect(colleague.locator(".mention")).to_have_text("@admin")

    owner.goto(project)
    follow(owner, "Notices")
    follow(owner, "colleague mentioned you")
    expect(owner.locator("article:target")).to_contain_text("it looks like <b>B</b>.")
    owner.get_by_label("Your comment").fill("Agreed. I will send it to the reviewers.")
    press(owner, "Comment")
    press(owner, "Pin as a finding")
    owner.get_by_text("A link for reviewers").click()
    press(owner, "Publish by link")

    reviewer.goto(owner.locator("#published-link").inner_text())
    expect(reviewer.get_by_label("The answer")).to_contain_text("is closest to B")
    reviewer.locator(".chart").first.scroll_into_view_if_needed()
    expect(reviewer.locator(".chart svg").first).to_be_visible()
    press(owner, "Revoke the link")
    expect(owner.get_by_role("status")).to_contain_text("no longer works")
    assert reviewer.reload().status == reviewer.goto(invitation).status == 404

    colleague.goto(project)
    expect(colleague.locator(".findings")).to_contain_text("is closest to B")
    follow(colleague, "Notices")
    follow(colleague, "admin commented")
    expect(colleague.locator("article:target")).to_contain_text("Agreed.")


def test_a_form_is_carried_out_once_and_outlasts_the_session(page, site):
    page.goto(f"{site.url}/account/tokens/")
    page.get_by_label("Name").fill("Reloaded")
    press(page, "Make a token")
    expect(page.get_by_text("Copy this token now")).to_be_visible()
    page.reload()
    expect(page.get_by_text("had been sent already")).to_be_visible()
    expect(page.locator("li", has_text="Reloaded")).to_have_count(1)

    page.goto(f"{site.url}/projects/new/")
    page.get_by_label("Name").fill("Typed while signed out")
    page.context.clear_cookies(name="sessionid")
    press(page, "Create project")
    held = page.url.partition("next=")[2]
    page.goto(site.stylosite("sign-in", "--site", site.url).stdout.strip())
    page.goto(site.url + held)
    press(page, "Send it now")
    expect(page.get_by_role("heading", level=1)).to_have_text("Typed while signed out")
