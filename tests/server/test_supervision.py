"""Reloading, and what the server tells systemd and its host."""

import os
import re
import signal
import socket

from tests.server.helpers import admin, cli, eventually, failed_start, gets_in, line_for, listed
from tests.support.json_client import PATIENCE, JsonClient, new_key
from tests.support.server import Server


async def test_a_hangup_reloads_what_it_can_and_a_mistake_changes_nothing(serve, tmp_path):
    (file := tmp_path / "settings.toml").write_text("open = true")
    server, listed_key = serve("--config", file, start_new_session=True), new_key()
    assert f"Settings file: {file}" in server.banner and "Open to anyone" in server.banner
    nana = await JsonClient.greeted(server.port, "Nana")

    async def reload(text, logged):
        file.write_text(text)
        os.killpg(server.process.pid, signal.SIGHUP)
        await eventually(lambda: logged in server.log)

    (tmp_path / "keys").write_text(line_for(listed_key))
    text = 'phrase = "hodge podge"\nauthorized_keys = "keys"\nmax_sessions = 50\nbackups = "usb"'
    await reload(text, "A change of max_sessions needs a restart")
    await reload('phrse = "other"', "settings not reloaded")
    assert not await gets_in(server, new_key())
    assert await gets_in(server, new_key(), phrase="hodge podge")
    assert await gets_in(server, listed_key)
    await nana.do("tables")
    await eventually(lambda: list((tmp_path / "usb").glob("bertha-*.zip")))
    rows = {row["setting"]: (row["value"], row["from"]) for row in listed(server, "settings")}
    assert rows["phrase"] == ("(hidden)", str(file)) and rows["max_sessions"] == (500, "default")
    assert rows["port"] == (server.port, "--port")

    server.stop()
    file.write_text("open = true")
    assert "was family-only when it last ran" in server.start().log


def test_the_settings_of_a_stopped_server_name_their_sources_and_no_secret(tmp_path):
    (file := tmp_path / "settings.toml").write_text(
        'smtp_url = "smtp://me:s3cret@example.org"\nmail_from = "b@example.org"\nphrase = "s3cret"'
    )
    env = {"BERTHA_PORT": "22", "BERTHA_NTFY_TOKEN": "s3cret"}
    said = cli("admin", "--config", file, "--data", tmp_path, "settings", env=env).output
    for line in ("port +22 +BERTHA_PORT", f"mail_from +b@example.org +{file}", "data .* --data"):
        assert re.search(f"^{line}$", said, re.M)
    assert "s3cret" not in said


def test_systemd_hears_of_readiness_health_and_the_stop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A socket's path must be short.
    env = {"NOTIFY_SOCKET": "notify", "WATCHDOG_USEC": "300000"}
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind("notify")
        systemd.settimeout(PATIENCE)

        def hear(word):
            while word not in systemd.recv(1000).decode().split("\n"):
                pass

        with Server(tmp_path, env=env) as server:
            hear("READY=1")
            assert "can save" in admin(server, "health")
            hear("WATCHDOG=1")
            hear("WATCHDOG=1")
            server.process.terminate()
            hear("STOPPING=1")

    status = failed_start(server, "--max-sessions", "lots", env=env).returncode
    assert f"\nRestartPreventExitStatus={status}\n" in cli("service").output
    assert status != 1  # Which a crash gives, and must be restarted.
