"""A real SMTP server, and an HTTP server that keeps to ntfy's documented API. Both on loopback."""

import asyncio
import json
import re
import ssl
import subprocess
from email import message_from_bytes, policy
from typing import NamedTuple

from aiohttp import web
from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.terminal import need


class Received(NamedTuple):
    to: str
    title: str
    text: str
    whole: object


class Ntfy:
    """It takes JSON only at its root. Each of `failures` answers one request: (status, headers)."""

    def __init__(self, token=None):
        self.token, self.received, self.failures, self.requests = token, [], [], 0
        self.answering = asyncio.Event()
        self.answering.set()

    async def __aenter__(self):
        app = web.Application()
        app.router.add_post("/", self._publish)
        self._runner = web.AppRunner(app)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        self.answering.set()
        await self._runner.cleanup()

    async def _publish(self, request):
        self.requests += 1
        body = json.loads(await request.read())
        await self.answering.wait()
        if self.failures:
            return _error(*self.failures.pop(0))
        if self.token and request.headers.get("Authorization") != f"Bearer {self.token}":
            return _error(403)
        if not re.fullmatch(r"[-_A-Za-z0-9]{1,64}", body["topic"]):
            return _error(400)
        if len(body["message"].encode()) > 4096:
            return _error(413)
        self.received.append(Received(body["topic"], body["title"], body["message"], body))
        return web.json_response({"id": "x", "event": "message", "topic": body["topic"]})


def _error(status, headers=None):
    return web.json_response({"http": status, "error": "no"}, status=status, headers=headers)


class Smtp:
    """`refusals` gives the answer to an address. With `tls`, it starts TLS as `scheme` says."""

    def __init__(self, tls=None, scheme="smtp", password=None):
        self.received, self.refusals, self.logins = [], {}, []
        self._tls, self._scheme, self._password = tls, scheme, password

    async def __aenter__(self):
        at_once = self._tls if self._scheme == "smtps" else None

        def session():
            return SMTP(
                self,
                hostname="mail.test",
                tls_context=None if at_once else self._tls,
                authenticator=self._log_in,
                auth_require_tls=False,
            )

        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(session, "127.0.0.1", 0, ssl=at_once)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"{self._scheme}://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()

    def _log_in(self, server, session, envelope, mechanism, login):
        self.logins.append(login.password.decode())
        return AuthResult(success=self.logins[-1] == self._password, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return f"{self.refusals[address]} <{address}> will not do"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        (to,) = envelope.rcpt_tos
        self.received.append(Received(to, mail["Subject"], mail.get_content(), mail))
        return "250 OK"


def certificate(folder):
    """A server's TLS context for 127.0.0.1, and the file that a client must trust."""
    key, cert = folder / "tls.key", folder / "tls.crt"
    command = [need("openssl"), "req", "-x509", "-nodes", "-subj", "/CN=mail.test"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    return context, cert


def code_in(mail):
    return re.search(r"Your code is (\w+)", mail.text)[1]
