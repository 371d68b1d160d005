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
    """Signs in whoever the server's `person` is."""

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
            {"access_token": "access", "token_type": "Bearer", "id_token": jwt.encode(claims, SECRET)}
        )

    def answer(self, data):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())


@pytest.fixture
def provider():
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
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


def test_the_provider_admits_the_invited_and_no_one_else(provider, tmp_path):
    variables = {"OIDC_CLIENT_ID": CLIENT, "OIDC_CLIENT_SECRET": SECRET, "OIDC_NAME": "the university"}
    with serving(environment_for(tmp_path, OIDC_ISSUER=provider.issuer, **variables), "--no-workers") as site:
        owner = Visitor(site, site.sign_in_url)
        project = owner.submit("/projects/new/", name="The letters").url
        team = owner.submit(f"{urlsplit(project).path}team/", role="editor").text
        link = re.search(r"http://\S+/invitations/[\w-]+/(?=<)", team)[0]

        provider.person = {"sub": "1", "preferred_username": "admin", "email": "scholar@example.org"}
        uninvited = Visitor(site, site.url)
        assert "Continue with the university" in uninvited.page.text
        assert "By invitation only" in uninvited.continue_with_provider().text

        invited, too_late = Visitor(site, link), Visitor(site, link)
        assert invited.continue_with_provider().url == project
        assert invited.get(f"{site.url}/admin/").status_code == 403
        assert "The letters" in Visitor(site, site.url).continue_with_provider().text

        provider.person = {"sub": "2", "preferred_username": "second"}
        assert "By invitation only" in too_late.continue_with_provider().text
