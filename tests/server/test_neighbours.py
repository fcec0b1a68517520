"""Settings, proxies and mail servers as people really have them."""

import email
import email.policy
import socket
from ipaddress import ip_network

import aiohttp
import aiosmtplib
import pytest
from aiohttp.test_utils import make_mocked_request

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.notices.sender import Notice, RejectedError
from bertha_tui.server.files import make_backups_folder
from bertha_tui.server.notices.mail import MailSender, _send_error
from bertha_tui.server.settings import load
from bertha_tui.transport.http.guards import Guards
from tests.support.server import Server, free_port


@pytest.mark.parametrize(
    ("header", "value", "visitor"),
    [
        ("X-Forwarded-For", "192.0.2.7, 127.0.0.2", "192.0.2.7"),
        ("X-Forwarded-For", "203.0.113.9,192.0.2.7:4711, ::ffff:127.0.0.2", "192.0.2.7"),
        ("X-Forwarded-For", "[2001:db8::1]:4711", "2001:db8::1"),
        ("X-Forwarded-For", "192.0.2.7, unknown", "127.0.0.1"),
        ("Forwarded", 'for="[2001:db8::1]:80";proto=https, for=127.0.0.2', "2001:db8::1"),
        ("X-Real-IP", "192.0.2.7", "192.0.2.7"),
    ],
)
def test_the_visitor_is_the_last_address_that_is_no_proxy(header, value, visitor):
    request = make_mocked_request("GET", "/", {header: value}).clone(remote="127.0.0.1")
    assert Guards(None, [ip_network("127.0.0.0/30")]).address(request) == visitor
    assert Guards(None, []).address(request) == "127.0.0.1"


async def test_a_sub_path_works_whether_or_not_the_proxy_takes_it_off(tmp_path):
    root = f"http://127.0.0.1:{(port := free_port())}"
    with Server(tmp_path, "--web-port", str(port), "--public-url", f"{root}/cards"):
        async with aiohttp.ClientSession() as http:
            for path in ("/", "/cards", "/cards/t/ABCDEF", "/cards/static/icon.svg"):
                assert (await http.get(root + path)).status == 200
            await (await http.ws_connect(f"{root}/cards/ws")).close()


def test_a_port_8080_that_is_taken_leaves_ssh_running(tmp_path):
    server = Server(tmp_path, "--host", "127.0.0.88")
    server.is_page_off = False
    with socket.create_server(("127.0.0.88", 8080)), server:
        assert "The page is off" in server.log and "ssh " in server.banner


def test_variables_from_an_env_file_and_from_kubernetes(tmp_path, monkeypatch):
    flags = {"data": str(tmp_path)}
    monkeypatch.setenv("BERTHA_BACKUPS", f'"{tmp_path}/usb/bertha"')
    monkeypatch.setenv("BERTHA_WEB_PORT", "'OFF'")
    assert (load(flags).backups, load(flags).web_port) == (tmp_path / "usb/bertha", None)
    with pytest.raises(OSError, match="does not exist"):
        make_backups_folder(load(flags).backups)
    monkeypatch.setenv("BERTHA_PORT", "tcp://10.0.0.5:2222")
    with pytest.raises(Refusal, match=r"Kubernetes.*enableServiceLinks"):
        load(flags)


def test_a_topic_in_the_ntfy_server_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no topic"):
        load({"data": str(tmp_path), "ntfy_server": "https://ntfy.example/cards"})


@pytest.mark.parametrize("name", ["Mémère", "Cards: Big Bertha", "Smith, Ann"])
def test_the_senders_name_arrives_as_it_was_written(name):
    sender = MailSender("smtp://localhost", f"{name} <cards@example.org>", None)
    sent = sender._message("nan@example.org", Notice("Title", "Text")).as_bytes()
    (address,) = email.message_from_bytes(sent, policy=email.policy.default)["From"].addresses
    assert (address.display_name, address.addr_spec) == (name, "cards@example.org")


def test_a_daily_quota_is_waited_out_but_an_unknown_address_is_not():
    quota = _send_error(aiosmtplib.SMTPDataError(550, "5.4.5 Daily user sending limit exceeded"))
    assert not isinstance(quota, RejectedError) and quota.wait == 3600
    unknown = aiosmtplib.SMTPRecipientRefused(550, "5.1.1 No such user", "nan@example.org")
    assert isinstance(_send_error(unknown), RejectedError)
