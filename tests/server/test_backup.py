import os
import signal
import zipfile

import pytest

from tests.server.helpers import admin, cli, seated
from tests.support.json_client import JsonClient
from tests.support.server import Server


@pytest.mark.parametrize("running", [True, False])
async def test_a_backup_carries_the_games_and_the_fingerprint(serve, tmp_path, running):
    old, file = serve(), tmp_path / "games.zip"
    nana = await seated(old, "Nana")
    await nana.do(**nana.next_request())
    if not running:
        old.stop(signal.SIGKILL)  # The last moves are then only in SQLite's log.
    admin(old, "backup", file)
    assert file.stat().st_mode & 0o777 == 0o600

    admin(Server(tmp_path / "new"), "restore", file)
    new = serve(folder="new")

    assert new.fingerprint == old.fingerprint
    back = await JsonClient.greeted(new.port, token=nana.hello["token"])
    assert (back.view["table"], back.view["hand"]) == (nana.view["table"], nana.view["hand"])
    assert cli("doctor", "--data", new.data, "--hostkeys", new.hostkeys).exit_code == 0


async def test_a_restore_destroys_nothing(server, tmp_path):
    file = tmp_path / "games.zip"
    early = await JsonClient.greeted(server.port, "Early")
    admin(server, "backup", file)
    late = await JsonClient.greeted(server.port, "Late")
    assert "in use" in admin(server, "restore", "--replace", file, ok=False)
    server.stop(signal.SIGKILL)
    assert "--replace" in admin(server, "restore", file, ok=False)

    whole = file.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    with zipfile.ZipFile(tmp_path / "wrong.zip", "w") as wrong:
        wrong.writestr("bertha.sqlite3", b"not a database" * 100)
        wrong.writestr("ssh_host_ed25519_key", b"")
    before = sorted(server.data.iterdir())
    for name, said in (("cut.zip", "not a whole"), ("wrong.zip", "damaged"), ("none", "Cannot")):
        assert said in admin(server, "restore", "--replace", tmp_path / name, ok=False)
    assert sorted(server.data.iterdir()) == before
    assert "not a backup" in admin(server, "backup", server.data / "bertha.sqlite3", ok=False)

    assert "Set aside" in admin(server, "restore", "--replace", file)
    assert any(b"Late" in path.read_bytes() for path in server.data.glob("before-*"))
    visitor = await JsonClient.open(server.start().port)
    assert (await visitor.ask("hello", token=late.hello["token"]))["error"] == "bad_token"
    await visitor.do("hello", token=early.hello["token"])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_root_restores_for_the_service_is_the_services(server, tmp_path):
    admin(server, "backup", tmp_path / "games.zip")
    (state := tmp_path / "state").mkdir()
    os.chown(state, 4321, 4321)
    cli("admin", "--data", state, "--hostkeys", state / "keys", "restore", tmp_path / "games.zip")
    assert {path.stat().st_uid for path in state.rglob("*")} == {4321}
