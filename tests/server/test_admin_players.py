import re

from tests.server.helpers import admin, eventually, gets_in, line_for, listed, seated
from tests.support.json_client import JsonClient, new_key


async def test_players_are_listed_and_changed_whether_or_not_the_server_runs(server, tmp_path):
    laptop, phone = new_key(), new_key()
    helene = await seated(server, "Hélène", "play", laptop)
    await helene.play()
    await helene.do("create")
    for name in ("René", "Renè", "Zoe", "Zoë"):
        await JsonClient.greeted(server.port, name)

    row = listed(server, "players")[0]
    assert (row["name"], row["games"], row["unfinished"]) == ("Hélène", 1, 1)
    assert row["devices"] == [laptop.get_fingerprint()] and re.match(r"\d{4}-", row["last seen"])
    assert "could be Renè or René" in admin(server, "rename", "rene", "X", ok=False)
    assert "Zoe is now Zo" in admin(server, "rename", "zoe", "Zo")
    assert "is taken" in admin(server, "rename", "helene", "Zo", ok=False)
    admin(server, "rename", "helene", "Nana")
    await helene.until(lambda view: (view["seats"][0] or {}).get("name") == "Nana")
    assert "That key is Nana's" in admin(server, "add-key", "Zo", line_for(laptop), ok=False)

    server.stop()
    (tmp_path / "phone.pub").write_text(line_for(phone))
    admin(server, "add-key", "nana", tmp_path / "phone.pub")
    admin(server, "remove-key", "nana", laptop.get_fingerprint())
    admin(server, "rename", "Nana", "Nana Jo")
    admin(server, "ban", "Zo")
    admin(server, "forget", "--yes", "Renè")
    code = re.search(r"(\S+)@127.0.0.1", said := admin(server, "new-code", "rene"))[1]
    assert f"-p {server.port} " in said
    assert re.search(r"Nana Jo +\d{4}-.* 1 +1 +SHA256:", admin(server, "players"))
    assert "Nana Jo" in admin(server, "tables") and "Zo" in admin(server, "bans")
    assert "No server is running" in admin(server, "kick", "Zo", ok=False)

    server.start()
    assert (await JsonClient.greeted(server.port, None, "play", phone)).hello["name"] == "Nana Jo"
    assert (await JsonClient.greeted(server.port, token=code)).hello["name"] == "René"
    stranger = await JsonClient.open(server.port, "play", laptop)
    assert (await stranger.ask("hello"))["error"] == "name_needed"


async def test_a_refused_key_is_admitted_by_the_fingerprint_in_the_log(serve, tmp_path):
    (keys := tmp_path / "keys").write_text("# The family")
    server, cousin, phone = serve("--authorized-keys", keys, "--web-port", 0), new_key(), new_key()
    assert not await gets_in(server, cousin)
    await eventually(lambda: "unlisted key" in server.log)
    logged = re.search(r"unlisted key from .* (SHA256:\S+)", server.log)[1]
    assert [row["key"] for row in listed(server, "refused")] == [logged]
    assert "Give one key" in admin(server, "admit", logged[:-5], ok=False)

    admin(server, "admit", logged)
    assert await gets_in(server, cousin) and listed(server, "refused") == []

    code = re.search(r"(\S+)@127.0.0.1", said := admin(server, "link", "cousin"))[1]
    assert re.search(rf"http://127.0.0.1:\d+/#{code}", said) and code not in server.log
    assert await gets_in(server, phone, token=code)
    assert not await gets_in(server, new_key(), token=code)
    assert len(listed(server, "players")[0]["devices"]) == 2
    assert "/#INVITE" in admin(server, "link", "--new")
