"""A real server whose settings name a provider, and a mock provider on this machine."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import pytest
import requests

from tests.servers import environment_for, serving

CLIENT, SECRET = "stylosite", "a secret that is at least thirty-two bytes long"


class Provider(BaseHTTPRequestHandler):
    """Signs in whoever the server's `person` is. Its `faults` give paths another status and body."""

    def do_GET(self):
        url, issuer = urlsplit(self.path), self.server.issuer
        if url.path == "/authorize":
            query = dict(parse_qsl(url.query))
            self.send_response(302)
            back = urlencode({"code": "granted", "state": query["state"]})
            self.send_header("Location", f"{query['redirect_uri']}?{back}")
            self.end_headers()
        elif url.path == "/userinfo":
            self.answer(self.server.person)
        else:
            endpoints = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
            found = {f"{name}_endpoint": f"{issuer}/{path}" for name, path in endpoints.items()}
            self.answer({"issuer": issuer, "jwks_uri": f"{issuer}/keys", **found})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        assert (sent["code"], sent["client_secret"], "code_verifier" in sent) == ("granted", SECRET, True)
        claims = {"iss": self.server.issuer, "aud": CLIENT, "exp": time.time() + 60, **self.server.person}
        self.answer(
            {
                "access_token": "access",
                "token_type": "Bearer",
                "id_token": jwt.encode(claims, jwt.Key.load(SECRET, "HS256")),
            }
        )

    def answer(self, data):
        status, body = self.server.faults.get(self.path, (200, json.dumps(data)))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture
def provider():
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
        server.faults = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


class Visitor(requests.Session):
    def __init__(self, site, first_page):
        super().__init__()
        self.trust_env, self.site = False, site
        self.page = self.get(first_page)

    def submit(self, path, **fields):
        return self.post(self.site.url + path, {"csrfmiddlewaretoken": self.cookies["csrftoken"], **fields})

    def continue_with_provider(self):
        return self.submit(re.search(r'action="(/accounts/oidc/[^"]+)"', self.page.text)[1])


def serving_with(provider, home):
    variables = {"OIDC_CLIENT_ID": CLIENT, "OIDC_CLIENT_SECRET": SECRET, "OIDC_NAME": "the university"}
    return serving(environment_for(home, OIDC_ISSUER=provider.issuer, **variables), "--no-workers")


def test_the_provider_admits_the_invited_and_no_one_else(provider, tmp_path):
    with serving_with(provider, tmp_path) as site:
        owner = Visitor(site, site.sign_in_url)
        project = owner.submit("/projects/new/", name="The letters").url
        team = owner.submit(f"{urlsplit(project).path}team/", role="editor").text
        link = re.search(r"http://\S+/invitations/[\w-]+/(?=<)", team)[0]

        provider.person = {"sub": "1", "preferred_username": "admin", "email": "scholar@example.org"}
        uninvited = Visitor(site, site.url)
        assert "Continue with the university" in uninvited.page.text
        for page, leads_to_provider in ((uninvited.page, True), (owner.page, False)):
            assert ("form-action" in page.headers["Content-Security-Policy"]) != leads_to_provider
        assert "By invitation only" in uninvited.continue_with_provider().text

        invited, too_late = Visitor(site, link), Visitor(site, link)
        assert "form-action" not in invited.page.headers["Content-Security-Policy"]
        assert invited.continue_with_provider().url == project
        assert invited.get(f"{site.url}/admin/").status_code == 403
        assert "The letters" in Visitor(site, site.url).continue_with_provider().text

        provider.person = {"sub": "2", "preferred_username": "second"}
        assert "By invitation only" in too_late.continue_with_provider().text


def test_a_provider_that_is_down_or_talks_nonsense_is_named_as_the_cause(provider, tmp_path):
    provider.person = {"sub": "1"}
    answers = [(503, "Down"), (200, "<html>"), (200, "[]"), (200, "null"), (200, "{}")]
    paths = ["/.well-known/openid-configuration", "/token"]
    faults = [{path: answer} for path in paths for answer in answers]
    # If it is merely empty, the token says who it is.
    faults += [{"/userinfo": answer} for answer in answers[:2]]
    faults.append({"/token": (200, '{"access_token": "access", "id_token": "not a token"}')})
    faults.append({"/token": (200, '{"access_token": "access", "expires_in": "soon"}')})
    with serving_with(provider, tmp_path) as site:

        def outcome():
            page = Visitor(site, site.url).continue_with_provider()
            return page.status_code, "Signing in with the university did not work" in page.text

        found = {}
        for provider.faults in faults:
            found[str(provider.faults)] = outcome()
        provider.shutdown()
        provider.server_close()
        found["closed"] = outcome()
        assert found == dict.fromkeys(found, (502, True))
