"""A team's site behind nginx, with HTTPS, and with sign-on through the certified provider `oidc-provider`."""

import json
import subprocess
from contextlib import contextmanager

import pytest
import requests
from playwright.sync_api import expect

from tests.browser.conftest import browser  # noqa: F401
from tests.building import prose
from tests.integration.programs import program, running
from tests.processes import eventually
from tests.servers import environment_for, free_port, serving

pytestmark = pytest.mark.long

# The directives that docs/reference/deploying.md gives.
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
    server {
        listen 127.0.0.1:%(port)s ssl;
        ssl_certificate %(public)s; ssl_certificate_key %(key)s;
        client_max_body_size 2000m;
        location / {
            proxy_pass %(site)s;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-Proto $scheme;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }
    }
}
"""
# Its own pages for signing in take any name and password.
PROVIDER = """
import Provider from "oidc-provider";
const [port, client] = [process.argv[1], JSON.parse(process.argv[2])];
const findAccount = (_, id) => ({
    accountId: id,
    claims: () => ({sub: id, preferred_username: id, email: `${id}@example.org`, email_verified: true}),
});
const claims = {openid: ["sub"], email: ["email", "email_verified"], profile: ["preferred_username"]};
new Provider(`http://127.0.0.1:${port}`, {clients: [client], findAccount, claims, pkce: {required: () => true}})
    .listen(port, "127.0.0.1");
"""


@pytest.fixture
def behind_nginx(tmp_path, certificate):
    nginx, port = program("nginx", "Debian's nginx-light"), free_port()

    @contextmanager
    def served(*arguments, **variables):
        public = {"ALLOWED_HOSTS": "127.0.0.1", "STYLOSITE_HTTPS": "true", "SITE_URL": served.url}
        env = environment_for(tmp_path / "home", STYLOSITE_WORKERS="1", **public, **variables)
        with serving(env, "--sign-in-link", *arguments) as site:
            (tmp_path / "nginx.conf").write_text(
                NGINX % {"port": port, "site": site.url, **vars(certificate)}
            )
            with running(port, nginx, "-p", tmp_path, "-c", "nginx.conf"):
                yield site

    served.url = f"https://127.0.0.1:{port}"
    return served


@pytest.fixture
def visitor(browser):  # noqa: F811
    def opened(url):
        page = browser.new_context(ignore_https_errors=True).new_page()
        page.set_default_timeout(90_000)
        # The provider's pages ask for a web font.
        page.route(lambda url: "://127.0.0.1:" not in url, lambda route: route.abort())
        page.goto(url)
        return page

    return opened


def new_project(owner):
    owner.get_by_role("link", name="New project").click()
    owner.get_by_label("Name").fill("The letters")
    owner.get_by_role("button", name="Create project").click()
    return owner.url


def invitation(owner, project, address=""):
    owner.goto(f"{project}team/")
    if address:
        owner.locator("[name=email]").fill(address)
    owner.get_by_role("button", name="invitation").first.click()
    return owner.locator("#invitation-link").inner_text()


def test_https_from_signing_in_to_an_upload_and_a_mailed_link(behind_nginx, visitor, inbox, certificate):
    with behind_nginx(EMAIL_URL=inbox.url, SSL_CERT_FILE=certificate.public) as site:
        plain = requests.Session()
        plain.trust_env = False
        assert plain.get(site.url, allow_redirects=False).headers["Location"].startswith("https://")
        assert plain.get(f"{site.url}/health").json()["database"]
        assert (
            "max-age"
            in plain.get(behind_nginx.url, verify=certificate.public).headers["Strict-Transport-Security"]
        )

        owner = visitor(site.sign_in_url.replace(site.url, behind_nginx.url))
        project = new_project(owner)
        assert project.startswith(behind_nginx.url)
        assert {cookie["secure"] for cookie in owner.context.cookies()} == {True}
        owner.get_by_role("link", name="New corpus").click()
        owner.get_by_label("Name").fill("Letters")
        owner.get_by_role("button", name="Create corpus").click()
        # Past nginx's own limit of a megabyte.
        novel = {"name": "A_Novel.txt", "mimeType": "text/plain", "buffer": prose(0, 0, 240_000).encode()}
        owner.locator("[name=uploads]").set_input_files(novel)
        owner.get_by_role("button", name="Upload").click()
        owner.get_by_text("240,000").first.wait_for()

        link = invitation(owner, project, "scholar@example.org")
        assert link.startswith(behind_nginx.url)
        assert link in eventually(lambda: inbox)[0].get_content()


def test_an_invited_person_joins_and_returns_through_a_real_provider(behind_nginx, visitor, tmp_path):
    subprocess.run(
        [program("npm", "Node.js"), "install", "--silent", "--prefix", tmp_path, "oidc-provider@latest"],
        check=True,
    )
    port, callback = free_port(), f"{behind_nginx.url}/accounts/oidc/provider/login/callback/"
    client = {"client_id": "stylosite", "client_secret": "a secret", "redirect_uris": [callback]}
    variables = {
        "OIDC_ISSUER": f"http://127.0.0.1:{port}",
        "OIDC_CLIENT_ID": "stylosite",
        "OIDC_CLIENT_SECRET": "a secret",
    }

    def signed_on(url, name):
        page = visitor(url)
        page.get_by_role("button", name="Continue with single sign-on").click()
        page.locator("[name=login]").fill(name)
        page.locator("[name=password]").fill("any")
        page.get_by_role("button", name="Sign-in").click()
        page.get_by_role("button", name="Continue").click()
        page.wait_for_url(f"{behind_nginx.url}/**")
        return page.locator("main")

    with (
        running(port, "node", "--input-type=module", "-e", PROVIDER, port, json.dumps(client), cwd=tmp_path),
        behind_nginx("--no-workers", **variables) as site,
    ):
        owner = visitor(site.sign_in_url.replace(site.url, behind_nginx.url))
        link = invitation(owner, project := new_project(owner))
        expect(signed_on(behind_nginx.url, "stranger")).to_contain_text("By invitation only")
        expect(signed_on(link, "scholar")).to_contain_text("The letters")
        expect(signed_on(behind_nginx.url, "scholar")).to_contain_text("The letters")
        owner.goto(f"{project}team/")
        expect(owner.locator("main")).to_contain_text("scholar")
