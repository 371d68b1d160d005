"""Other people's servers, run on this machine."""

import datetime
import email
import email.policy
import ipaddress
import ssl
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.servers import free_port


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """Its own authority, for 127.0.0.1 and no other name."""
    folder, key = tmp_path_factory.mktemp("certificate"), ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=A test"), datetime.datetime.now(datetime.UTC)
    day, address = datetime.timedelta(days=1), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(x509.SubjectAlternativeName([address]), False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (folder / "public.pem").write_bytes(signed.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return SimpleNamespace(public=str(folder / "public.pem"), key=str(folder / "key.pem"))


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def inbox(certificate):
    """What an SMTP server receives that insists on STARTTLS and a password. `url` is its EMAIL_URL."""
    context, received = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Inbox()
    context.load_cert_chain(certificate.public, certificate.key)
    server = Controller(
        received,
        hostname="127.0.0.1",
        port=free_port(),
        tls_context=context,
        require_starttls=True,
        auth_required=True,
        authenticator=lambda *given: AuthResult(success=tuple(given[-1]) == (b"site", b"p@ss/word")),
    )
    received.url = f"smtp+tls://site:p%40ss%2Fword@127.0.0.1:{server.port}"
    server.start()
    yield received
    server.stop()
