"""The web port of a real server, and its guards."""

import asyncio
import json
import sqlite3
from contextlib import closing, contextmanager

import aiohttp
import pytest

from tests.support.json_client import JsonClient
from tests.support.server import Server, bertha, free_port


@contextmanager
def serving(folder, *flags):
    port = free_port()
    with Server(folder, "--web-port", str(port), *flags) as server:
        server.web_port, server.url = port, f"http://127.0.0.1:{port}"
        yield server
    assert "Traceback" not in server.log
    assert "fault in" not in server.log


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site"), "--login-seconds", "1") as server:
        yield server


@pytest.fixture
async def browser():
    async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as session:
        yield session


async def ask(socket, do, **fields):
    await socket.send_str(json.dumps({"do": do, **fields}, indent=1))
    while "event" in (message := await socket.receive_json(timeout=60)):
        pass
    return message


async def test_the_page_is_served_with_a_strict_policy_and_a_cookie_that_scripts_cannot_read(
    site, browser
):
    for path, root in (("/", '"./'), ("/t/kj4m7x", '"../'), ("/t/KJ4M7X/", '"../../')):
        async with browser.get(site.url + path) as response:
            assert (response.status, root + "static/" in await response.text()) == (200, True)
            policy, cookie = response.headers["Content-Security-Policy"], response.cookies["bertha"]
            assert policy.startswith("default-src 'none'") and "unsafe" not in policy
            assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "Lax", "")
    async with browser.get(site.url, headers={"If-None-Match": response.headers["ETag"]}) as other:
        assert other.status == 200
    async with browser.get(site.url, headers={"If-None-Match": other.headers["ETag"]}) as again:
        assert again.status == 304


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/health", 200),
        ("GET", "/static/%2e%2e/__init__.py", 404),
        ("GET", "/static/", 404),
        ("GET", "/ws", 400),
        ("POST", "/", 405),
    ],
)
async def test_nothing_else_is_served(site, browser, method, path, status):
    async with browser.request(method, site.url + path) as response:
        assert response.status == status
        assert response.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    ("header", "status"),
    [
        (b"Sec-WebSocket-Key: cl\xc3\xa9", 400),
        (b"Sec-WebSocket-Key: \xff\xfe", 400),
        (b"Sec-WebSocket-Key: short", 400),
        (b"Sec-WebSocket-Version: \xff", 400),
        (b"Sec-WebSocket-Protocol: \xff", 101),
        (b"Upgrade: \xff", 400),
        (b"Connection: \xff", 400),
        (b"Origin: http://\xff", 403),
        (b"Host: \xff", 101),
        (b"Cookie: bertha=\xff", 101),
    ],
)
async def test_a_handshake_with_a_garbled_header_is_never_a_fault(site, header, status):
    usual = [b"Host: a", b"Upgrade: websocket", b"Connection: Upgrade"]
    usual += [b"Sec-WebSocket-Version: 13", b"Sec-WebSocket-Key: " + b"A" * 22 + b"=="]
    headers = {line.split(b":")[0]: line for line in (*usual, header)}
    reader, writer = await asyncio.open_connection("127.0.0.1", site.web_port)
    writer.write(b"\r\n".join([b"GET /ws HTTP/1.1", *headers.values(), b"", b""]))
    assert int((await reader.readline()).split()[1]) == status
    writer.close()


async def test_a_browser_comes_back_as_the_same_guest_and_sits_beside_ssh(site, browser):
    host = await JsonClient.greeted(site.port, "Hector")
    code = (await host.do("create"))["table"]
    async with browser.get(f"{site.url}/t/{code}"), browser.ws_connect(site.url + "/ws") as socket:
        token = (await ask(socket, "hello", name="Nana"))["token"]
        await ask(socket, "join", table=code)
    async with browser.ws_connect(site.url + "/ws", origin=site.url) as socket:
        hello = await ask(socket, "hello")
    assert (hello["name"], hello["table"], hello["token"]) == ("Nana", code, token)
    await host.until(lambda view: view["seats"][1]["away"] == "disconnected")
    await host.close()
    cookie = browser.cookie_jar.filter_cookies(aiohttp.client.URL(site.url))["bertha"].value
    with closing(sqlite3.connect(f"file:{site.data}/bertha.sqlite3?mode=ro", uri=True)) as db:
        stored = "".join(db.iterdump())
    assert "Nana" in stored
    assert cookie not in stored + site.log and token not in site.log


@pytest.mark.parametrize("origin", ["http://other.test", "http://127.0.0.1:1", "null", "http://["])
async def test_another_sites_page_cannot_open_the_socket(site, browser, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError) as refused:
        await browser.ws_connect(site.url + "/ws", origin=origin)
    assert refused.value.status == 403


async def test_a_long_message_is_refused_and_a_huge_one_ends_the_connection(site, browser):
    async with browser.ws_connect(site.url + "/ws") as socket:
        assert (await ask(socket, "hello", name="x" * 20_000))["error"] == "too_long"
        assert (await ask(socket, "ping"))["ok"]
        await socket.send_str("x" * 100_000)
        assert (await socket.receive(timeout=60)).type != aiohttp.WSMsgType.TEXT


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"GET / HTTP/1.1\r\nHost: a\r\nX-Slow: ",
        b"GET / HTTP/1.1\r\nHost: a\r\nX-Big: " + b"x" * 20_000 + b"\r\n\r\n",
        b"GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 999999999\r\n\r\n",
    ],
    ids=["silent", "slow", "big header", "big body"],
)
async def test_a_slow_or_oversized_request_is_hung_up_on(site, sent):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.web_port)
    writer.write(sent)
    try:
        answer = await asyncio.wait_for(reader.read(), 60)
    except ConnectionResetError:
        answer = b""
    writer.close()
    assert b" 200 " not in answer


@pytest.mark.parametrize(
    ("flags", "error"), [((), None), (("--trusted-proxy", "127.0.0.1"), "banned")]
)
async def test_only_a_trusted_proxys_own_entry_names_the_visitor(tmp_path, browser, flags, error):
    with serving(tmp_path, "--open", *flags) as server:
        banned = bertha("admin", "--data", server.data, "ban", "--address", "192.0.2.7")
        assert banned.returncode == 0, banned.stderr
        for claimed, expected in (("192.0.2.1, 192.0.2.7", error), ("192.0.2.7, 192.0.2.1", None)):
            headers = {"X-Forwarded-For": claimed}
            async with browser.ws_connect(server.url + "/ws", headers=headers) as socket:
                assert (await ask(socket, "hello", name="Ann")).get("error") == expected


async def test_behind_https_the_cookie_is_secure_and_keeps_to_its_path(tmp_path, browser):
    with serving(tmp_path, "--public-url", "https://cards.test/bertha") as server:
        async with browser.get(server.url, headers={"Host": "cards.test"}) as response:
            cookie = response.cookies["bertha"]
        assert (cookie["secure"], cookie["path"]) == (True, "/bertha/")
        async with browser.ws_connect(server.url + "/ws", origin="https://cards.test") as socket:
            assert (await ask(socket, "ping"))["ok"]


async def test_a_page_is_told_that_the_server_is_stopping(tmp_path, browser):
    with serving(tmp_path) as server:
        async with browser.ws_connect(server.url + "/ws") as socket:
            await ask(socket, "hello", name="Ann")
            stopped = asyncio.create_task(asyncio.to_thread(server.stop))
            assert (await socket.receive_json(timeout=60))["code"] == "stopping"
        assert await stopped == 0
